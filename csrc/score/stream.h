// One action's poses, and all the memory needed to score them.
#pragma once

#include "model/model.h"
#include "motion/action.h"
#include "score/tally.h"

namespace surgsdk::score {

struct Request {
  nn::Sampling sampling;
  double last_seconds;
};

class Stream {
 public:
  Stream(const model::Model& model, const motion::Axes& axes, double max_seconds, int max_frames);

  // False if there was not enough memory, and then nothing else may be called.
  [[nodiscard]] bool is_ready() const { return !arena_.failed(); }

  motion::Ring& ring() { return action_.ring; }
  motion::Action& action() { return action_; }

  Status score(const Request& request, surgsdk_result& result);
  [[nodiscard]] std::span<const float> window_scores() const { return window_scores_.first(scored_windows_); }
  Status explain(const Request& request, std::span<surgsdk_moment, SURGSDK_MAX_MOMENTS> moments, int& count);
  Status measure(const Request& request, int tool, motion::Metrics& metrics);
  Status predict(nn::Sampling sampling, const float* windows, int count, int steps, float* mean,
                 float* variance);

 private:
  Status prepare(const Request& request);
  Tally run_network(motion::Windows& windows, nn::Sampling sampling, std::span<float> window_scores);

  const model::Model& model_;
  Arena arena_;
  motion::Action action_;
  nn::Workspace workspace_;
  std::span<float> window_scores_;
  int scored_windows_ = 0;
};

}  // namespace surgsdk::score
