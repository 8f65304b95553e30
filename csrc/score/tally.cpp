#include "score/tally.h"

#include <algorithm>
#include <cmath>

namespace surgsdk::score {
namespace {

constexpr float kNinetyPercent = 1.645F;  // standard deviations
constexpr float kPointsPerNovelty = 3;    // for each time that it grows by a factor of e

float surprise(float share) { return share > 0 ? -share * std::log(share) : 0; }

float widening(float novelty) { return kPointsPerNovelty * std::log(std::max(1.0F, novelty)); }

}  // namespace

float Tally::add(const float* mean, const float* variance) {
  double score = 0;
  for (int i = 0; i < classes_; ++i) score += points(i) * mean[i];
  for (int i = 0; i < classes_; ++i) {
    mean_[i] += mean[i];
    variance_[i] += variance[i];
    // Probability that moves to a class moves the score by that class's distance from it.
    dropout_variance_ += variance[i] * (points(i) - score) * (points(i) - score);
  }
  ++windows_;
  scores_ += score;
  squared_scores_ += score * score;
  return static_cast<float>(std::min(score, 10.0));
}

float Tally::score() const { return static_cast<float>(std::min(scores_ / windows_, 10.0)); }

float Tally::spread() const {
  const double mean = scores_ / windows_;
  return static_cast<float>(
      std::sqrt(std::max((dropout_variance_ + squared_scores_) / windows_ - mean * mean, 0.0)));
}

// Fewer passes than the interval was calibrated with see only part of the spread, and add noise of their own.
// A typical spread stands in for what they miss: it is the one that doubles the margin.
float Tally::margin(const model::Scoring& scoring, int passes) const {
  const float doubt =
      std::max(1 / static_cast<float>(std::max(passes, 1)) - 1 / static_cast<float>(scoring.passes), 0.0F);
  const float typical =
      scoring.margin_per_spread > 0 ? std::min(scoring.margin / scoring.margin_per_spread, 5.0F) : 0;
  const float whole = std::sqrt(spread() * spread() + doubt * typical * typical);
  return scoring.margin + (scoring.margin_per_spread + kNinetyPercent * std::sqrt(doubt)) * whole;
}

surgsdk_result Tally::result(const model::Scoring& scoring, int passes, float novelty) const {
  surgsdk_result result{};
  result.size = sizeof result;
  result.score = score();
  const float reach = margin(scoring, passes) + widening(novelty);
  result.low = std::max(result.score - reach, 0.0F);
  result.high = std::min(result.score + reach, 10.0F);
  result.calibrated = scoring.calibrated && passes >= scoring.passes && novelty <= 1 ? 1 : 0;
  result.windows = windows_;
  result.classes = classes_;
  for (int i = 0; i < classes_; ++i) {
    result.probabilities[i] = static_cast<float>(mean_[i] / windows_);
    result.variance[i] = static_cast<float>(variance_[i] / windows_);
    result.entropy += surprise(result.probabilities[i]);
    result.uncertainty += surprise(result.variance[i]);
  }
  return result;
}

// A typical spread doubles the margin. The score is doubled too, since such a miss's cost is a guess.
float Tally::most_after_miss(const model::Scoring& scoring, float other_novelty) const {
  return 2 * (score() + scoring.margin) + widening(other_novelty);
}

}  // namespace surgsdk::score
