// The linker sends the runtime's calls to the allocator here, to be counted and made to fail.
#include <doctest/doctest.h>

#include "support.h"

using namespace support;

namespace {

long allocations = 0;
long live_blocks = 0;
long fail_at = -1;

bool may_allocate() {
  if (allocations++ == fail_at) return false;
  ++live_blocks;
  return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void __real_free(void* block);

void* __wrap_malloc(size_t size) { return may_allocate() ? __real_malloc(size) : nullptr; }
void* __wrap_calloc(size_t count, size_t size) {
  return may_allocate() ? __real_calloc(count, size) : nullptr;
}
void __wrap_free(void* block) {
  live_blocks -= block != nullptr ? 1 : 0;
  __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier)

TEST_CASE("pushing, scoring, explaining and measuring allocate nothing") {
  for (const char* name : kModelNames) {
    const long at_start = allocations;
    const Model model = load(name);
    const Stream stream = open(model);
    surgsdk_moment moments[SURGSDK_MAX_MOMENTS];
    float low[SURGSDK_METRIC_COUNT];
    float high[SURGSDK_METRIC_COUNT];
    int32_t count = 0;
    surgsdk_result result{.size = sizeof result};
    surgsdk_level level{.size = sizeof level};
    surgsdk_decision decision{};

    const long after_set_up = allocations;
    const surgsdk_status statuses[] = {
        push_cut(stream.get()),
        surgsdk_stream_score(stream.get(), nullptr, &result),
        surgsdk_model_pool(model.get(), &result, 1, &level),
        surgsdk_level_decide(&level, 5, &decision),
        surgsdk_stream_explain(stream.get(), nullptr, moments, SURGSDK_MAX_MOMENTS, &count),
        surgsdk_stream_metrics(stream.get(), nullptr, 0, low, SURGSDK_METRIC_COUNT),
        surgsdk_model_expert_range(model.get(), 0, low, high, SURGSDK_METRIC_COUNT),
        surgsdk_stream_reset(stream.get()),
    };
    const long after_use = allocations;

    for (const surgsdk_status status : statuses) CHECK(status == SURGSDK_OK);
    CHECK(after_set_up > at_start);
    CHECK(after_use == after_set_up);
  }
}

TEST_CASE("setting a target of 10,000 points, and finding and judging attempts at it, take no memory") {
  const Model model = load("../../surgsdk/models/incision");
  const Stream stream = open(model);
  constexpr int kPoints = 10000;
  std::vector<float> path;
  for (int i = 0; i < kPoints; ++i)
    path.insert(path.end(), {0.1F * static_cast<float>(i) / kPoints, 1, -0.4F});
  const float up[] = {0, 1, 0};
  float metrics[SURGSDK_TARGET_METRIC_COUNT] = {};
  surgsdk_attempt attempt{.size = sizeof attempt};
  int scored = 0;

  const long before = allocations;
  const surgsdk_status set = surgsdk_stream_set_target(stream.get(), 0, path.data(), kPoints, up, 1);
  for (int frame = 0; frame < 50 * 4 * 90; ++frame) {
    const double seconds = frame % (4 * 90) / 90.0;
    surgsdk_pose pose = cut_pose(seconds);
    if (seconds > kCutSeconds)
      pose.position[1] += static_cast<float>(0.1 * std::sin(3.14159 * (seconds - kCutSeconds)));
    surgsdk_stream_push(stream.get(), frame / 90.0, &pose, 1, nullptr, 0);
    surgsdk_stream_next_attempt(stream.get(), &attempt);
    if (attempt.state != SURGSDK_ATTEMPT_STATE_ENDED) continue;
    scored += score(stream.get()).status == SURGSDK_OK ? 1 : 0;
    surgsdk_stream_target_metrics(stream.get(), nullptr, metrics, SURGSDK_TARGET_METRIC_COUNT);
  }
  const long after = allocations;

  CHECK(set == SURGSDK_OK);
  CHECK(scored == 50);
  CHECK(metrics[SURGSDK_TARGET_METRIC_COVERAGE] > 0.95);
  CHECK(after == before);
}

TEST_CASE("each allocation of loading and set-up can fail, with a clean status and no leak") {
  for (const char* name : kModelNames) {
    const std::string path = model_path(name);
    surgsdk_status status = SURGSDK_OUT_OF_MEMORY;
    for (long nth = 0; status != SURGSDK_OK; ++nth) {
      const long live_before = live_blocks;
      fail_at = allocations + nth;
      surgsdk_model* model = nullptr;
      surgsdk_stream* stream = nullptr;
      status = surgsdk_model_load_file(path.c_str(), nullptr, &model);
      if (status == SURGSDK_OK) status = surgsdk_model_self_test(model);
      if (status == SURGSDK_OK) status = surgsdk_stream_create(model, nullptr, &stream);
      surgsdk_model_free(model);
      surgsdk_stream_free(stream);
      const bool one_failed = allocations > fail_at;
      const long leaked = live_blocks - live_before;
      fail_at = -1;

      CAPTURE(nth);
      REQUIRE(status == (one_failed ? SURGSDK_OUT_OF_MEMORY : SURGSDK_OK));
      REQUIRE(leaked == 0);
    }
  }
}

TEST_CASE("eight hours of actions at 120 Hz take no more memory, and the last scores as the first") {
  const Model model = load("auto");
  const Stream stream = open(model);
  const long before = allocations;
  float first = 0;
  int strays = 0;
  for (int action = 0; action * kCutSeconds < 8 * 3600; ++action) {
    surgsdk_stream_reset(stream.get());
    push_cut(stream.get(), kCutSeconds, 120, action * kCutSeconds);
    const auto [status, result] = score(stream.get());
    if (action == 0) first = result.score;
    strays += status == SURGSDK_OK && std::abs(result.score - first) < 0.01 ? 0 : 1;
  }
  const long after = allocations;
  CHECK(strays == 0);
  CHECK(after == before);
}
