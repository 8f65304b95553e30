// From poses as trackers report them to motion that can be trusted.
#pragma once

#include "base/status.h"
#include "motion/axes.h"
#include "motion/frames.h"

namespace surgsdk::motion {

// Trackers report a loss with values such as -3.7e28. This is far above any room, even in micrometres.
constexpr float kLargestCoordinate = 1e9F;

// Converts raw poses, makes quaternions unit and continuous in sign, and judges whether each pose was
// tracked.
void judge_poses(Frames& frames, const Axes& axes);

// The verdict of judge_poses.
inline bool is_tracked(const Cell& pose) { return pose.lane[kLanes - 1] != 0; }

inline bool is_present(float extra) { return std::abs(extra) < 1e15F; }

// How much tracking was lost, in seconds.
struct Loss {
  double longest = 0;
  double total = 0;  // of the tool or channel that lost most
  double seen = 0;   // the time that was looked at

  // Whether an action of this length can be scored all the same.
  [[nodiscard]] Status judge(double duration) const;
};

// After undo_tracker_faults: bridges losses of tracking, and trims those at either end. On success there are
// two or more frames, at rising times, and every value is finite.
Status bridge_losses(Frames& frames, Loss& loss);

// How long a gap can be bridged in an action of this length.
double longest_bridge(double duration);

}  // namespace surgsdk::motion
