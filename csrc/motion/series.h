// Series of numbers and of points, laid out so that plain loops over them vectorise.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <numeric>
#include <span>

#include "base/arena.h"
#include "motion/geometry.h"

namespace surgsdk::motion {

template <class Value>
void tabulate(float* __restrict out, int count, Value value) {
  for (int i = 0; i < count; ++i) out[i] = value(i);
}

// In a fixed order, so that every platform rounds alike.
inline float sum(const float* values, int count) {
  constexpr int kParts = 8;
  float total = 0;
  int i = 0;
  if (count >= 2 * kParts) {
    float parts[kParts] = {};
    for (; i + kParts <= count; i += kParts) {
      for (int part = 0; part < kParts; ++part) parts[part] += values[i + part];
    }
    for (const float part : parts) total += part;
  }
  for (; i < count; ++i) total += values[i];
  return total;
}

constexpr int kTotalParts = 8;
void add_to(double* __restrict parts, const float* values, int count);

// Adds up many terms in doubles, in a fixed order. They are worked out a block at a time, which vectorises.
template <std::invocable<int> Term>
double total(int first, int end, Term term) {
  constexpr int kBlock = 256;
  float block[kBlock];
  double parts[kTotalParts] = {};
  for (; first < end; first += kBlock) {
    const int count = std::min(kBlock, end - first);
    tabulate(block, count, [=](int i) { return term(first + i); });
    add_to(parts, block, count);
  }
  return std::accumulate(parts, parts + kTotalParts, 0.0);
}

inline double total(int first, int end, const float* values) {
  double parts[kTotalParts] = {};
  add_to(parts, values + first, end - first);
  return std::accumulate(parts, parts + kTotalParts, 0.0);
}

// The room that `blur` needs before and after a series.
constexpr int kBlurMargin = 16;

inline float* take_series(Arena& arena, int capacity) {
  const auto room = arena.take<float>(capacity + 2 * kBlurMargin);
  return room.empty() ? nullptr : &room[kBlurMargin];
}

// The binomial filter 1 4 6 4 1, with its taps `gap` apart, and the ends mirrored: were they held, the
// tremor in one last frame would pass for motion.
inline void blur(float* in, int count, int gap, float* out) {
  for (int i = 0; i < 2 * gap; ++i) {
    in[-1 - i] = in[i];
    in[count + i] = in[count - 1 - i];
  }
  tabulate(out, count, [=](int i) {
    return (in[i - 2 * gap] + in[i + 2 * gap]) * 0.0625F + (in[i - gap] + in[i + gap]) * 0.25F +
           in[i] * 0.375F;
  });
}

struct Path {
  static Path take(Arena& arena, int capacity) {
    return {{take_series(arena, capacity), take_series(arena, capacity), take_series(arena, capacity)}};
  }

  [[nodiscard]] Vec3 at(int i) const { return {axes[0][i], axes[1][i], axes[2][i]}; }
  // Of the interval from point i to the next.
  [[nodiscard]] Vec3 middle(int i) const { return (at(i) + at(i + 1)) * 0.5F; }
  [[nodiscard]] Vec3 step(int i) const { return at(i + 1) - at(i); }

  void blur_into(const Path& out, int count, int gap) const {
    for (int axis = 0; axis < 3; ++axis) blur(axes[axis], count, gap, out.axes[axis]);
  }

  std::array<float*, 3> axes;
};

}  // namespace surgsdk::motion
