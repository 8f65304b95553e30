#pragma once

#include <cmath>

namespace surgsdk::motion {

struct Vec3 {
  float x, y, z;

  friend bool operator==(Vec3, Vec3) = default;
  friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(Vec3 a, float k) { return {a.x * k, a.y * k, a.z * k}; }
};

inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 lerp(Vec3 a, Vec3 b, float share) { return a + (b - a) * share; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Quaternion {
  float x, y, z, w;

  friend Quaternion operator-(Quaternion a, Quaternion b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
  }
  friend Quaternion operator*(Quaternion a, Quaternion b) {
    const Vec3 u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
    const Vec3 axis = v * a.w + u * b.w + cross(u, v);
    return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
  }
  friend Quaternion operator*(Quaternion a, float k) { return {a.x * k, a.y * k, a.z * k, a.w * k}; }
};

inline float dot(Quaternion a, Quaternion b) { return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w); }

// Zero stays zero.
inline Quaternion normalised(Quaternion q) { return q * (1 / std::sqrt(dot(q, q) + 1e-20F)); }

inline Quaternion inverse(Quaternion unit) { return {-unit.x, -unit.y, -unit.z, unit.w}; }

inline Vec3 rotated(Vec3 v, Quaternion unit) {
  const Vec3 axis{unit.x, unit.y, unit.z};
  return v + cross(axis, cross(axis, v) + v * unit.w) * 2;
}

// The angle between two nearby unit quaternions: 4 asin(chord / 2), to third order.
inline float angle_between(Quaternion a, Quaternion b) {
  const float chord_squared = dot(a - b, a - b);
  return std::sqrt(chord_squared) * (2 + chord_squared / 12);
}

}  // namespace surgsdk::motion
