#include "motion/polyline.h"

namespace surgsdk::motion {

double Polyline::length_of(std::span<const Vec3> corners) {
  double sum = 0;
  for (size_t i = 1; i < corners.size(); ++i) sum += length(corners[i] - corners[i - 1]);
  return sum;
}

Polyline::Nearest Polyline::nearest(Vec3 position, int hint) const {
  const auto on_segment = [&](int i) -> Nearest {
    const Vec3 side = points[i + 1] - points[i], away = position - points[i];
    const float share = std::clamp(dot(away, side) / (dot(side, side) + 1e-30F), 0.0F, 1.0F);
    return {static_cast<float>(i) + share, length(away - side * share)};
  };
  Nearest best = on_segment(std::clamp(hint, 0, segments() - 1));
  for (int i = 0; i < segments(); ++i) {
    const Nearest here = on_segment(i);
    if (here.distance < best.distance) best = here;
    // The path comes no closer than the distance that is travelled along it.
    const float hopeless = (here.distance - best.distance) / spacing;
    if (!(hopeless < static_cast<float>(segments()))) break;
    i += static_cast<int>(hopeless);
  }
  return best;
}

}  // namespace surgsdk::motion
