// A coarse description of an action, by which it is compared with those that a model was trained on.
#pragma once

#include <array>

#include "motion/frames.h"

namespace surgsdk::motion {

struct Outline {
  float duration;
  float mean_interval;  // between frames
  float longest_pause;  // between frames, with a tool on the move
  float size;           // the largest of the tools' root-mean-square distances from their centres
  float rounding;       // the coarsest step to which a tool's positions came rounded
  std::span<float> traits;
};

struct Pauses {
  float longest = 0;
  float longest_moving = 0;  // some loggers write nothing while the tools rest, and then nothing is missed
};

Pauses pauses(const Frames& frames);

// In the views of the networks. In the other, the traits are the measures.
inline constexpr std::array kSharedTraits{"duration", "size", "speed", "noise"};
inline constexpr std::array kToolTraits{"reach",
                                        "breadth",
                                        "depth",
                                        "winding",
                                        "roughness",
                                        "turning",
                                        "distance from the first tool",
                                        "motion against the first tool"};

int trait_count(const Inputs& inputs);

// Writes traits that tell one task from another, and that neither place nor heading changes: each tool's
// size, shape and pace, and each extra channel's level. Returns the motion's size.
float write_traits(const Track& standard, std::span<float> traits);

}  // namespace surgsdk::motion
