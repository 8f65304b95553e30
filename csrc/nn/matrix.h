// Packs integer weights for the kernels.
#pragma once

#include "nn/buffers.h"

namespace surgsdk::nn {

// Rounds, and saturates. Counting from `least` keeps the value positive, where truncation rounds down.
inline int nearest(double value, int least, int most) {
  const double above = std::clamp<double>(value, least, most) + 0.5 - least;
  return static_cast<int>(above) + least;
}

inline float to_float(double value) {
  return static_cast<float>(std::clamp<double>(value, -kernels::kLargest, kernels::kLargest));
}

// Weights as the model file has them.
struct Weights {
  int outputs = 0;
  int taps = 1;
  int inputs = 0;
  std::span<const int8_t> values;  // outputs x taps x inputs
  std::span<const float> scale;    // outputs

  [[nodiscard]] const int8_t* of(int output, int tap) const {
    return values.data() + (static_cast<size_t>(output) * taps + tap) * inputs;
  }

  // The most that an output's sum can differ from zero, given its inputs' zero point.
  [[nodiscard]] int reach(int output, int zero) const;
};

// The fastest of a tier's direct products that is exact for these weights.
const kernels::MatrixKernels& fastest_for(const Weights& weights, const kernels::Kernels& kernels);

// The same matrix, with an amount added to each column's sums.
kernels::Matrix with_bias(kernels::Matrix matrix, kernels::Winograd form, std::span<const int32_t> bias,
                          Arena& arena);

// Starts as zeros, and is filled one column at a time. The caller checks `arena.failed()` before filling it.
class MatrixBuilder {
 public:
  MatrixBuilder(const kernels::MatrixKernels& kernels, int columns, const Weights& weights, Grid input,
                Arena& arena, kernels::Winograd form = kernels::Winograd::kNone);

  // Makes `column` give one of the weights' outputs, times `factor`.
  void set(int column, int output, float factor);

  [[nodiscard]] const kernels::Matrix& matrix() const { return matrix_; }

 private:
  void set_direct(int column, int output);
  void set_wide(int column, int output);
  void set_winograd_bytes(int column, int output);
  void set_winograd_shorts(int column, int output);
  [[nodiscard]] int total(int output, int tap) const;

  kernels::Winograd form_;
  Weights source_;
  Grid input_;
  int input_bias_;
  int depth_unit_;
  kernels::Matrix matrix_;
  int8_t* weights_ = nullptr;
  int16_t* wide_weights_ = nullptr;
  int32_t* offsets_;
  float* scale_;
};

}  // namespace surgsdk::nn
