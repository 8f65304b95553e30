// From each window's class probabilities to the action's score and interval.
#pragma once

#include "model/model.h"

namespace surgsdk::score {

class Tally {
 public:
  explicit Tally(int classes) : classes_(classes) {}

  // Takes one window's means and variances over the dropout passes, and returns its score.
  float add(const float* mean, const float* variance);

  [[nodiscard]] float score() const;

  // How far the score moves, in points, with the dropout masks and from window to window.
  [[nodiscard]] float spread() const;

  [[nodiscard]] surgsdk_result result(const model::Scoring& scoring, int passes, float novelty) const;

  // The most that a cut may deserve which misses its target by more than any in training. That is a fault
  // beyond doubt, however novel it is, and however the score jumps when dropout hides it.
  [[nodiscard]] float most_after_miss(const model::Scoring& scoring, float other_novelty) const;

 private:
  [[nodiscard]] float margin(const model::Scoring& scoring, int passes) const;
  [[nodiscard]] double points(int of_class) const { return 10.0 * of_class / (classes_ - 1); }

  int classes_;
  int windows_ = 0;
  double scores_ = 0;
  double squared_scores_ = 0;
  double dropout_variance_ = 0;
  double mean_[SURGSDK_MAX_CLASSES] = {};
  double variance_[SURGSDK_MAX_CLASSES] = {};
};

}  // namespace surgsdk::score
