// When the tool is on the tissue. With a target, that time is the action.
#pragma once

#include "motion/ring.h"
#include "motion/target.h"

namespace surgsdk::motion {

// Narrows the frames to those from touch-down to lift-off, using `frames` to work in. `halfway` gets the
// time at which the tool first crosses the middle of the line, if it does.
Status keep_contact(const Target& target, const Ring& ring, const Axes& axes, Frames& frames,
                    Ring::Range& range, double& halfway);

}  // namespace surgsdk::motion
