#include <iterator>

#include "surgsdk.h"

namespace {

constexpr const char* kNames[] = {"time",       "path_length", "angular_path", "mean_speed",
                                  "peak_speed", "idle_time",   "movements",    "straightness",
                                  "sparc",      "log_jerk",    "coordination"};
static_assert(std::size(kNames) == SURGSDK_METRIC_COUNT);
constexpr const char* kTargetNames[] = {"distance", "max_distance", "depth",     "max_depth",
                                        "coverage", "overshoot",    "direction", "blade_angle",
                                        "lean",     "contact_time"};
static_assert(std::size(kTargetNames) == SURGSDK_TARGET_METRIC_COUNT);

}  // namespace

const char* surgsdk_target_metric_name(int32_t metric) {
  return metric >= 0 && metric < SURGSDK_TARGET_METRIC_COUNT ? kTargetNames[metric] : nullptr;
}

const char* surgsdk_metric_name(int32_t metric) {
  return metric >= 0 && metric < SURGSDK_METRIC_COUNT ? kNames[metric] : nullptr;
}
