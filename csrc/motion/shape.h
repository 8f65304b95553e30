// How large a cloud of positions is, and whether it is a line, a sheet or a ball.
#pragma once

#include <algorithm>

#include "motion/geometry.h"

namespace surgsdk::motion {

// The root-mean-square distance from the centre, and the breadth and depth as shares of it.
struct Shape {
  double radius, breadth, depth;
};

// Sums in doubles, since a long path has many small terms.
class Scatter {
 public:
  void add(Vec3 position, double weight) {
    const double x = position.x * weight, y = position.y * weight, z = position.z * weight;
    x_ += x, y_ += y, z_ += z;
    xx_ += x * position.x, yy_ += y * position.y, zz_ += z * position.z;
    xy_ += x * position.y, xz_ += x * position.z, yz_ += y * position.z;
  }

  // From the covariance's invariants.
  [[nodiscard]] Shape shape(double weight) const {
    const double x = x_ / weight, y = y_ / weight, z = z_ / weight;
    const double xx = xx_ / weight - x * x, yy = yy_ / weight - y * y, zz = zz_ / weight - z * z;
    const double xy = xy_ / weight - x * y, xz = xz_ / weight - x * z, yz = yz_ / weight - y * z;
    const double trace = std::max(xx + yy + zz, 1e-18);
    const double minors =
        std::max(xx * yy - xy * xy + xx * zz - xz * xz + yy * zz - yz * yz, 1e-8 * trace * trace);
    const double determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    return {std::sqrt(trace), std::sqrt(minors) / trace,
            std::sqrt(std::max(determinant, 0.0) / (minors * trace))};
  }

 private:
  double x_ = 0, y_ = 0, z_ = 0, xx_ = 0, yy_ = 0, zz_ = 0, xy_ = 0, xz_ = 0, yz_ = 0;
};

// A logarithm that levels off at `floor`, below which differences are noise.
inline float log_above(double value, double floor) { return std::log(static_cast<float>(value + floor)); }

}  // namespace surgsdk::motion
