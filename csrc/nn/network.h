// A quantised network, and MC-dropout over it.
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.h"

namespace surgsdk::nn {

struct Graph;
struct Buffers;

// Immutable once read, so any number of threads may share it.
struct Network {
  int channels = 0;
  int classes = 0;
  const Graph* graph = nullptr;

  [[nodiscard]] int tier() const;
};

// All the memory that a prediction writes to. One thread uses it at a time.
struct Workspace {
  int max_steps = 0;
  Buffers* buffers = nullptr;
};

// Its size does not depend on the number of passes. The caller checks `arena.failed()`.
Workspace make_workspace(const Network& network, int max_steps, Arena& arena);

constexpr int kMaxPasses = 65536;
constexpr int kMaxSteps = 1 << 22;

struct Sampling {
  int passes = 0;  // 0 turns dropout off
  uint64_t seed = 0;
};

// The mean and variance, over the passes, of each class's probability. `window` is steps x channels, with
// 1 <= steps <= max_steps. The results are finite whatever it holds: NaN counts as zero.
void predict(const Network& network, Workspace& workspace, const float* window, int steps, Sampling sampling,
             float* mean, float* variance);

// What `predict` needs of a window from outside.
bool is_finite(std::span<const float> values);

}  // namespace surgsdk::nn
