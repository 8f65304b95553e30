// Networks with random weights, written as a model file has them, and the tiers to run them on.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "base/random.h"
#include "kernels/kernels.h"
#include "model/network_reader.h"

namespace networks {

using surgsdk::kernels::Kernels;

#ifdef SURGSDK_HAS_SIMDE
extern const Kernels kEmulatedAvxVnni;
extern const Kernels kEmulatedAvx512Vnni;
#endif

// All that this CPU runs, scalar first, and then the emulated ones.
inline std::vector<const Kernels*> tiers() {
  std::vector<const Kernels*> found;
  for (int tier = SURGSDK_TIER_SCALAR; tier <= SURGSDK_TIER_WASM_SIMD; ++tier) {
    const Kernels& kernels = surgsdk::kernels::select(tier);
    if (kernels.tier == tier) found.push_back(&kernels);
  }
#ifdef SURGSDK_HAS_SIMDE
  found.insert(found.end(), {&kEmulatedAvxVnni, &kEmulatedAvx512Vnni});
#endif
  return found;
}

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(seed) {}
  int integer(int least, int most) {
    return least + static_cast<int>(surgsdk::random_bits(seed_, count_++) % (most - least + 1));
  }
  float real(float size) { return static_cast<float>(integer(-1000, 1000)) / 1000 * size; }
  std::vector<float> reals(size_t count, float size) {
    std::vector<float> values(count);
    for (float& value : values) value = real(size);
    return values;
  }

 private:
  uint64_t seed_;
  uint64_t count_ = 0;
};

// Weights within 32 suit the faster forms; those up to 63 mostly do not.
struct Style {
  int weight = 63;
  int top = 255;    // the largest byte that a convolution gives
  float scale = 1;  // of all the floats
};

class Writer {
 public:
  Writer(int channels, int branches, Style style = {}) : style_(style), channels_(channels) {
    put(channels, 1.0F / 32, 128, branches);
  }

  Writer& branch(int layers) {
    joined_ += width_;
    width_ = channels_;
    return put(layers);
  }
  Writer& head(int layers) {
    width_ += joined_;
    return put(layers);
  }

  Writer& conv(int outputs, int taps, int dilation = 1) {
    constexpr float kStep = 1.0F / 32;
    const int zero = random_.integer(0, 1) * 40;
    put(0, dilation, kStep, zero);
    weights({outputs, taps, width_});
    floats({outputs}, scale(taps * width_));
    floats({outputs}, 0.5F * style_.scale);
    put(1, outputs);
    for (int c = 0; c < outputs; ++c) put(c % 3 == 0 ? -1.0F : 0.0F);
    put(1, outputs);
    for (int c = 0; c < outputs; ++c) put(kStep * static_cast<float>(style_.top - zero));
    width_ = outputs;
    return *this;
  }

  Writer& lstm(int hidden) {
    put(1);
    for (const int inputs : {width_, hidden}) {
      weights({2, 4 * hidden, inputs});
      floats({2, 4 * hidden}, scale(inputs));
    }
    floats({2, 4 * hidden}, style_.scale);
    width_ = 2 * hidden;
    return *this;
  }

  Writer& dropout(float rate) { return put(2, rate); }
  Writer& mean_pool() { return put(3); }
  Writer& final_states() { return put(4); }

  Writer& dense(int outputs, bool relu = false) {
    put(5, relu ? 1 : 0);
    floats({outputs, width_}, style_.scale / std::sqrt(static_cast<float>(width_)));
    floats({outputs}, style_.scale);
    width_ = outputs;
    return *this;
  }

  [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  template <class... T>
  Writer& put(T... values) {
    (append(&values, sizeof values), ...);
    return *this;
  }
  void append(const void* data, size_t size) {
    bytes_.resize(bytes_.size() + size);
    std::memcpy(&bytes_[bytes_.size() - size], data, size);
  }

  int shape(std::initializer_list<int> sizes) {
    put(static_cast<int>(sizes.size()));
    int count = 1;
    for (const int size : sizes) {
      put(size);
      count *= size;
    }
    return count;
  }
  void weights(std::initializer_list<int> sizes) {
    for (int left = shape(sizes); left > 0; --left)
      put(static_cast<int8_t>(random_.integer(-style_.weight, style_.weight)));
  }
  void floats(std::initializer_list<int> sizes, float size) {
    for (int left = shape(sizes); left > 0; --left) put(random_.real(size));
  }
  // Keeps outputs about as large as inputs.
  [[nodiscard]] float scale(int terms) const {
    return 4 / (static_cast<float>(style_.weight) * std::sqrt(static_cast<float>(terms))) * style_.scale;
  }

  Style style_;
  Random random_{1};
  std::vector<std::byte> bytes_;
  int channels_;
  int width_ = 0;
  int joined_ = 0;
};

// Has every layer, and every way of running a dropout.
inline std::vector<std::byte> everything(int channels, int width, Style style = {}, float rate = 0.3F) {
  Writer writer(channels, 4, style);
  writer.branch(6).conv(width, 3).conv(width, 3).dropout(rate).conv(width + 8, 5).dropout(rate).mean_pool();
  writer.branch(5).lstm(width).dropout(rate).lstm(5).final_states().dropout(rate);
  writer.branch(4).conv(width, 3, 2).mean_pool().dropout(rate).dense(7, true);
  writer.branch(1).mean_pool();
  return writer.head(3).dense(width, true).dropout(rate).dense(5).bytes();
}

// The means and then the variances.
inline std::vector<float> predict(const surgsdk::nn::Network& network, const std::vector<float>& window,
                                  int passes) {
  const int steps = static_cast<int>(window.size()) / network.channels;
  surgsdk::Arena arena;
  surgsdk::nn::Workspace workspace = surgsdk::nn::make_workspace(network, steps, arena);
  REQUIRE_FALSE(arena.failed());
  std::vector<float> results(2 * network.classes);
  surgsdk::nn::predict(network, workspace, window.data(), steps, {passes, 7}, results.data(),
                       &results[network.classes]);
  return results;
}

inline std::vector<float> predict(const std::vector<std::byte>& bytes, const Kernels& kernels,
                                  const std::vector<float>& window, int passes) {
  surgsdk::Arena arena;
  surgsdk::nn::Network network;
  REQUIRE(surgsdk::model::read_network(bytes, kernels, arena, network) == SURGSDK_OK);
  return predict(network, window, passes);
}

inline bool are_probabilities(const std::vector<float>& results) {
  double total = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!(results[i] >= 0 && results[i] <= 1)) return false;
    if (i < results.size() / 2) total += results[i];
  }
  return std::abs(total - 1) < 1e-4;
}

}  // namespace networks
