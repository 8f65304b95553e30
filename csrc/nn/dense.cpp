#include "nn/dense.h"

#include <algorithm>

namespace surgsdk::nn {

Dense::Dense(bool relu, std::span<const float> weights, std::span<const float> bias, Arena& arena)
    : outputs_(static_cast<int>(bias.size())),
      inputs_(static_cast<int>(weights.size() / bias.size())),
      floor_(relu ? 0 : -kernels::kLargest) {
  const auto transposed = arena.take<float>(weights.size() + kernels::kSlackLanes);
  const auto own_bias = arena.take<float>(outputs_);
  constexpr size_t kSparse = 32;  // a term by itself costs less than this many in vectors
  const size_t used = weights.size() - std::ranges::count(weights, 0.0F);
  const auto terms = arena.take<Term>(used * kSparse <= weights.size() ? used : 0);
  if (arena.failed()) return;
  for (size_t output = 0; output < bias.size(); ++output) {
    own_bias[output] = bias[output];
    for (size_t k = 0, inputs = inputs_; k < inputs; ++k)
      transposed[k * outputs_ + output] = weights[output * inputs + k];
  }
  for (int i = 0, found = 0; found < std::ssize(terms); ++i) {
    if (transposed[i] != 0) terms[found++] = {i / outputs_, i % outputs_, transposed[i]};
  }
  terms_ = terms;
  weights_ = transposed.data();
  bias_ = own_bias.data();
}

// For one vector the lanes are the outputs, so weights and inputs trade places.
void Dense::run(const Context& context, const float* input, float* output) const {
  std::copy_n(bias_, outputs_, output);
  // Terms are added in the kernel's own order, and leave it only the clamping.
  for (const Term& term : terms_) output[term.output] += input[term.input] * term.weight;
  context.kernels.affine({.rows = 1,
                          .columns = outputs_,
                          .depth = terms_.empty() ? inputs_ : 0,
                          .scalars = input,
                          .vectors = weights_,
                          .vector_pitch = outputs_,
                          .floor = floor_,
                          .outputs = output});
}

kernels::Affine Dense::start(Passes passes, float* outputs) const {
  for (int output = 0; output < outputs_; ++output)
    std::fill_n(outputs + output * kBlock, kBlock, bias_[output]);
  return {.rows = outputs_,
          .columns = passes.count,
          .depth = inputs_,
          .scalars = weights_,
          .floor = floor_,
          .outputs = outputs};
}

void Dense::run(const Context& context, Passes passes, const float* inputs, float* outputs) const {
  kernels::Affine job = start(passes, outputs);
  job.vectors = inputs;
  job.vector_pitch = kBlock;
  context.kernels.affine(job);
}

void Dense::run_after(const Dropout& dropout, const Context& context, Passes passes, const float* input,
                      float* outputs) const {
  float* scaled = context.scratch.floats.data();
  const float gain = dropout.gain();
  for (int k = 0; k < inputs_; ++k) scaled[k] = input[k] * gain;
  kernels::Affine job = start(passes, outputs);
  job.vectors = scaled;
  job.masks = dropout.draw(context, passes, 0, inputs_);
  context.kernels.affine(job);
}

}  // namespace surgsdk::nn
