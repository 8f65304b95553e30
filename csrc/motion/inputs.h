// What a model takes: its tools and channels, and how their motion becomes windows.
#pragma once

#include <span>

namespace surgsdk::motion {

constexpr int kMaxTools = 16;
constexpr int kMaxExtras = 64;
constexpr double kMaxSeconds = 6 * 3600;
constexpr int kMaxFrames = 1 << 24;

struct Tool {
  const char* name;
  bool has_rotation;
  int partner;  // the other hand's tool, or -1
};

enum class View {
  kRandomWindows,  // the cutting paper's: `steps` frames at a time, drawn at random and kept in order
  kSequence,       // the skill paper's: the whole recording at `rate`
  kStroke,         // for those networks, ours: `steps` equal shares of the path and of the time
  kMeasures,       // the default recipe's: one step, of measures that take no account of order
};

struct Inputs {
  std::span<Tool> tools;
  std::span<const char*> extras;
  bool axes_known;
  View view;
  float rate;
  int steps;
  // A channel becomes (value - mean) * gain. Both are empty while training has yet to measure them.
  std::span<float> mean;  // one row, or in the stroke view one for each step
  std::span<float> gain;
  // How far a tool strays while it waits, in metres, and then each extra channel. Format 1 has none.
  std::span<float> resting;
  bool needs_target;  // only in the view of measures, which then has more of them

  [[nodiscard]] int tool_count() const { return static_cast<int>(tools.size()); }
  [[nodiscard]] int extra_count() const { return static_cast<int>(extras.size()); }
};

}  // namespace surgsdk::motion
