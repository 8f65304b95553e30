// From one person's attempts to their level, and from that to a decision.
#pragma once

#include <span>

#include "model/model.h"

namespace surgsdk::score {

// There is at least one attempt.
surgsdk_level pool(const model::Model& model, std::span<const surgsdk_result> attempts);

surgsdk_decision decide(const surgsdk_level& level, float pass_mark);

}  // namespace surgsdk::score
