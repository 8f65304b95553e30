#include "motion/action.h"

#include "motion/contact.h"
#include "motion/filter.h"
#include "motion/repair.h"
#include "motion/resample.h"
#include "motion/tracker.h"

namespace surgsdk::motion {
namespace {

constexpr double kLead = 1;  // seconds that it takes to leave one place of rest and to reach the next

}  // namespace

Action::Action(const Inputs& inputs, const Axes& axes, double max_seconds, int max_frames, Arena& arena)
    : ring(inputs, max_frames, arena),
      inputs_(inputs),
      axes_(axes),
      max_seconds_(max_seconds),
      frames_(inputs, max_frames, arena),
      standard_(inputs, standard_step_count(max_seconds), arena),
      windows_(inputs, max_seconds, arena),
      metrics_scratch_(arena.take<float>(metrics_scratch_size(standard_.capacity))),
      outline_{.traits = arena.take<float>(trait_count(inputs))},
      target_(arena) {
  if (inputs.view != View::kMeasures) {
    mended_.emplace(inputs, max_frames, arena);
    return;
  }
  // Waits do not count towards max_seconds, so there is room for as long as the ring lasts at 60 Hz.
  const int steps = std::max(step_count(max_seconds, kCourseRate, 2), max_frames / 2) + 1;
  course_.emplace(inputs, steps, arena);
  if (inputs.needs_target) course_->target = &target_;
  measures_.emplace(inputs, steps, arena);
  mended_measures_ = arena.take<float>(measure_count(inputs));
}

Status Action::set_target(int tool, std::span<const Vec3> path, std::span<const Vec3> normals) {
  attempts_.forget();
  smoothed_.reset();
  if (course_) course_->forget();
  target_.clear();
  return path.empty() ? SURGSDK_OK : target_.set(tool, path, normals, axes_);
}

Status Action::next_attempt(surgsdk_attempt& attempt) {
  return target_.is_set() ? attempts_.next(target_, ring, axes_, frames_, attempt) : SURGSDK_TARGET_MISSING;
}

Status Action::find(double last_seconds, Ring::Range& range) const {
  if (last_seconds > 0 || !attempts_.latest(ring, range)) return ring.find(last_seconds, range);
  return ring.is_intact(range.first) ? SURGSDK_OK : SURGSDK_ACTION_TOO_LONG;
}

// Metrics do not insist on contact: those of a cut in the air say how far off it was.
Status Action::find_contact(bool insists, Ring::Range& range) {
  halfway_ = NAN;
  if (!target_.is_set()) return SURGSDK_OK;
  const Status status = keep_contact(target_, ring, axes_, frames_, range, halfway_);
  return status == SURGSDK_NO_CONTACT && !insists ? SURGSDK_OK : status;
}

Status Action::judge(double last_seconds) {
  Ring::Range range{};
  SURGSDK_TRY(find(last_seconds, range));
  return judge(range);
}

Status Action::judge(Ring::Range range) {
  SURGSDK_TRY(ring.copy_to(frames_, range));
  judge_poses(frames_, axes_);
  return SURGSDK_OK;
}

Status Action::clean(Ring::Range range, bool trims, bool unrolls) {
  SURGSDK_TRY(judge(range));
  outline_.rounding = frames_.rounding;
  undo_tracker_faults(frames_);
  if (unrolls) target_.unroll(frames_);
  if (trims) trim_still_waits(frames_);
  Loss loss;
  SURGSDK_TRY(bridge_losses(frames_, loss));
  return loss.judge(loss.seen);
}

Status Action::resample_frames() {
  smoothed_.reset();
  if (frames_.duration() > max_seconds_) return SURGSDK_ACTION_TOO_LONG;
  resample(frames_, standard_step_count(frames_.duration()), standard_);
  return SURGSDK_OK;
}

Status Action::smooth(double last_seconds, bool unrolls) {
  Ring::Range range{};
  SURGSDK_TRY(find(last_seconds, range));
  return smooth(range, unrolls);
}

Status Action::smooth(Ring::Range range, bool unrolls) {
  SURGSDK_TRY(find_contact(false, range));
  SURGSDK_TRY(clean(range, false, unrolls));
  SURGSDK_TRY(resample_frames());
  low_pass(standard_);
  return SURGSDK_OK;
}

Status Action::measure_tool(double last_seconds, int tool, Metrics& found) {
  Ring::Range range{};
  SURGSDK_TRY(find(last_seconds, range));
  if (smoothed_ != range) SURGSDK_TRY(smooth(range, false));
  smoothed_ = range;
  found = metrics(tool);
  return SURGSDK_OK;
}

Status Action::measure_target(double last_seconds, TargetMetrics& metrics) {
  if (!target_.is_set()) return SURGSDK_TARGET_MISSING;
  SURGSDK_TRY(smooth(last_seconds, true));
  metrics = measure_against(target_, standard_);
  return SURGSDK_OK;
}

// One long pause, such as that before a robot is switched on, says nothing of the frame rate.
void Action::time_frames(double seconds, int count, Pauses pauses) {
  outline_.duration = static_cast<float>(seconds);
  outline_.mean_interval = static_cast<float>(count > 2 ? (seconds - pauses.longest) / (count - 2) : seconds);
  outline_.longest_pause = pauses.longest_moving;
}

Status Action::prepare(double last_seconds) {
  outline_ = {.traits = outline_.traits};
  if (inputs_.needs_target && !target_.is_set()) return SURGSDK_TARGET_MISSING;
  Ring::Range range{};
  SURGSDK_TRY(find(last_seconds, range));
  SURGSDK_TRY(find_contact(true, range));
  if (course_) {
    course_->anchor = halfway_;
    course_->is_whole = last_seconds == 0;
    return prepare_course(range);
  }
  const bool trims = inputs_.view == View::kStroke;
  SURGSDK_TRY(clean(range, trims));
  time_frames(frames_.duration(), frames_.count, pauses(frames_));
  SURGSDK_TRY(resample_frames());
  if (trims && trim_swaying_waits(standard_, frames_)) SURGSDK_TRY(resample_frames());
  outline_.duration = static_cast<float>(frames_.duration());
  outline_.size = write_traits(standard_, outline_.traits);
  start_time_ = frames_.time[0];
  end_time_ = frames_.time[frames_.count - 1];
  pace_ = 0;
  return SURGSDK_OK;
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): there is either mended_, or course_ and measures_.
Status Action::prepare_course(Ring::Range range) {
  const Status followed = course_->follow(ring, range, axes_, frames_);
  const auto& [seconds, loss, pauses, rounding] = course_->findings;
  outline_.rounding = rounding;
  time_frames(seconds, range.count(), pauses);
  SURGSDK_TRY(followed);

  find_core(course_->track, inputs_.resting, core_);
  start_time_ = course_->start_time + core_.start / double{kCourseRate};
  end_time_ = course_->start_time + core_.end / double{kCourseRate};
  outline_.duration = static_cast<float>(std::min(end_time_ - start_time_ + kLead, seconds));
  SURGSDK_TRY(loss.judge(outline_.duration));
  if (end_time_ - start_time_ > max_seconds_) return SURGSDK_ACTION_TOO_LONG;
  outline_.size = measures_->write(*course_, core_, outline_.traits);
  return SURGSDK_OK;
}

Windows& Action::cut(uint64_t seed) {
  if (course_) {
    windows_.take(outline_.traits);
  } else {
    windows_.cut(frames_, standard_, seed);
  }
  return windows_;
}

Windows& Action::cut_mended(double from, double to, uint64_t seed) {
  if (course_) {
    const auto step = [this](double time) {
      return static_cast<float>((time - course_->start_time) * kCourseRate);
    };
    std::ranges::copy(outline_.traits, mended_measures_.begin());
    measures_->write_without(*course_, core_, step(from), step(to), mended_measures_);
    windows_.take(mended_measures_);
    return windows_;
  }
  if (pace_ == 0) {
    low_pass(standard_);
    pace_ = typical_speed(standard_);
  }
  repair(frames_, from, to, pace_, *mended_);
  resample(*mended_, standard_step_count(mended_->duration()), standard_);
  windows_.cut(*mended_, standard_, seed);
  return windows_;
}
// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace surgsdk::motion
