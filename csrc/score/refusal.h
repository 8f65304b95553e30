// Whether a model can fairly score an action.
#pragma once

#include "model/model.h"
#include "motion/outline.h"

namespace surgsdk::score {

// `prepared` is what Action::prepare gave for this outline. A failure there may have a cause that says more.
Status judge(const model::Guards& guards, Status prepared, const motion::Outline& outline);

// How far the traits lie beyond those that the interval was measured on. Up to 1 is as far as new people do.
// Any that are left off the end count as usual.
float novelty(const model::Experience& experience, std::span<const float> traits);

}  // namespace surgsdk::score
