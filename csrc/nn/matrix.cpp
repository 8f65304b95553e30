#include "nn/matrix.h"

#include <cmath>
#include <numeric>

namespace surgsdk::nn {
namespace {

using kernels::Winograd;

// Dividing a scale by a Winograd form's excess is exact unless that makes it subnormal.
constexpr float kLeastScale = 1e-30F;

// Where input `k` lies within a lane's column, when `Group` neighbouring inputs share a lane.
template <size_t Group>
size_t place(size_t k) {
  return k / Group * Group * kLanes + k % Group;
}

}  // namespace

int Weights::reach(int output, int zero) const {
  int total = 0;
  int size = 0;
  for (const int8_t weight : std::span(of(output, 0), of(output + 1, 0))) {
    total += weight;
    size += std::abs(weight);
  }
  return (255 * size + std::abs((255 - 2 * zero) * total)) / 2;
}

const kernels::MatrixKernels& fastest_for(const Weights& weights, const kernels::Kernels& kernels) {
  const kernels::MatrixKernels* in_fours = kernels.in_fours;
  // They take eight inputs at a time, which wastes too much of a very short row.
  if (in_fours == nullptr || weights.inputs <= 4) return kernels.direct;
  int largest = 0;
  const int8_t* row = weights.values.data();
  for (int left = weights.outputs * weights.taps; left > 0; --left, row += weights.inputs) {
    for (int k = 0; k < weights.inputs; k += 8) {
      int8_t w[8] = {};
      if (k + 8 <= weights.inputs)
        std::copy_n(row + k, 8, w);
      else
        std::copy_n(row + k, weights.inputs - k, w);
      for (const int8_t* four : {w, w + 2}) {
        // Twice the larger of the positive and the negative weights' sums.
        const int size = std::abs(four[0]) + std::abs(four[1]) + std::abs(four[4]) + std::abs(four[5]);
        largest = std::max(largest, size + std::abs(four[0] + four[1] + four[4] + four[5]));
      }
    }
  }
  return largest <= 2 * kernels::kFoursLimit ? *in_fours : kernels.direct;
}

kernels::Matrix with_bias(kernels::Matrix matrix, Winograd form, std::span<const int32_t> bias,
                          Arena& arena) {
  const size_t halves = form == Winograd::kBytes ? 2 : 1;
  const auto offsets = arena.take<int32_t>(halves * bias.size());
  if (arena.failed()) return {};
  std::copy_n(matrix.offsets, offsets.size(), offsets.data());
  for (size_t column = 0; column < bias.size(); ++column) {
    offsets[column / kLanes * halves * kLanes + column % kLanes] += static_cast<int>(halves) * bias[column];
  }
  matrix.offsets = offsets.data();
  return matrix;
}

MatrixBuilder::MatrixBuilder(const kernels::MatrixKernels& kernels, int columns, const Weights& weights,
                             Grid input, Arena& arena, Winograd form)
    : form_(form),
      source_(weights),
      input_(input),
      input_bias_(kernels.input_bias),
      depth_unit_(kernels.depth_unit) {
  const int depth = round_up(weights.inputs, depth_unit_);
  const size_t tap_size = static_cast<size_t>(columns) * depth;
  if (form == Winograd::kShorts) {
    wide_weights_ =
        arena.take<int16_t>(6 * tap_size + depth * kLanes).data();  // the last are only prefetched
  } else if (kernels.is_wide) {
    wide_weights_ = arena.take<int16_t>(weights.taps * tap_size).data();
  } else {
    weights_ = arena.take<int8_t>((form == Winograd::kBytes ? 4 : weights.taps) * tap_size).data();
  }
  offsets_ = arena.take<int32_t>(form == Winograd::kBytes ? 2 * columns : columns).data();
  scale_ = arena.take<float>(columns).data();
  matrix_ = {columns / kLanes, weights.taps, depth, weights_, wide_weights_, offsets_, scale_};
}

void MatrixBuilder::set(int column, int output, float factor) {
  if (form_ == Winograd::kNone)
    wide_weights_ == nullptr ? set_direct(column, output) : set_wide(column, output);
  if (form_ == Winograd::kBytes) set_winograd_bytes(column, output);
  if (form_ == Winograd::kShorts) set_winograd_shorts(column, output);
  const float scale = source_.scale[output] * input_.step * factor;
  scale_[column] = std::abs(scale) < kLeastScale ? 0 : scale / static_cast<float>(excess(form_));
}

int MatrixBuilder::total(int output, int tap) const {
  return std::accumulate(source_.of(output, tap), source_.of(output, tap + 1), 0);
}

void MatrixBuilder::set_direct(int column, int output) {
  const size_t tap_size = static_cast<size_t>(matrix_.depth) * kLanes;
  const size_t inputs = source_.inputs;
  int8_t* packed = weights_ + column / kLanes * tap_size * matrix_.taps + column % kLanes * 4;
  for (int tap = 0; tap < source_.taps; ++tap, packed += tap_size) {
    const int8_t* weights = source_.of(output, tap);
    size_t k = 0;
    for (; k + 4 <= inputs; k += 4) std::copy_n(weights + k, 4, packed + place<4>(k));
    for (; k < inputs; ++k) packed[place<4>(k)] = weights[k];
    offsets_[column] += (input_bias_ - input_.zero) * total(output, tap);
  }
}

void MatrixBuilder::set_wide(int column, int output) {
  const size_t tap_size = static_cast<size_t>(matrix_.depth) * kLanes;
  int16_t* packed = wide_weights_ + column / kLanes * tap_size * matrix_.taps + column % kLanes * 2;
  for (int tap = 0; tap < source_.taps; ++tap, packed += tap_size) {
    const int8_t* weights = source_.of(output, tap);
    for (int k = 0; k < source_.inputs; ++k)
      packed[place<2>(k / 4 * 4 + k % 2 * 2 + k / 2 % 2)] = int16_t{weights[k]};
    offsets_[column] += (input_bias_ - input_.zero) * total(output, tap);
  }
}

// See kernels/generic/winograd_bytes.h.
void MatrixBuilder::set_winograd_bytes(int column, int output) {
  const size_t half = size_t{2} * matrix_.depth * kLanes;
  const size_t second = depth_unit_ * kLanes;
  int8_t* packed = weights_ + column / kLanes * 2 * half + column % kLanes * 4;
  const int8_t* u = source_.of(output, 0);
  const int8_t* v = source_.of(output, 1);
  const int8_t* w = source_.of(output, 2);
  for (size_t k = 0, inputs = source_.inputs, within = depth_unit_ - 1; k < inputs; ++k) {
    int8_t* at = packed + place<4>(k) + (k & ~within) * kLanes;
    at[0] = static_cast<int8_t>(u[k] + v[k] + w[k]);
    at[second] = static_cast<int8_t>(u[k] - v[k] + w[k]);
    at[half] = static_cast<int8_t>(2 * u[k]);
    at[half + second] = static_cast<int8_t>(2 * w[k]);
  }
  // The first row starts from the sum of the two offsets, and the second from their difference.
  const int us = total(output, 0);
  const int vs = total(output, 1);
  const int ws = total(output, 2);
  const int lift = 128 - input_bias_;
  int32_t* offsets = offsets_ + column / kLanes * 2 * kLanes + column % kLanes;
  offsets[0] = (input_bias_ - 2 * input_.zero) * (us + vs + ws) - lift * (us + ws);
  offsets[kLanes] = -lift * (2 * us - vs);
}

// See kernels/generic/winograd_shorts.h.
void MatrixBuilder::set_winograd_shorts(int column, int output) {
  const size_t factor_size = static_cast<size_t>(matrix_.depth) * kLanes;
  int16_t* packed = wide_weights_ + column / kLanes * 6 * factor_size + column % kLanes * 2;
  const int8_t* u = source_.of(output, 0);
  const int8_t* v = source_.of(output, 1);
  const int8_t* w = source_.of(output, 2);
  for (size_t k = 0, inputs = source_.inputs; k < inputs; ++k) {
    const int factors[] = {6 * u[k],
                           -4 * (u[k] + v[k] + w[k]),
                           -4 * (u[k] - v[k] + w[k]),
                           u[k] + 2 * v[k] + 4 * w[k],
                           u[k] - 2 * v[k] + 4 * w[k],
                           24 * w[k]};
    for (size_t f = 0; f < 6; ++f) packed[f * factor_size + place<2>(k)] = static_cast<int16_t>(factors[f]);
  }
  offsets_[column] = -input_.zero * (total(output, 0) + total(output, 1) + total(output, 2));
}

}  // namespace surgsdk::nn
