#include "model/network_reader.h"

#include "model/reader.h"
#include "nn/graph.h"

namespace surgsdk::model {
namespace {

// In the order of `Layer` in layers.py.
enum Kind { kConv, kBiLstm, kDropout, kMeanPool, kFinalStates, kDense };

constexpr int kMaxBranches = 256;
constexpr int kMaxLayers = 64;      // in a branch, or the head
constexpr int kMaxChannels = 4096;  // of a sequence
constexpr int kMaxWidth = 1 << 16;  // of a vector

constexpr int kMaxReach = 4096;  // of a convolution, in steps to each side
constexpr int kWeightLimit = 63;
constexpr float kMaxRate = 0.999F;
constexpr float kLeastStep = 1e-18F;
constexpr float kMaxStep = 1e18F;

// Reads layers in order, checking each against what the one before it gives. Nothing is packed unless all
// that was read so far is sound.
class NetworkReader {
 public:
  NetworkReader(std::span<const std::byte> section, const kernels::Kernels& kernels, Arena& arena)
      : in_(section, unpacked_), kernels_(kernels), arena_(arena) {}

  Status read(nn::Network& network) {
    const auto graph = arena_.take<nn::Graph>(1);
    if (!graph.empty()) read_graph(graph.front());
    if (arena_.failed() || unpacked_.failed()) return SURGSDK_OUT_OF_MEMORY;
    if (!in_.ok() || !in_.at_end()) return SURGSDK_MODEL_DAMAGED;
    network = {graph.front().input.channels, width_, graph.data()};
    return SURGSDK_OK;
  }

 private:
  bool require(bool condition) { return in_.require(condition && !arena_.failed()); }

  void read_graph(nn::Graph& graph) {
    graph.kernels = &kernels_;
    const int channels = in_.integer(1, kMaxChannels);
    graph.input = {channels, channels, read_grid()};
    const auto branches = arena_.take<nn::Chain>(in_.integer(0, kMaxBranches));
    for (nn::Chain& branch : branches) {
      give_sequence(graph.input);
      branch = read_chain();
      graph.joined_width += width_;
      if (!require(!is_sequence_ && graph.joined_width <= kMaxWidth)) return;
      graph.branches_sampled |= branch.is_sampled();
    }
    graph.branches = branches;
    if (branches.empty()) graph.joined_width = channels;
    give_vector(graph.joined_width);
    graph.head = read_chain();
    if (graph.branches_sampled) graph.head.shared = 0;
    require(last_ == kDense && !dropped_ && width_ <= SURGSDK_MAX_CLASSES);
  }

  nn::Chain read_chain() {
    const int count = in_.integer(1, kMaxLayers);
    const auto layers = arena_.take<nn::Layer>(count);
    size_t kept = 0;
    last_ = kMeanPool;
    dropped_ = false;
    for (int i = 0; i < count && require(true); ++i) {
      nn::Layer& layer = layers[kept];
      read_layer(layer);
      layer.gives_sequence = is_sequence_;
      layer.width = is_sequence_ ? format_.pitch : width_;
      const auto* dropout = layer.as<nn::Dropout>();
      if (dropout == nullptr || dropout->drops()) ++kept;
    }
    nn::Chain chain;
    chain.layers = layers.first(kept);
    while (chain.shared < kept && layers[chain.shared].as<nn::Dropout>() == nullptr) ++chain.shared;
    if (require(true)) chain.sampled_conv = find_sampled_conv(chain.layers.subspan(chain.shared));
    return chain;
  }

  // The layers must begin Dropout, Conv, perhaps Dropout, MeanPool.
  nn::SampledConv find_sampled_conv(nn::Layers layers) {
    if (layers.size() < 3 || layers[1].as<nn::Conv>() == nullptr) return {};
    const auto* after = layers[2].as<nn::Dropout>();
    const size_t pool = after != nullptr ? 3 : 2;
    if (pool == layers.size() || layers[pool].as<nn::MeanPool>() == nullptr) return {};
    return {*layers[0].as<nn::Dropout>(), last_conv_, after != nullptr ? *after : nn::Dropout(), arena_};
  }

  void read_layer(nn::Layer& layer) {
    const auto kind = static_cast<Kind>(in_.integer(kConv, kDense));
    if (!require(kind == kDropout || is_sequence_ == (kind != kDense))) return;
    switch (kind) {
      case kConv:
        read_conv(layer);
        break;
      case kBiLstm:
        read_lstm(layer);
        break;
      case kDropout:
        read_dropout(layer);
        return;
      case kMeanPool:
        layer.op = nn::MeanPool{format_};
        give_vector(format_.channels);
        break;
      case kFinalStates:
        require(last_ == kBiLstm);
        layer.op = nn::FinalStates{format_};
        give_vector(format_.channels);
        break;
      case kDense:
        read_dense(layer);
        break;
    }
    last_ = kind;
    dropped_ = false;
  }

  void read_conv(nn::Layer& layer) {
    nn::ConvSpec spec;
    spec.input = format_;
    spec.dilation = in_.integer(1, kMaxReach);
    spec.output = read_grid();
    int shape[3];
    in_.shape(shape, kMaxChannels);
    const auto [outputs, taps, inputs] = shape;
    if (!require(outputs > 0 && inputs == format_.channels && taps % 2 == 1 &&
                 taps * inputs <= kernels::kMaxTerms && taps / 2 * spec.dilation <= kMaxReach)) {
      return;
    }
    spec.weights = {outputs, taps, inputs, read_weights(outputs * taps * inputs),
                    in_.array<float>({outputs})};
    spec.bias = in_.array<float>({outputs});
    spec.low = in_.array<float>({outputs});
    spec.high = in_.array<float>({outputs});
    for (int output = 0; output < outputs && in_.ok(); ++output)
      require(spec.low[output] <= spec.high[output]);
    if (!in_.ok()) return;
    layer.op = nn::Conv(spec, kernels_, arena_);
    give_sequence(spec.output_format());
    last_conv_ = spec;
  }

  void read_lstm(nn::Layer& layer) {
    nn::LstmSpec spec;
    spec.input = format_;
    spec.from_input = read_gates();
    spec.from_hidden = read_gates();
    const int hidden = spec.from_hidden.inputs;
    spec.bias = in_.array<float>({2, 4 * hidden});
    if (!require(hidden > 0 && spec.from_input.inputs == format_.channels &&
                 spec.from_input.outputs == 8 * hidden && spec.from_hidden.outputs == 8 * hidden)) {
      return;
    }
    layer.op = nn::BiLstm(spec, kernels_, arena_);
    give_sequence(spec.output_format());
  }

  nn::Weights read_gates() {
    int shape[3];
    in_.shape(shape, kMaxChannels);
    const auto [directions, gates, inputs] = shape;
    require(directions == 2);
    return {2 * gates, 1, inputs, read_weights(2 * gates * inputs), in_.array<float>({2, gates})};
  }

  void read_dropout(nn::Layer& layer) {
    const nn::Dropout dropout(in_.real(0, kMaxRate), dropouts_++, is_sequence_ ? format_.pitch : width_,
                              format_.grid.zero);
    layer.op = dropout;
    dropped_ |= dropout.drops();
    format_.gain *= dropout.gain();
  }

  void read_dense(nn::Layer& layer) {
    const bool relu = in_.flag();
    int shape[2];
    in_.shape(shape, kMaxWidth);
    const auto [outputs, inputs] = shape;
    if (!require(outputs > 0 && inputs == width_ && outputs <= INT32_MAX / inputs)) return;
    const auto weights = in_.values<float>(outputs * inputs);
    const auto bias = in_.array<float>({outputs});
    if (!in_.ok()) return;
    layer.op = nn::Dense(relu, weights, bias, arena_);
    give_vector(outputs);
  }

  nn::Grid read_grid() { return {in_.real(kLeastStep, kMaxStep), in_.integer(0, 255)}; }

  std::span<const int8_t> read_weights(int count) {
    const auto bytes = in_.bytes(count);
    const std::span weights(reinterpret_cast<const int8_t*>(bytes.data()), bytes.size());
    uint8_t furthest = 0;
    for (const int8_t weight : weights)
      furthest = std::max(furthest, static_cast<uint8_t>(weight + kWeightLimit));
    require(furthest <= 2 * kWeightLimit);
    return weights;
  }

  void give_sequence(nn::Format format) {
    is_sequence_ = true;
    format_ = format;
  }

  void give_vector(int width) {
    is_sequence_ = false;
    width_ = width;
  }

  Arena unpacked_;  // arrays as the file has them, freed once they are packed
  Reader in_;
  const kernels::Kernels& kernels_;
  Arena& arena_;

  // What the last layer gives.
  bool is_sequence_ = true;
  nn::Format format_;
  int width_ = 0;
  Kind last_ = kMeanPool;  // dropouts aside
  bool dropped_ = false;   // whether one has come since

  nn::ConvSpec last_conv_;
  int dropouts_ = 0;
};

}  // namespace

Status read_network(std::span<const std::byte> section, int max_tier, Arena& arena, nn::Network& network) {
  if (max_tier < SURGSDK_TIER_BEST || max_tier > SURGSDK_TIER_WASM_SIMD) return SURGSDK_BAD_ARGUMENT;
  return read_network(section, kernels::select(max_tier), arena, network);
}

Status read_network(std::span<const std::byte> section, const kernels::Kernels& kernels, Arena& arena,
                    nn::Network& network) {
  return NetworkReader(section, kernels, arena).read(network);
}

}  // namespace surgsdk::model
