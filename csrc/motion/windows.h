// The network's input: windows of steps x channels, cut from the motion as the model's view says.
#pragma once

#include <cstdint>
#include <optional>

#include "motion/stroke.h"

namespace surgsdk::motion {

// Normalised values are clamped to this, for the float network in training and the int8 one alike.
constexpr float kChannelLimit = 4;

int channel_count(const Inputs& inputs);

class Windows {
 public:
  Windows(const Inputs& inputs, double max_seconds, Arena& arena);

  void cut(const Frames& frames, const Track& standard, uint64_t seed);
  // In the view that is one step of measures. These are not clamped, so that worse can always score lower.
  void take(std::span<const float> measures);

  // One window is made at a time, and lasts until the next is asked for.
  std::span<const float> make(int index);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int steps() const { return steps_; }

  const int channels;
  const int max_steps;
  const int max_count;

 private:
  void draw_rows(uint64_t seed);
  void write_poses(int row, float* out) const;
  void normalise(std::span<float> window) const;

  const Inputs& inputs_;
  std::optional<StrokeView> stroke_;
  Track track_;  // for the papers' views, at the model's own rate
  std::span<int> shuffled_;
  std::span<float> window_;
  int count_ = 0;
  int steps_ = 0;
};

}  // namespace surgsdk::motion
