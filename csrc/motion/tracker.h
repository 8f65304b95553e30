// What a tracker or a logger does to motion, and the trainee did not.
#pragma once

#include "motion/frames.h"

namespace surgsdk::motion {

// A tool that turns up this many metres away was moving while it was not seen.
constexpr float kLeastJump = 0.01F;

// After judge_poses. Merges repeated times, undoes recentring, and spreads each new pose's motion over the
// frames that only repeated the one before. A pose that froze and then jumped is marked as lost.
void undo_tracker_faults(Frames& frames);

}  // namespace surgsdk::motion
