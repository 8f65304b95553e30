// Pooling and deciding, through the C API.
#include <pybind11/stl.h>

#include "bindings.h"

namespace surgsdk::python {

py::tuple pool(const surgsdk_model* model, const std::vector<Attempt>& attempts) {
  std::vector<surgsdk_result> results;
  results.reserve(attempts.size());
  for (const auto& [score, low, high, calibrated] : attempts)
    results.push_back({sizeof(surgsdk_result), score, low, high, 0, 0, calibrated ? 1 : 0});
  surgsdk_level level{.size = sizeof level};
  check(surgsdk_model_pool(model, results.data(), static_cast<int32_t>(results.size()), &level));
  return py::make_tuple(level.score, py::make_tuple(level.low, level.high), level.lasting, level.fading,
                        level.attempts, level.calibrated != 0);
}

void bind_pooling(py::module_& module) {
  module.def("decide",
             [](float score, float low, float high, float lasting, float fading, int attempts, float mark) {
               const surgsdk_level level{sizeof level, score, low, high, lasting, fading, attempts};
               surgsdk_decision decision{};
               check(surgsdk_level_decide(&level, mark, &decision));
               return py::make_tuple(decision.outcome, decision.more_attempts);
             });
}

}  // namespace surgsdk::python
