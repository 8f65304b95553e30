#include "motion/smoothness.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "motion/quad.h"

namespace surgsdk::motion {
namespace {

constexpr size_t kPadding = 16;
constexpr double kHighestFrequency = 10;
constexpr float kLeastMagnitude = 0.05F;
constexpr float kAtRest = 1e-6F;

// Steps round the unit circle.
struct Phasor {
  explicit Phasor(double turns_per_step)
      : step_re(std::cos(2 * std::numbers::pi * turns_per_step)),
        step_im(-std::sin(2 * std::numbers::pi * turns_per_step)) {}

  void advance() {
    const double next_re = re * step_re - im * step_im;
    im = re * step_im + im * step_re;
    re = next_re;
  }

  double step_re, step_im, re = 1, im = 0;
};

// Four transforms run side by side, so a complex number is four real parts and then four imaginary ones.
constexpr size_t kTogether = 4, kComplex = 2 * kTogether;

// In place, by decimation in frequency, which leaves the bins in bit-reversed order. Every `stride`th pair of
// `twiddles` is a step round half the circle.
void fft(float* values, size_t size, const float* twiddles, size_t stride) {
  constexpr size_t kCached = 512;  // a longer transform finishes one half before it begins the other
  for (size_t half = size / 2; half > 0; half /= 2, stride *= 2) {
    for (size_t block = 0; block < size; block += 2 * half) {
      for (size_t i = 0; i < half; ++i) {
        float *a = values + (block + i) * kComplex, *b = a + half * kComplex;
        const float turn_re = twiddles[2 * i * stride], turn_im = twiddles[2 * i * stride + 1];
        const Quad a_re = load_quad(a), a_im = load_quad(a + kTogether);
        const Quad b_re = load_quad(b), b_im = load_quad(b + kTogether);
        store_quad(a, a_re + b_re);
        store_quad(a + kTogether, a_im + b_im);
        store_quad(b, (a_re - b_re) * turn_re - (a_im - b_im) * turn_im);
        store_quad(b + kTogether, (a_re - b_re) * turn_im + (a_im - b_im) * turn_re);
      }
    }
    if (size <= kCached) continue;
    for (float* part : {values, values + half * kComplex}) fft(part, half, twiddles, 2 * stride);
    return;
  }
}

// Counts upwards with its bits in reverse.
size_t next_reversed(size_t index, size_t size) {
  for (size /= 2; (index & size) != 0; size /= 2) index ^= size;
  return index | size;
}

// The signal, moved down in frequency by `offset` padded bins, and by each of the next three.
void write_shifted(std::span<const float> signal, size_t offset, size_t size, float* values) {
  const auto shift = [=](size_t lane) {
    return Phasor(static_cast<double>(offset + lane) / static_cast<double>(size * kPadding));
  };
  Phasor shifts[kTogether] = {shift(0), shift(1), shift(2), shift(3)};
  for (const double value : signal) {
    for (size_t lane = 0; lane < kTogether; ++lane) {
      values[lane] = static_cast<float>(value * shifts[lane].re);
      values[lane + kTogether] = static_cast<float>(value * shifts[lane].im);
      shifts[lane].advance();
    }
    values += kComplex;
  }
  std::fill_n(values, (size - signal.size()) * kComplex, 0.0F);
}

// The padded spectrum is built from short transforms at fractional offsets, so the padding is never stored.
// That of a real signal is symmetric, so the first half of the offsets give the rest too.
void padded_spectrum(std::span<const float> signal, size_t size, float* room, std::span<float> magnitude) {
  float *values = room, *twiddles = room + size * kComplex;
  Phasor twiddle(1 / static_cast<double>(size));
  for (size_t i = 0; i < size / 2; ++i, twiddle.advance()) {
    twiddles[2 * i] = static_cast<float>(twiddle.re);
    twiddles[2 * i + 1] = static_cast<float>(twiddle.im);
  }
  for (size_t offset = 0; offset <= kPadding / 2; offset += kTogether) {
    write_shifted(signal, offset, size, values);
    fft(values, size, twiddles, 1);
    const auto write = [&](size_t bin, const float* re) {
      if (bin < magnitude.size()) magnitude[bin] = std::sqrt(*re * *re + re[kTogether] * re[kTogether]);
    };
    for (size_t bin = 0, at = 0; bin < magnitude.size(); bin += kPadding, at = next_reversed(at, size)) {
      for (size_t lane = 0; lane < kTogether && offset + lane <= kPadding / 2; ++lane) {
        write(bin + offset + lane, values + at * kComplex + lane);
        write(bin + kPadding - offset - lane, values + (size - 1 - at) * kComplex + lane);
      }
    }
  }
}

}  // namespace

size_t sparc_scratch_size(int samples) {
  return (kComplex + 1 + kPadding / 2) * std::bit_ceil(static_cast<size_t>(samples));
}

float sparc(std::span<const float> speed, float interval, std::span<float> scratch) {
  if (std::ranges::max(speed) < kAtRest) return 0;
  const size_t size = std::bit_ceil(speed.size());
  const auto bins =
      static_cast<size_t>(kHighestFrequency * interval * static_cast<double>(size * kPadding)) + 1;
  const auto magnitude = scratch.subspan((kComplex + 1) * size, std::min(bins, size * kPadding / 2));
  padded_spectrum(speed, size, scratch.data(), magnitude);

  const float peak = magnitude[0];  // speeds are positive, so their spectrum peaks at zero
  size_t last = magnitude.size() - 1;
  while (last > 0 && magnitude[last] < kLeastMagnitude * peak) --last;
  double arc = 0;
  for (size_t bin = 0; bin < last; ++bin) {
    const double across = 1 / static_cast<double>(last);
    const double up = (magnitude[bin + 1] - magnitude[bin]) / peak;
    arc += std::sqrt(across * across + up * up);
  }
  return static_cast<float>(-arc);
}

float log_dimensionless_jerk(std::span<const float> speed) {
  const double peak = std::ranges::max(speed);
  if (peak < kAtRest) return 0;
  double sum = 0;
  for (size_t i = 2; i < speed.size(); ++i) {
    const double jerk = speed[i] - 2.0 * speed[i - 1] + speed[i - 2];
    sum += jerk * jerk;
  }
  // Duration cubed times the integral of jerk squared: the interval cancels.
  const auto samples = static_cast<double>(speed.size());
  return static_cast<float>(-std::log(std::max(sum * samples * samples * samples / (peak * peak), 1.0)));
}

}  // namespace surgsdk::motion
