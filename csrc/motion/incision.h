// How a cut lies against its target. surgsdk.h lists the metrics, with their units.
#pragma once

#include <array>

#include "motion/target.h"

namespace surgsdk::motion {

using TargetMetrics = std::array<float, SURGSDK_TARGET_METRIC_COUNT>;

// Takes in a tool's unrolled poses, one after another. Means are along the line, so a pause changes none.
class Incision {
 public:
  Incision(const Target& target, const Cell& first);

  // A pose with no weight still counts towards the line that is covered.
  void add(const Cell& pose, float weight, float seconds);

  [[nodiscard]] TargetMetrics metrics(bool has_rotation) const;

 private:
  void cover(float from, float to);
  [[nodiscard]] float coverage() const;
  [[nodiscard]] float direction() const;
  [[nodiscard]] float overshoot() const;
  [[nodiscard]] float blade_cosine() const;

  static constexpr int kParts = 64;
  struct Stretch {
    float from = HUGE_VALF, to = -HUGE_VALF;
  };

  const Target& target_;
  Vec3 last_;
  float trailing_;  // follows the tool along the line with some play, so that trembling is no travel
  Stretch reached_;
  Stretch covered_[kParts];
  float widest_ = 0, deepest_ = -HUGE_VALF;
  double forwards_ = 0, backwards_ = 0, seconds_ = 0;
  double weight_ = 0, squared_offset_ = 0, depth_ = 0, squared_lean_ = 0;
  Vec3 up_{};
};

// Over the whole of an unrolled track.
TargetMetrics measure_against(const Target& target, const Track& track);

}  // namespace surgsdk::motion
