#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "motion/ring.h"
#include "support.h"

using namespace surgsdk;
using namespace support;

TEST_SUITE_BEGIN("threads");

TEST_CASE("a reader gets whole, consecutive frames of one action, however the writer overtakes it") {
  motion::Tool tool{"tool", true, -1};
  motion::Inputs inputs{};
  inputs.tools = {&tool, 1};
  Arena arena;
  motion::Ring ring(inputs, 64, arena);
  motion::Frames frames(inputs, 64, arena);

  std::atomic<bool> done = false;
  std::thread writer([&] {
    for (int action = 0; !done; ++action) {
      for (int frame = 0; frame < 40 + action % 60; ++frame) {
        const auto stamp = static_cast<float>(frame);
        const surgsdk_pose pose{{stamp, static_cast<float>(action % 1000), stamp}, {0, 0, 0, stamp}, 1};
        ring.push(frame, &pose, nullptr);
      }
      if (action % 64 == 0) std::this_thread::yield();
      ring.reset();
    }
  });

  int torn = 0;
  for (int copies = 0, attempt = 0; copies < 500; ++attempt) {
    if (attempt % 64 == 0) std::this_thread::yield();
    const double last_seconds = attempt % 2 == 0 ? 0 : 20;
    motion::Ring::Range range{};
    if (ring.find(last_seconds, range) != SURGSDK_OK || ring.copy_to(frames, range) != SURGSDK_OK) continue;
    if (frames.count < 2) continue;
    ++copies;
    const auto poses = frames.column(0);
    torn += last_seconds == 0 && frames.time[0] != 0 ? 1 : 0;
    for (int row = 0; row < frames.count; ++row) {
      const auto stamp = static_cast<float>(frames.time[0] + row);
      const bool whole = frames.time[row] == stamp && poses[row].rotation().w == stamp &&
                         poses[row].position() == motion::Vec3{stamp, poses[0].position().y, stamp};
      torn += whole ? 0 : 1;
    }
  }
  done = true;
  writer.join();
  CHECK(torn == 0);
}

TEST_CASE("scoring while another thread feeds ends at the score of the whole action") {
  const Model model = load("auto");
  const Stream alone = open(model);
  push_cut(alone.get());

  const Stream stream = open(model);
  std::atomic<bool> done = false;
  std::thread feeder([&] {
    push_cut(stream.get());
    done = true;
  });
  while (!done) {
    const auto [status, result] = score(stream.get(), 2);
    CHECK((status == SURGSDK_OK ? is_sound(result) : surgsdk_status_is_refusal(status) != 0));
  }
  feeder.join();
  CHECK(score(stream.get()).result.score == score(alone.get()).result.score);
}

TEST_CASE("threads that share a model agree") {
  for (const char* name : kModelNames) {
    const Model model = load(name);
    float scores[3] = {};
    std::vector<std::thread> threads;
    for (float& found : scores) {
      threads.emplace_back([&] {
        const Stream stream = open(model);
        push_cut(stream.get());
        found = score(stream.get()).result.score;
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(scores[0] > 0);
    CHECK(std::ranges::count(scores, scores[0]) == 3);
  }
}

TEST_SUITE_END();
