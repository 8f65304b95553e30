// Every tier gives the scalar tier's bits.
#include <bit>
#include <cfloat>
#include <limits>

#include "networks.h"

namespace {

using networks::Random;
using networks::Style;
using networks::Writer;

constexpr Style kAnyWeights;
constexpr Style kNarrow{.weight = 32, .top = 127};

std::vector<float> noise(int steps, int channels) { return Random(2).reals(steps * channels, 3); }

std::vector<float> check_tiers_agree(const std::vector<std::byte>& network, const std::vector<float>& window,
                                     int passes) {
  std::vector<float> expected;
  for (const networks::Kernels* kernels : networks::tiers()) {
    const std::vector<float> found = networks::predict(network, *kernels, window, passes);
    if (expected.empty()) expected = found;
    CAPTURE(kernels->tier);
    CHECK(std::memcmp(found.data(), expected.data(), found.size() * sizeof(float)) == 0);
  }
  CHECK(networks::are_probabilities(expected));
  return expected;
}

TEST_CASE("tiers agree on convolutions at lengths around each tile") {
  for (const Style style : {kAnyWeights, kNarrow}) {
    Writer writer(3, 1, style);
    writer.branch(5).conv(16, 3).conv(48, 3).conv(112, 1).conv(17, 3).mean_pool().head(1).dense(4);
    for (const int steps : {1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 63, 64, 65, 66, 67}) {
      CAPTURE(steps);
      check_tiers_agree(writer.bytes(), noise(steps, 3), 0);
    }
  }
}

TEST_CASE("tiers agree on every layer at widths around each tile") {
  for (const Style style : {kAnyWeights, kNarrow}) {
    for (const int width : {1, 3, 4, 5, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65}) {
      CAPTURE(width);
      const auto network = networks::everything(width, width, style);
      check_tiers_agree(network, noise(5, width), 0);
      check_tiers_agree(network, noise(3, width), width % 2 == 0 ? 2 : 16);
    }
  }
}

TEST_CASE("tiers agree on LSTMs at lengths around a chunk") {
  Writer writer(5, 1);
  writer.branch(2).lstm(9).mean_pool().head(1).dense(3);
  for (const int steps : {1, 23, 24, 25, 49}) check_tiers_agree(writer.bytes(), noise(steps, 5), 0);
}

TEST_CASE("tiers agree on numbers of passes around a strip and a block") {
  for (const int passes : {1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129}) {
    CAPTURE(passes);
    for (const float rate : {0.5F, 0.2F}) {
      Writer writer(3, 2);
      writer.branch(5).conv(40, 1).dropout(rate).conv(24, 3, 2).dropout(rate).mean_pool();
      writer.branch(3).mean_pool().dropout(rate).dense(7).head(2).dropout(rate).dense(16);
      const std::vector<float> results = check_tiers_agree(writer.bytes(), noise(4, 3), passes);
      CHECK((results.back() > 0) == (passes > 1));
    }
  }
}

TEST_CASE("extreme windows give probabilities, the same on every tier") {
  using Limits = std::numeric_limits<float>;
  const float extremes[] = {Limits::quiet_NaN(),
                            Limits::signaling_NaN(),
                            Limits::infinity(),
                            -Limits::infinity(),
                            FLT_MAX,
                            -FLT_MAX,
                            Limits::denorm_min(),
                            -0.0F,
                            1.0F / 64};
  std::vector<float> mixed(8 * 7);
  for (size_t i = 0; i < mixed.size(); ++i) mixed[i] = extremes[i % std::size(extremes)];
  const auto network = networks::everything(7, 24, kNarrow);
  check_tiers_agree(network, mixed, 16);
  for (const float value : extremes) check_tiers_agree(network, std::vector(3 * 7, value), 0);
}

TEST_CASE("NaN in a window counts as zero") {
  const auto network = networks::everything(3, 8);
  CHECK(check_tiers_agree(network, {1, NAN, 2}, 0) == check_tiers_agree(network, {1, 0, 2}, 0));
}

TEST_CASE("extreme weights and rates give probabilities, the same on every tier") {
  for (const float scale : {0.0F, 1e-42F, 1e-30F, 1e-4F, 50.0F, 1e9F, 1e30F, 3e38F}) {
    CAPTURE(scale);
    for (const float rate : {1e-6F, 0.999F}) {
      const auto network = networks::everything(3, 24, {32, 127, scale}, rate);
      for (const int passes : {0, 16}) check_tiers_agree(network, noise(3, 3), passes);
    }
  }
}

// Tiers for different CPUs never meet in one process, so they are held to what x86-64 gave.
TEST_CASE("results are the same on every platform") {
  uint64_t digest = 0;
  for (const int passes : {0, 3, 70}) {
    for (const float value : check_tiers_agree(networks::everything(7, 24, kNarrow), noise(6, 7), passes)) {
      digest = surgsdk::random_bits(digest, std::bit_cast<uint32_t>(value));
    }
  }
  CHECK(digest == 16765116806795960184U);
}

TEST_CASE("a cap is never exceeded") {
  for (int cap = SURGSDK_TIER_SCALAR; cap <= SURGSDK_TIER_WASM_SIMD; ++cap) {
    CHECK(surgsdk::kernels::select(cap).tier <= cap);
    CHECK(surgsdk::kernels::select(cap).tier <= surgsdk::kernels::select(SURGSDK_TIER_BEST).tier);
  }
}

}  // namespace
