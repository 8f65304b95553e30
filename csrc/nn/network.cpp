// Runs a network: once as far as each chain's first dropout, and from there a block of passes at a time.
#include "nn/network.h"

#include <bit>

#include "nn/graph.h"
#include "surgsdk.h"

namespace surgsdk::nn {
namespace {

constexpr int kNoPass = -1;

// Each class's mean and variance. Summing differences from the first pass keeps a small variance accurate.
class Moments {
 public:
  explicit Moments(int classes) : classes_(classes) {}

  void add(const float* block, int passes) {
    for (int c = 0; c < classes_; ++c) {
      const float* probabilities = block + c * kBlock;
      if (count_ == 0) origin_[c] = probabilities[0];
      float sum = 0;
      float squares = 0;
      for (int pass = 0; pass < passes; ++pass) {
        const float difference = probabilities[pass] - origin_[c];
        sum += difference;
        squares += difference * difference;
      }
      sum_[c] += sum;
      squares_[c] += squares;
    }
    count_ += passes;
  }

  void write(float* mean, float* variance) const {
    for (int c = 0; c < classes_; ++c) {
      const double shift = sum_[c] / count_;
      mean[c] = static_cast<float>(std::clamp(origin_[c] + shift, 0.0, 1.0));
      variance[c] = static_cast<float>(std::max(squares_[c] / count_ - shift * shift, 0.0));
    }
  }

 private:
  int classes_;
  int count_ = 0;
  float origin_[SURGSDK_MAX_CLASSES] = {};
  double sum_[SURGSDK_MAX_CLASSES] = {};
  double squares_[SURGSDK_MAX_CLASSES] = {};
};

// Gives every pass of a block the same vector.
float* repeat(const float* vector, int width, float* block) {
  for (int k = 0; k < width; ++k) std::fill_n(block + k * kBlock, kBlock, vector[k]);
  return block;
}

class Prediction {
 public:
  Prediction(const Graph& graph, const Buffers& buffers, int steps, Sampling sampling)
      : graph_(graph),
        buffers_(buffers),
        context_{*graph.kernels, buffers.scratch, sampling.seed},
        steps_(steps),
        passes_(sampling.passes) {}

  void run(const float* window, float* mean, float* variance) const {
    if (graph_.branches.empty()) {
      average(window);
    } else {
      share_branches(window);
    }
    const Chain& head = graph_.head;
    const Layers sampled = head.layers.subspan(shared(head).size());
    const float* vector = run_once(shared(head), {.vector = buffers_.joined.data()}, kNoPass).vector;
    const int classes = head.width();
    if (sampled.empty()) {
      float* block = buffers_.blocks[0].data();
      for (int c = 0; c < classes; ++c) block[c * kBlock] = vector[c];
      context_.kernels.softmax(block, classes, 1);
      for (int c = 0; c < classes; ++c) {
        mean[c] = block[c * kBlock];
        variance[c] = 0;
      }
      return;
    }
    Moments moments(classes);
    for (int first = 0; first < passes_; first += kBlock) {
      const Passes passes{first, std::min(kBlock, passes_ - first)};
      float* logits = graph_.branches_sampled ? run_block(sampled, passes, sample_branches(passes))
                                              : sample_vector(sampled, passes, vector);
      context_.kernels.softmax(logits, classes, passes.count);
      moments.add(logits, passes.count);
    }
    moments.write(mean, variance);
  }

 private:
  [[nodiscard]] Layers shared(const Chain& chain) const {
    return passes_ == 0 ? chain.layers : chain.layers.first(chain.shared);
  }

  // Of a pair of buffers, the one that is not in use.
  [[nodiscard]] uint8_t* other(const uint8_t* bytes) const {
    return buffers_.sequences[bytes == buffers_.sequences[0] ? 1 : 0];
  }
  static float* other(const Room<float> (&pair)[2], const float* values) {
    return pair[values == pair[0].data() ? 1 : 0].data();
  }

  // With no branches, the head takes the window's mean, which is neither rounded nor clamped.
  void average(const float* window) const {
    const int channels = graph_.input.channels;
    float* joined = buffers_.joined.data();
    std::fill_n(joined, channels, 0.0F);
    for (int step = 0; step < steps_; ++step, window += channels) {
      for (int c = 0; c < channels; ++c) joined[c] += window[c] / static_cast<float>(steps_);
    }
  }

  // Runs each branch to its end, or else to its first dropout, where its value is held.
  void share_branches(const float* window) const {
    const Grid grid = graph_.input.grid;
    context_.kernels.quantize(window, static_cast<size_t>(steps_) * graph_.input.channels, 1 / grid.step,
                              static_cast<float>(grid.zero), buffers_.input);
    float* joined = buffers_.joined.data();
    for (size_t b = 0; b < graph_.branches.size(); ++b) {
      const Chain& branch = graph_.branches[b];
      const Value value = run_once(shared(branch), {.sequence = {buffers_.input, steps_}}, kNoPass);
      if (shared(branch).size() == branch.layers.size()) {
        std::copy_n(value.vector, branch.width(), joined);
      } else if (const size_t width = branch.layers[branch.shared].width; value.vector != nullptr) {
        std::copy_n(value.vector, width, buffers_.held[b].vector.data());
      } else {
        std::copy_n(value.sequence.bytes, steps_ * width, buffers_.held[b].bytes.data());
      }
      joined += branch.width();
    }
  }

  // One pass, or with kNoPass none: dropout is then off.
  [[nodiscard]] Value run_once(Layers layers, Value value, int pass) const {
    for (size_t i = 0; i < layers.size(); ++i) {
      const Layer& layer = layers[i];
      uint8_t* bytes = other(value.sequence.bytes);
      float* vector = other(buffers_.vectors, value.vector);
      if (const auto* dropout = layer.as<Dropout>()) {
        if (pass != kNoPass) value.sequence = dropout->run(context_, pass, value.sequence, bytes);
      } else if (const auto* lstm = layer.as<BiLstm>()) {
        value.sequence = lstm->run(context_, value.sequence, bytes);
      } else if (const auto* conv = layer.as<Conv>()) {
        size_t next = i + 1;
        while (pass == kNoPass && next < layers.size() && layers[next].as<Dropout>() != nullptr) ++next;
        if (next < layers.size() && layers[next].as<MeanPool>() != nullptr) {
          conv->run_pooled(context_, value.sequence, vector);
          value.vector = vector;
          i = next;
        } else {
          value.sequence = conv->run(context_, value.sequence, bytes);
        }
      } else {
        if (const auto* pool = layer.as<MeanPool>()) pool->run(value.sequence, vector);
        if (const auto* pool = layer.as<FinalStates>()) pool->run(value.sequence, vector);
        if (const auto* dense = layer.as<Dense>()) dense->run(context_, value.vector, vector);
        value.vector = vector;
      }
    }
    return value;
  }

  // Vector layers, on a block.
  float* run_block(Layers layers, Passes passes, float* block) const {
    for (const Layer& layer : layers) {
      if (const auto* dropout = layer.as<Dropout>()) dropout->run(context_, passes, block);
      if (const auto* dense = layer.as<Dense>()) {
        float* output = other(buffers_.blocks, block);
        dense->run(context_, passes, block, output);
        block = output;
      }
    }
    return block;
  }

  // From a shared vector, through layers of which the first is a dropout, to a block.
  float* sample_vector(Layers layers, Passes passes, const float* vector) const {
    float* block = buffers_.blocks[0].data();
    const Dense* dense = dense_after_dropout(layers);
    if (dense == nullptr) return run_block(layers, passes, repeat(vector, layers[0].width, block));
    dense->run_after(*layers[0].as<Dropout>(), context_, passes, vector, block);
    return run_block(layers.subspan(2), passes, block);
  }

  // The same, from a shared sequence. One pass's sequences exist at a time.
  [[nodiscard]] float* sample_sequence(const Chain& branch, Passes passes, Sequence sequence) const {
    const Layers layers = branch.layers.subspan(branch.shared);
    size_t pool = 0;
    while (layers[pool].gives_sequence) ++pool;
    float* block = buffers_.blocks[0].data();
    if (branch.sampled_conv.suits(steps_, passes_)) {
      branch.sampled_conv.run(context_, passes, sequence, block);
    } else {
      for (int pass = 0; pass < passes.count; ++pass) {
        const float* vector =
            run_once(layers.first(pool + 1), {.sequence = sequence}, passes.first + pass).vector;
        for (int k = 0; k < layers[pool].width; ++k) block[k * kBlock + pass] = vector[k];
      }
    }
    return run_block(layers.subspan(pool + 1), passes, block);
  }

  // The head's input, as a block.
  [[nodiscard]] float* sample_branches(Passes passes) const {
    size_t offset = 0;
    for (size_t b = 0; b < graph_.branches.size(); ++b) {
      const Chain& branch = graph_.branches[b];
      float* joined = buffers_.joined_block.data() + offset * kBlock;
      if (branch.is_sampled()) {
        const Layers layers = branch.layers.subspan(branch.shared);
        const Held& held = buffers_.held[b];
        const float* block = layers[0].gives_sequence
                                 ? sample_sequence(branch, passes, {held.bytes.data(), steps_})
                                 : sample_vector(layers, passes, held.vector.data());
        std::copy_n(block, branch.width() * kBlock, joined);
      } else {
        repeat(buffers_.joined.data() + offset, branch.width(), joined);
      }
      offset += branch.width();
    }
    return buffers_.joined_block.data();
  }

  const Graph& graph_;
  const Buffers& buffers_;
  Context context_;
  int steps_;
  int passes_;
};

}  // namespace

// By their bits, which vectorises.
bool is_finite(std::span<const float> values) {
  uint32_t carries = 0;
  for (const float value : values) carries |= (std::bit_cast<uint32_t>(value) & 0x7f800000U) + 0x00800000U;
  return carries >> 31U == 0;
}

int Network::tier() const { return graph->kernels->tier; }

void predict(const Network& network, Workspace& workspace, const float* window, int steps, Sampling sampling,
             float* mean, float* variance) {
  Prediction(*network.graph, *workspace.buffers, steps, sampling).run(window, mean, variance);
}

}  // namespace surgsdk::nn
