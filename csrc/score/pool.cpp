#include "score/pool.h"

#include <algorithm>
#include <cmath>

namespace surgsdk::score {
namespace {

constexpr double kNinetyPercent = 1.645;  // standard deviations
// Of an attempt's squared error, where that was not measured. It is above the share in any data set tried.
constexpr double kCautiousLastingShare = 0.64;
// The model's figure for how attempts vary counts for this many of the person's own.
constexpr double kUsualAttempts = 4;
constexpr double kMostAttempts = 1000;

double squared(double value) { return value * value; }

// Squared margins, which add.
struct Errors {
  double lasting;
  double fading;
};

Errors errors_of(const model::Model& model, const surgsdk_result& attempt) {
  const Errors measured{squared(model.pooling.lasting), squared(model.pooling.fading)};
  if (model.pooling.measured && attempt.calibrated != 0) return measured;
  // The ends of the scale may have cut off either side of its interval.
  const double whole =
      squared(std::max({attempt.score - attempt.low, attempt.high - attempt.score, model.scoring.margin}));
  return {std::max(measured.lasting, kCautiousLastingShare * whole),
          std::max(measured.fading, (1 - kCautiousLastingShare) * whole)};
}

}  // namespace

surgsdk_level pool(const model::Model& model, std::span<const surgsdk_result> attempts) {
  const auto count = static_cast<double>(attempts.size());
  double mean = 0;
  double uncalibrated = 0;
  Errors errors{};
  for (const surgsdk_result& attempt : attempts) {
    const auto [lasting, fading] = errors_of(model, attempt);
    mean += attempt.score / count;
    uncalibrated += attempt.calibrated == 0 ? 1 : 0;
    errors.lasting += lasting / count;
    errors.fading += fading / count;
  }
  // An erratic person gets a wider interval. A steady one gets no narrower one, since ratings vary too.
  double scatter = kUsualAttempts * errors.fading;
  for (const surgsdk_result& attempt : attempts) scatter += squared(kNinetyPercent * (attempt.score - mean));
  const double fading = std::max(errors.fading, scatter / (kUsualAttempts + count - 1)) / count;

  const double reach = std::sqrt(errors.lasting + fading);
  return {.size = sizeof(surgsdk_level),
          .score = static_cast<float>(mean),
          .low = static_cast<float>(std::max(mean - reach, 0.0)),
          .high = static_cast<float>(std::min(mean + reach, 10.0)),
          .lasting = static_cast<float>(std::sqrt(errors.lasting)),
          .fading = static_cast<float>(std::sqrt(fading)),
          .attempts = static_cast<int32_t>(attempts.size()),
          // One attempt in twenty lies a little outside a model's experience, as it did in calibration.
          .calibrated = model.pooling.measured && 3 * uncalibrated <= count ? 1 : 0};
}

surgsdk_decision decide(const surgsdk_level& level, float pass_mark) {
  if (level.low >= pass_mark) return {SURGSDK_OUTCOME_PASS, 0};
  if (level.high < pass_mark) return {SURGSDK_OUTCOME_FAIL, 0};
  const double room = squared(level.score - pass_mark) - squared(level.lasting);
  const double more = room > 0 ? level.attempts * (squared(level.fading) / room - 1) : HUGE_VAL;
  return {SURGSDK_OUTCOME_UNDECIDED,
          more <= kMostAttempts ? static_cast<int32_t>(std::max(std::ceil(more), 1.0)) : SURGSDK_NEVER};
}

}  // namespace surgsdk::score
