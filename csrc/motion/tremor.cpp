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

TremorMeter::Cutoff TremorMeter::Cutoff::high_pass(double hertz, double quality) {
  const double cosine = std::cos(angle(hertz)), damping = std::sin(angle(hertz)) / (2 * quality);
  const auto scaled = [=](double value) { return static_cast<float>(value / (1 + damping)); };
  const float half = scaled((1 + cosine) / 2);
  return {half, -2 * half, scaled(-2 * cosine), scaled(1 - damping)};
}

// The mirror image of a high pass, about a quarter of the rate.
TremorMeter::Cutoff TremorMeter::Cutoff::low_pass(double hertz, double quality) {
  const Cutoff high = high_pass(kStandardRate / 2 - hertz, quality);
  return {high.b0, -high.b1, -high.a1, high.a2};
}

TremorMeter::BandPass TremorMeter::BandPass::around(double hertz, double width) {
  const double damping = std::tan(angle(width) / 2);
  const auto scaled = [=](double value) { return static_cast<float>(value / (1 + damping)); };
  return {scaled(damping), scaled(-2 * std::cos(angle(hertz))), scaled(damping - 1)};
}

TremorMeter::TremorMeter(float update_interval, const Cell& first) : first_(load_quad(first.lane)) {
  const double rate = std::max(1.0 / update_interval, kLeastRate);
  const double above = std::min(rate / 2, kHighestNoise);
  const double width = 0.7 * (above - 11.5);
  cutoffs_[0] = Cutoff::high_pass(kLowest, 0.541);  // together, a Butterworth filter of the fourth order
  cutoffs_[1] = Cutoff::high_pass(kLowest, 1.307);
  cutoffs_[2] = Cutoff::low_pass(kHighest, 0.8);
  above_ = BandPass::around(above, width);
  per_tremor_ = static_cast<float>(1 / kept(kTypical, rate));
  per_noise_ =
      static_cast<float>(16 / (3 * kPi * width * (kept(above, rate) + kept(kStandardRate - above, rate))));
}

}  // namespace surgsdk::motion
