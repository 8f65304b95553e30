// The one way from poses to windows. Scoring takes it, and so does training.
#pragma once

#include <optional>

#include "motion/attempts.h"
#include "motion/incision.h"
#include "motion/measures.h"
#include "motion/metrics.h"
#include "motion/windows.h"

namespace surgsdk::motion {

class Action {
 public:
  Action(const Inputs& inputs, const Axes& axes, double max_seconds, int max_frames, Arena& arena);

  // An empty path takes the target away.
  Status set_target(int tool, std::span<const Vec3> path, std::span<const Vec3> normals);
  Status next_attempt(surgsdk_attempt& attempt);

  // Each of these starts from the ring's frames, or those of the attempt that was last found, or only from
  // the last seconds' if that is above zero. With a target, all but `judge` keep to the time in contact.

  // The frames as they came, with a verdict on each pose.
  Status judge(double last_seconds);
  // Cleans and filters them, waits included, for metrics.
  Status smooth(double last_seconds) { return smooth(last_seconds, false); }
  // Cleans them, cuts the waits off, and outlines what is left. Of the outline, the rounding is there after
  // any failure, and the times where the action is too long.
  Status prepare(double last_seconds);

  Status measure_target(double last_seconds, TargetMetrics& metrics);

  // Smooths the frames, unless that was done for another tool, and measures this one.
  Status measure_tool(double last_seconds, int tool, Metrics& found);

  // After `smooth`.
  Metrics metrics(int tool) { return measure(standard_, tool, metrics_scratch_); }

  // After `prepare`.
  Windows& cut(uint64_t seed);
  // The same, had the stretch between these times been done smoothly.
  Windows& cut_mended(double from, double to, uint64_t seed);

  [[nodiscard]] const Frames& frames() const { return frames_; }
  [[nodiscard]] const Track& track() const { return standard_; }
  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] double start_time() const { return start_time_; }
  [[nodiscard]] double end_time() const { return end_time_; }
  [[nodiscard]] const Windows& windows() const { return windows_; }
  // In the view of measures alone.
  [[nodiscard]] const Measures& measures() const { return *measures_; }
  [[nodiscard]] const Course& course() const { return *course_; }

  Ring ring;

 private:
  Status find(double last_seconds, Ring::Range& range) const;
  Status find_contact(bool insists, Ring::Range& range);
  Status judge(Ring::Range range);
  Status clean(Ring::Range range, bool trims, bool unrolls = false);
  Status smooth(double last_seconds, bool unrolls);
  Status smooth(Ring::Range range, bool unrolls);
  Status resample_frames();
  Status prepare_course(Ring::Range range);
  void time_frames(double seconds, int count, Pauses pauses);

  const Inputs& inputs_;
  const Axes& axes_;
  const double max_seconds_;
  Frames frames_;
  Track standard_;
  std::optional<Ring::Range> smoothed_;  // the frames that `measure_tool` left in standard_
  Windows windows_;
  std::span<float> metrics_scratch_;
  Outline outline_;
  Target target_;
  Attempts attempts_;
  double halfway_ = NAN;  // as keep_contact gives it
  double start_time_ = 0, end_time_ = 0;

  // For the networks' views.
  std::optional<Frames> mended_;
  float pace_ = 0;  // found when first needed

  // For the view of measures.
  std::optional<Course> course_;
  std::optional<Measures> measures_;
  Core core_{};
  std::span<float> mended_measures_;
};

}  // namespace surgsdk::motion
