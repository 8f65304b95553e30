#include <doctest/doctest.h>

#include <array>

#include "support.h"

using namespace support;

namespace {

std::array<float, SURGSDK_METRIC_COUNT> metrics(const Stream& stream, double last_seconds = 0) {
  const surgsdk_score_options options{sizeof options, 0, 0, last_seconds};
  std::array<float, SURGSDK_METRIC_COUNT> values{};
  REQUIRE(surgsdk_stream_metrics(stream.get(), &options, 0, values.data(), SURGSDK_METRIC_COUNT) ==
          SURGSDK_OK);
  return values;
}

}  // namespace

TEST_CASE("metrics follow the frames and the target, whatever was asked before") {
  for (const char* name : kModelNames) {
    const Model model = load(name);
    const Stream stream = open(model);
    push_cut(stream.get());
    const auto whole = metrics(stream);
    CHECK(metrics(stream) == whole);
    score(stream.get());
    CHECK(metrics(stream) == whole);
    CHECK(metrics(stream, 1) != whole);
    CHECK(metrics(stream) == whole);

    const float path[] = {0, 1, -0.4F, 0.02F, 1, -0.4F}, up[] = {0, 1, 0};
    REQUIRE(surgsdk_stream_set_target(stream.get(), 0, path, 2, up, 1) == SURGSDK_OK);
    CHECK(metrics(stream)[SURGSDK_METRIC_TIME] < whole[SURGSDK_METRIC_TIME]);
    surgsdk_stream_set_target(stream.get(), 0, nullptr, 0, nullptr, 0);
    CHECK(metrics(stream) == whole);

    const surgsdk_pose pose = cut_pose(kCutSeconds);
    surgsdk_stream_push(stream.get(), kCutSeconds + 0.1, &pose, 1, nullptr, 0);
    CHECK(metrics(stream)[SURGSDK_METRIC_TIME] == doctest::Approx(kCutSeconds + 0.1));
  }
}
