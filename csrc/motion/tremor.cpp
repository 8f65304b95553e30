#include "motion/tremor.h"

#include <numbers>

#include "motion/resample.h"

namespace surgsdk::motion {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kLowest = 5.5, kTypical = 9, kHighest = 13.5;  // hertz
constexpr double kLeastRate = 28;  // below it, tremor and noise cannot be told apart
constexpr double kHighestNoise = 24;

double angle(double hertz) { return 2 * kPi * hertz / kStandardRate; }

double sinc(double x) { return std::sin(kPi * x) / (kPi * x); }

// The share of the power at this frequency that is left after straight lines are drawn between the poses and
// averaged over each step of the track.
double kept(double hertz, double rate) {
  const double gain = sinc(hertz / rate) * sinc(hertz / rate) * sinc(hertz / kStandardRate);
  return gain * gain;
}

}  // namespace

TremorMeter::Biquad TremorMeter::Biquad::high_pass(double hertz, double quality) {
  const double cosine = std::cos(angle(hertz)), damping = std::sin(angle(hertz)) / (2 * quality);
  const auto scaled = [=](double value) { return static_cast<float>(value / (1 + damping)); };
  const float half = scaled((1 + cosine) / 2);
  return {half, -2 * half, half, scaled(-2 * cosine), scaled(1 - damping)};
}

// The mirror image of a high pass, about a quarter of the rate.
TremorMeter::Biquad TremorMeter::Biquad::low_pass(double hertz, double quality) {
  const Biquad high = high_pass(kStandardRate / 2 - hertz, quality);
  return {high.b0, -high.b1, high.b2, -high.a1, high.a2};
}

TremorMeter::Biquad TremorMeter::Biquad::band_pass(double hertz, double width) {
  const double damping = std::tan(angle(width) / 2);
  const auto scaled = [=](double value) { return static_cast<float>(value / (1 + damping)); };
  return {scaled(damping), 0, scaled(-damping), scaled(-2 * std::cos(angle(hertz))), scaled(1 - damping)};
}

TremorMeter::TremorMeter(float update_interval, const Cell& first) : first_(load_quad(first.lane)) {
  const double rate = std::max(1.0 / update_interval, kLeastRate);
  const double above = std::min(rate / 2, kHighestNoise);
  const double width = 0.7 * (above - 11.5);
  bands_[0] = Biquad::high_pass(kLowest, 0.541);  // together, a Butterworth filter of the fourth order
  bands_[1] = Biquad::high_pass(kLowest, 1.307);
  bands_[2] = Biquad::low_pass(kHighest, 0.8);
  bands_[3] = bands_[4] = bands_[5] = Biquad::band_pass(above, width);
  per_tremor_ = static_cast<float>(1 / kept(kTypical, rate));
  per_noise_ =
      static_cast<float>(16 / (3 * kPi * width * (kept(above, rate) + kept(kStandardRate - above, rate))));
}

}  // namespace surgsdk::motion
