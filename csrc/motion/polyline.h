// A path as points at equal distances along it, and the search for its nearest point.
#pragma once

#include <algorithm>
#include <span>

#include "motion/geometry.h"

namespace surgsdk::motion {

class Polyline {
 public:
  // It always has as many points as there is room for, which is two or more.
  explicit Polyline(std::span<Vec3> room) : points(room) {}

  // Follows the straight lines through these corners. Calls `visit(point, corner, share)` for each point,
  // which lies that share of the way from that corner to the next.
  template <class Visit>
  void follow(std::span<const Vec3> corners, Visit visit) {
    const double whole = length_of(corners);
    spacing = static_cast<float>(whole / segments());
    size_t corner = 0;
    double reached = 0;
    for (int i = 0; i <= segments(); ++i) {
      const double wanted = whole * i / segments();
      double side = length(corners[corner + 1] - corners[corner]);
      while (reached + side < wanted && corner + 2 < corners.size()) {
        reached += side;
        ++corner;
        side = length(corners[corner + 1] - corners[corner]);
      }
      const auto share = static_cast<float>(side > 0 ? std::min((wanted - reached) / side, 1.0) : 0);
      points[i] = lerp(corners[corner], corners[corner + 1], share);
      visit(i, corner, share);
    }
  }

  static double length_of(std::span<const Vec3> corners);

  struct Nearest {
    float index;  // among the points, with a fraction
    float distance;
  };

  // The search is quick where `hint` is close to the answer's index.
  [[nodiscard]] Nearest nearest(Vec3 position, int hint) const;

  [[nodiscard]] int segments() const { return static_cast<int>(points.size()) - 1; }

  const std::span<Vec3> points;
  float spacing = 0;
};

}  // namespace surgsdk::motion
