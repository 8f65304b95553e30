// From frames at their own times to a track at equal intervals.
#pragma once

#include "motion/frames.h"

namespace surgsdk::motion {

// How many steps cover this duration at about this rate. Steps always reach exactly from end to end.
int step_count(double duration, float rate, int least);

// Checks, metrics and our own views all work on the standard track, of about this many steps a second.
constexpr float kStandardRate = 60;

inline int standard_step_count(double duration) { return step_count(duration, kStandardRate, 12); }

// Each step is the mean of the motion over the interval around it, so faster frames are not aliased. The
// first and last steps are the first and last frames.
void resample(const Frames& frames, int steps, Track& track);

}  // namespace surgsdk::motion
