// An action as steps of a thirtieth of a second, each described at several time scales. It is worked out a
// chapter at a time, and finished chapters are kept, so that scoring again costs little however long it
// grows.
#pragma once

#include "motion/clean.h"
#include "motion/outline.h"
#include "motion/ring.h"
#include "motion/target.h"

namespace surgsdk::motion {

constexpr float kCourseRate = 30;

// NOLINTNEXTLINE(bugprone-incorrect-roundings): a place is never negative, and lround is a call.
inline int nearest_step(float place) { return static_cast<int>(place + 0.5F); }

// The motion is blurred over about 0.07 s, and then over 0.13, 0.27 and 0.53 s: these are the scales.
constexpr int kScales = 3;
constexpr float kBlurVariances[kScales + 1] = {5, 14, 63, 259};  // in steps²

// What one tool does: each is a series, with a value for each step.
struct Steps {
  float* quick_speed;  // before the first scale
  float* tremor;       // as a TremorMeter reads them
  float* noise;
  float* speed[kScales];
  float* bend[kScales];    // the size of velocity x acceleration
  float* spin[kScales];    // in radians a second
  float* swerve[kScales];  // the root of how far it is to the side of its trend
};

class Course {
 public:
  Course(const Inputs& inputs, int capacity, Arena& arena);

  // Catches up with these frames, using `frames` to work in. The result does not depend on earlier calls.
  Status follow(const Ring& ring, Ring::Range range, const Axes& axes, Frames& frames);

  // For when the target changes.
  void forget() { finished_steps_ = 0; }

  [[nodiscard]] const Steps& steps(int tool) const { return steps_[tool]; }

  // What was met on the way.
  struct Findings {
    double seconds = 0;
    Loss loss;
    Pauses pauses;
    float rounding = 0;
  };

  Track track;  // the poses and extra channels, blurred a little
  double start_time = 0;
  Findings findings;
  // If this is a number, a step falls on that time. How a tracker's noise is sampled then does not depend on
  // the first frame, which an approach moves.
  double anchor = NAN;
  bool is_whole = true;  // and not only the action's last seconds
  // If there is one, the poses are unrolled along it, so that a curve in the line is no fault of the hand.
  const Target* target = nullptr;

 private:
  Status clean(const Ring& ring, Ring::Range range, const Axes& axes, Frames& frames);
  void describe(int column, int first, int end, const Frames& frames);
  // These fill in the steps from `first` to before `end`.
  void describe_tremor(std::span<const Cell> fine, float update_interval, const Steps& steps, int first,
                       int end) const;
  void describe_swerves(const Cell* poses, int count, const Steps& steps, int first, int end);
  void describe_scales(const Cell* poses, int count, const Steps& steps, int first, int end);

  std::span<Steps> steps_;
  // One chapter with its margins, from step `offset_`.
  Track standard_;
  std::span<float> clock_;
  std::span<Cell> blurred_[2];
  std::span<float> series_[2];
  int offset_ = 0;

  // The finished chapters, of the action that begins with this frame.
  uint64_t first_frame_ = 0, end_frame_ = 0;
  int finished_steps_ = 0;
  Findings finished_findings_;
};

}  // namespace surgsdk::motion
