// A model in memory. docs/model-format.md describes its file.
#pragma once

#include <cstddef>
#include <span>

#include "base/arena.h"
#include "base/status.h"
#include "motion/inputs.h"
#include "nn/network.h"

namespace surgsdk::model {

constexpr size_t kMaxFileBytes = size_t{1} << 28;

// A trait counts for (its distance outside low..high, times gain) squared. A sum above 1 lies outside.
struct Range {
  std::span<float> low;
  std::span<float> high;
  std::span<float> gain;
};

// The traits on which the interval was measured: within the range, and with whitening x (traits - centre) no
// longer than 1. It is empty in a model that does not say.
struct Experience {
  Range range;
  std::span<float> centre;
  std::span<float> whitening;  // rows x traits
};

// What the model may be asked to score.
struct Guards {
  float shortest;
  float longest;
  float longest_interval;
  float longest_pause;
  float smallest;
  float largest;
  float coarsest_rounding;
  float random_limit;  // traits whose sum with random_slopes is above this are those of random motion
  Range familiar;
  std::span<float> random_slopes;
};

struct Scoring {
  int passes;
  float max_seconds;
  // The interval reaches margin + margin_per_spread * spread to each side of the score.
  bool calibrated;
  float margin;
  float margin_per_spread;
  // Tools x SURGSDK_METRIC_COUNT.
  std::span<float> expert_low;
  std::span<float> expert_high;
};

// The two parts of one attempt's 90% margin, in points.
struct Pooling {
  bool measured;
  float lasting;
  float fading;
};

// The raters' own. Its ends are equal where there is none.
struct Scale {
  float worst;
  float best;
};

struct SelfTest {
  int passes;
  int steps;
  std::span<float> window;
  std::span<float> mean;
  std::span<float> variance;
};

struct Model {
  motion::Inputs inputs{};
  nn::Network network{};
  Guards guards{};
  Experience experience{};
  Scoring scoring{};
  Pooling pooling{};
  Scale scale{};
  SelfTest self_test{};
  std::span<const char*> class_names;  // empty where the classes are numbers
  Arena arena;
};

// Parses and validates a whole file. The model keeps nothing that points into it.
Status read_model(std::span<const std::byte> file, int max_tier, Model& model);

// Its inputs section alone, as training has it before there is a model.
Status read_inputs(std::span<const std::byte> section, Arena& arena, motion::Inputs& inputs);

}  // namespace surgsdk::model
