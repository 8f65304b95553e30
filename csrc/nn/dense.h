// A fully connected layer, in floats.
#pragma once

#include "nn/dropout.h"

namespace surgsdk::nn {

class Dense {
 public:
  // `weights` is outputs x inputs.
  Dense(bool relu, std::span<const float> weights, std::span<const float> bias, Arena& arena);

  void reserve(Scratch& scratch) const { scratch.floats.reserve(inputs_); }

  void run(const Context& context, const float* input, float* output) const;
  void run(const Context& context, Passes passes, const float* inputs, float* outputs) const;
  // Dropout and then this layer, on an input that all the passes share.
  void run_after(const Dropout& dropout, const Context& context, Passes passes, const float* input,
                 float* outputs) const;

 private:
  struct Term {
    int input, output;
    float weight;
  };

  [[nodiscard]] kernels::Affine start(Passes passes, float* outputs) const;

  int outputs_;
  int inputs_;
  float floor_;
  const float* weights_ = nullptr;  // inputs x outputs
  const float* bias_ = nullptr;
  std::span<const Term>
      terms_;  // where nearly all the weights are zero, as in the default recipe: the others
};

}  // namespace surgsdk::nn
