// Four floats in one register, for loops that compilers do not vectorise by themselves: recursive filters and
// the Fourier transform.
#pragma once

#include <cstring>

namespace surgsdk::motion {

#if defined(__GNUC__) || defined(__clang__)
using Quad = float __attribute__((vector_size(16)));
#else
struct Quad {
  float lane[4];

  float operator[](int i) const { return lane[i]; }
  friend Quad operator+(Quad a, Quad b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }
  friend Quad operator-(Quad a, Quad b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}; }
  friend Quad operator*(Quad a, Quad b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}; }
  friend Quad operator*(Quad a, float k) { return a * Quad{k, k, k, k}; }
};
#endif

inline Quad load_quad(const float* from) {
  Quad quad;
  std::memcpy(&quad, from, sizeof quad);
  return quad;
}

inline void store_quad(float* to, Quad quad) { std::memcpy(to, &quad, sizeof quad); }

// Keeps a filter's decay towards zero out of the denormal numbers, which are slow.
constexpr Quad kDither{1e-15F, 1e-15F, 1e-15F, 1e-15F};

}  // namespace surgsdk::motion
