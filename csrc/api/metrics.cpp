#include <iterator>

#include "surgsdk.h"

namespace {

constexpr const char* kNames[] = {"time",       "path_length", "angular_path", "mean_speed",
                                  "peak_speed", "idle_time",   "movements",    "straightness",
                                  "sparc",      "log_jerk",    "coordination"};
static_assert(std::size(kNames) == SURGSDK_METRIC_COUNT);

}  // namespace

const char* surgsdk_metric_name(int32_t metric) {
  return metric >= 0 && metric < SURGSDK_METRIC_COUNT ? kNames[metric] : nullptr;
}
