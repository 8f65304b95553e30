// A planned line on the tissue, and where a tool is beside it.
#pragma once

#include "base/status.h"
#include "motion/axes.h"
#include "motion/frames.h"
#include "motion/polyline.h"

namespace surgsdk::motion {

class Target {
 public:
  explicit Target(Arena& arena);

  // There is one normal, or one for each point. A target that is rejected leaves none.
  Status set(int tool, std::span<const Vec3> path, std::span<const Vec3> normals, const Axes& axes);
  void clear() { tool = -1; }
  [[nodiscard]] bool is_set() const { return tool >= 0; }

  // The pose as if the line lay straight along X from the origin, with the tissue's normal along Y. `segment`
  // carries the place on the line from one pose to the next, and starts as kAnywhere.
  [[nodiscard]] Cell unrolled(const Cell& pose, int& segment) const;
  static constexpr int kAnywhere = -1;
  // All the tool's tracked poses. Other tools follow no line, and only move to the same origin.
  void unroll(Frames& frames) const;

  // These take unrolled positions.
  [[nodiscard]] float beyond_ends(Vec3 at) const { return std::max({-at.x, at.x - length(), 0.0F}); }
  [[nodiscard]] bool is_within_reach(Vec3 at) const;
  [[nodiscard]] bool touches(Vec3 at) const { return at.y <= tolerance() && is_within_reach(at); }

  [[nodiscard]] float length() const { return line_.spacing * static_cast<float>(line_.segments()); }
  // How far above the surface a tool still touches it: no tracker is exact.
  [[nodiscard]] float tolerance() const { return std::clamp(0.02F * length(), 0.0002F, 0.002F); }

  int tool = -1;

 private:
  Status orient();
  [[nodiscard]] int nearest_segment(Vec3 position, int hint) const;
  [[nodiscard]] float ahead(Vec3 position, int point) const {
    return dot(position - line_.points[point], tangents_[point]);
  }
  [[nodiscard]] int walk(Vec3 position, int segment) const;

  Polyline line_;
  std::span<Vec3> tangents_;
  std::span<Vec3> normals_;
  std::span<Quaternion> turns_;  // at each point, from the scene's axes to the line's
};

}  // namespace surgsdk::motion
