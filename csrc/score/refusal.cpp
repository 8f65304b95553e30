#include "score/refusal.h"

#include <algorithm>

#include "motion/clean.h"

namespace surgsdk::score {

namespace {

// Each trait counts for its distance outside its range, times its gain.
double squared_distance(const model::Range& range, std::span<const float> traits) {
  double sum = 0;
  for (size_t i = 0; i < std::min(range.gain.size(), traits.size()); ++i) {
    const double outside = std::max({0.0F, range.low[i] - traits[i], traits[i] - range.high[i]});
    sum += outside * range.gain[i] * outside * range.gain[i];
  }
  return sum;
}

Status judge_timing(const model::Guards& guards, const motion::Outline& outline) {
  if (outline.duration < guards.shortest) return SURGSDK_TOO_SHORT;
  if (outline.mean_interval > guards.longest_interval || outline.duration > guards.longest) {
    return SURGSDK_IMPLAUSIBLE_TIMING;
  }
  return SURGSDK_OK;
}

Status judge_motion(const model::Guards& guards, const motion::Outline& outline) {
  if (outline.size > guards.largest) return SURGSDK_IMPLAUSIBLE_UNITS;
  if (outline.longest_pause >
      std::max<double>(guards.longest_pause, motion::longest_bridge(outline.duration)))
    return SURGSDK_TRACKING_LOST;
  if (outline.rounding > guards.coarsest_rounding) return SURGSDK_ROUNDED_POSITIONS;
  if (outline.size < guards.smallest) return SURGSDK_NOT_MOVING;
  double randomness = 0;
  for (size_t i = 0; i < outline.traits.size(); ++i)
    randomness += double{outline.traits[i]} * guards.random_slopes[i];
  const bool is_familiar =
      squared_distance(guards.familiar, outline.traits) <= 1 && randomness <= guards.random_limit;
  return is_familiar ? SURGSDK_OK : SURGSDK_UNFAMILIAR_MOTION;
}

}  // namespace

Status judge(const model::Guards& guards, Status prepared, const motion::Outline& outline) {
  // Rounded positions jump, which can pass for a tracker's faults.
  if (prepared == SURGSDK_TRACKING_LOST && outline.rounding > guards.coarsest_rounding)
    return SURGSDK_ROUNDED_POSITIONS;
  // Time in other units makes an action long, and each of its frames a pause.
  if (outline.duration > 0 && (prepared == SURGSDK_OK || outline.duration > guards.longest))
    SURGSDK_TRY(judge_timing(guards, outline));
  SURGSDK_TRY(prepared);
  return judge_motion(guards, outline);
}

float novelty(const model::Experience& experience, std::span<const float> traits) {
  const size_t count = experience.centre.size();
  double squares = 0;
  for (size_t row = 0; row < experience.whitening.size(); row += count) {
    float sum = 0;
    for (size_t i = 0; i < traits.size(); ++i)
      sum += experience.whitening[row + i] * (traits[i] - experience.centre[i]);
    squares += double{sum} * sum;
  }
  return static_cast<float>(std::sqrt(std::max(squares, squared_distance(experience.range, traits))));
}

}  // namespace surgsdk::score
