#include <doctest/doctest.h>

#include <cfenv>
#include <cfloat>
#include <numeric>
#include <random>

#include "support.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

using namespace support;

TEST_CASE("every stored model passes its self-test and scores a cut") {
  for (const char* name : kModelNames) {
    CAPTURE(name);
    const Model model = load(name);
    CHECK(surgsdk_model_self_test(model.get()) == SURGSDK_OK);
    const Stream stream = open(model);
    REQUIRE(push_cut(stream.get()) == SURGSDK_OK);
    const auto [status, result] = score(stream.get());
    REQUIRE(status == SURGSDK_OK);
    CHECK(is_sound(result));

    std::vector<float> windows(result.windows);
    CHECK(surgsdk_stream_window_scores(stream.get(), windows.data(), result.windows - 1) ==
          SURGSDK_OUTPUT_TOO_SMALL);
    REQUIRE(surgsdk_stream_window_scores(stream.get(), windows.data(), result.windows) == SURGSDK_OK);
    CHECK(std::accumulate(windows.begin(), windows.end(), 0.0) / result.windows ==
          doctest::Approx(result.score));
  }
}

TEST_CASE("null pointers get their own status") {
  const Model model = load("auto");
  const Stream stream = open(model);
  surgsdk_model* no_model = nullptr;
  surgsdk_stream* no_stream = nullptr;
  surgsdk_result result{.size = sizeof result};
  surgsdk_model_info info{.size = sizeof info};
  surgsdk_pose pose{};
  surgsdk_moment moment{};
  float values[64] = {};
  int32_t count = 0;
  for (const surgsdk_status status : {
           surgsdk_model_load(nullptr, 1, nullptr, &no_model),
           surgsdk_model_load(values, 1, nullptr, nullptr),
           surgsdk_model_load_file(nullptr, nullptr, &no_model),
           surgsdk_model_load_file("", nullptr, nullptr),
           surgsdk_model_get_info(nullptr, &info),
           surgsdk_model_get_info(model.get(), nullptr),
           surgsdk_model_expert_range(model.get(), 0, values, nullptr, 1),
           surgsdk_model_self_test(nullptr),
           surgsdk_poses_to_openxr(SURGSDK_AXES_UNITY, nullptr, 1),
           surgsdk_stream_create(nullptr, nullptr, &no_stream),
           surgsdk_stream_create(model.get(), nullptr, nullptr),
           surgsdk_stream_push(nullptr, 0, &pose, 1, nullptr, 0),
           surgsdk_stream_push(stream.get(), 0, nullptr, 1, nullptr, 0),
           surgsdk_stream_push(stream.get(), 0, &pose, 1, nullptr, 1),
           surgsdk_stream_reset(nullptr),
           surgsdk_stream_score(nullptr, nullptr, &result),
           surgsdk_stream_score(stream.get(), nullptr, nullptr),
           surgsdk_stream_window_scores(stream.get(), nullptr, 1),
           surgsdk_stream_explain(stream.get(), nullptr, nullptr, 1, &count),
           surgsdk_stream_explain(stream.get(), nullptr, &moment, 1, nullptr),
           surgsdk_stream_metrics(stream.get(), nullptr, 0, nullptr, 1),
           surgsdk_stream_predict(stream.get(), nullptr, nullptr, 1, 1, values, values),
       }) {
    CHECK(status == SURGSDK_NULL_POINTER);
  }
  CHECK(surgsdk_model_tool_name(nullptr, 0) == nullptr);
  surgsdk_model_free(nullptr);
  surgsdk_stream_free(nullptr);
}

TEST_CASE("metrics have names, and classes of numbers have none") {
  CHECK(std::string(surgsdk_metric_name(SURGSDK_METRIC_PATH_LENGTH)) == "path_length");
  CHECK(surgsdk_metric_name(-1) == nullptr);
  CHECK(surgsdk_metric_name(SURGSDK_METRIC_COUNT) == nullptr);
  CHECK(surgsdk_model_class_name(load("auto").get(), 0) == nullptr);
  CHECK(surgsdk_model_class_name(nullptr, 0) == nullptr);
}

TEST_CASE("a file that is no good model says why") {
  const auto status_of = [](const std::vector<char>& bytes, size_t size) {
    surgsdk_model* model = nullptr;
    const surgsdk_status status = surgsdk_model_load(bytes.data(), size, nullptr, &model);
    surgsdk_model_free(model);
    return status;
  };
  auto bytes = model_bytes("cut");
  CHECK(status_of(bytes, 0) == SURGSDK_NOT_A_MODEL);
  CHECK(status_of(bytes, bytes.size() - 1) == SURGSDK_MODEL_DAMAGED);
  ++bytes[bytes.size() / 2];
  CHECK(status_of(bytes, bytes.size()) == SURGSDK_MODEL_DAMAGED);
  bytes[8] = 100;  // the format's version
  CHECK(status_of(bytes, bytes.size()) == SURGSDK_MODEL_TOO_NEW);
  ++bytes[0];
  CHECK(status_of(bytes, bytes.size()) == SURGSDK_NOT_A_MODEL);

  surgsdk_model* model = nullptr;
  CHECK(surgsdk_model_load_file(model_path("absent").c_str(), nullptr, &model) == SURGSDK_FILE_UNREADABLE);
  CHECK(surgsdk_model_load_file(SURGSDK_SOURCE_DIR, nullptr, &model) == SURGSDK_FILE_UNREADABLE);
}

TEST_CASE("a struct of another size is a version mismatch") {
  const Model model = load("auto");
  const Stream stream = open(model);
  surgsdk_result result{};
  CHECK(surgsdk_stream_score(stream.get(), nullptr, &result) == SURGSDK_VERSION_MISMATCH);
}

TEST_CASE("a rejected frame changes nothing") {
  const Model model = load("auto");
  const Stream stream = open(model);
  push_cut(stream.get());
  const float before = score(stream.get()).result.score;
  const surgsdk_pose poses[2] = {cut_pose(0), cut_pose(0)};
  CHECK(surgsdk_stream_push(stream.get(), 1, poses, 1, nullptr, 0) == SURGSDK_TIME_BACKWARDS);
  CHECK(surgsdk_stream_push(stream.get(), NAN, poses, 1, nullptr, 0) == SURGSDK_TIME_NOT_FINITE);
  CHECK(surgsdk_stream_push(stream.get(), 9, poses, 2, nullptr, 0) == SURGSDK_WRONG_FRAME_SHAPE);
  CHECK(score(stream.get()).result.score == before);
}

TEST_CASE("an empty stream is too short, also after a reset") {
  const Model model = load("auto");
  const Stream stream = open(model);
  CHECK(score(stream.get()).status == SURGSDK_TOO_SHORT);
  push_cut(stream.get());
  surgsdk_stream_reset(stream.get());
  CHECK(score(stream.get(), 1).status == SURGSDK_TOO_SHORT);
}

TEST_CASE("an action that outgrows its stream is never scored by its tail, but its end can be asked for") {
  const Model model = load("auto");
  const Stream whole = open(model);
  push_cut(whole.get());
  for (const Stream& stream : {open(model, 4), open(model, 100, 4)}) {
    push_cut(stream.get(), 2 * kCutSeconds - 0.001);
    push_cut(stream.get(), kCutSeconds, 90, 2 * kCutSeconds);
    CHECK(score(stream.get()).status == SURGSDK_ACTION_TOO_LONG);
    CHECK(score(stream.get(), 8).status == SURGSDK_ACTION_TOO_LONG);
    CHECK(score(stream.get(), kCutSeconds).result.score ==
          doctest::Approx(score(whole.get()).result.score).epsilon(0.002));
  }
}

TEST_CASE("a stream outlives its model's handle") {
  Model model = load("skill");
  const Stream stream = open(model);
  model.reset();
  push_cut(stream.get());
  CHECK(score(stream.get()).status == SURGSDK_OK);
}

TEST_CASE("the host's floating-point mode changes no result, and is left as it was") {
  for (const char* name : kModelNames) {
    const Model model = load(name);
    const Stream stream = open(model);
    push_cut(stream.get());
    const Outcome usual = score(stream.get());

    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    // Flush denormals, and trap on invalid operations, division by zero and overflow.
    _mm_setcsr((_mm_getcsr() | 0x8040U) & ~0x6bfU);
#endif
    const Model reloaded = load(name);
    const surgsdk_status self_test = surgsdk_model_self_test(reloaded.get());
    const Outcome changed = score(stream.get());
    const surgsdk_pose pose{};
    const surgsdk_status pushed = surgsdk_stream_push(stream.get(), NAN, &pose, 1, nullptr, 0);
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);

    CHECK(rounding == FE_UPWARD);
    CHECK(self_test == SURGSDK_OK);
    CHECK(pushed == SURGSDK_TIME_NOT_FINITE);
    CHECK(changed.result.score == usual.result.score);
    CHECK(changed.result.uncertainty == usual.result.uncertainty);
  }
}

TEST_CASE("infinite, huge and denormal values give a sound score or a refusal") {
  constexpr float kOdd[] = {INFINITY, -INFINITY, NAN, FLT_MAX, -3.697314e28F, 1e8F, FLT_TRUE_MIN, FLT_MIN, 0};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const char* name : kModelNames) {
    const Model model = load(name);
    const Stream stream = open(model);
    int scored = 0;
    for (int trial = 0; trial < 60; ++trial) {
      surgsdk_stream_reset(stream.get());
      for (int frame = 0; frame < 270; ++frame) {
        surgsdk_pose pose = cut_pose(frame / 90.0);
        if (random() % 270 <= trial / 6U) {
          (random() % 2 == 0 ? pose.position : pose.rotation)[random() % 3] =
              kOdd[random() % std::size(kOdd)];
        }
        surgsdk_stream_push(stream.get(), frame / 90.0, &pose, 1, nullptr, 0);
      }
      const auto [status, result] = score(stream.get());
      CHECK((status == SURGSDK_OK ? is_sound(result) : surgsdk_status_is_refusal(status) != 0));
      scored += status == SURGSDK_OK ? 1 : 0;
    }
    CHECK(scored > 10);
  }
}
