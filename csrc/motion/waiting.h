// Waiting before and after the motion, which is no part of it.
#pragma once

#include "motion/frames.h"

namespace surgsdk::motion {

// A tool that only turns, as in driving a needle, moves as much as a point this many metres from its axis.
constexpr float kLever = 0.05F;

// Of that point, from the difference between two rotations.
inline float squared_sweep(Quaternion turn) { return 4 * kLever * kLever * dot(turn, turn); }

// Where the action lies between its waits, in steps of a track, and where each column rested.
struct Core {
  float start, end;
  Cell before[kMaxColumns], after[kMaxColumns];
};

// The action starts when, for the last time, a tool or an extra channel leaves its place of rest, and ends
// likewise. A hand that waits is never still, so only distance tells: `resting` is as in Inputs.
void find_core(const Track& track, std::span<const float> resting, Core& core);

// The stroke view takes in the gentlest start and end, so it cuts waits short and does not remove them. This
// cuts those in which the tools stay still. It comes before losses are bridged.
void trim_still_waits(Frames& frames);

// This cuts those in which they sway, given the frames' standard track. It returns whether there was one.
bool trim_swaying_waits(const Track& standard, Frames& frames);

}  // namespace surgsdk::motion
