#include "score/pool.h"

#include <cmath>

#include "api/handles.h"
#include "base/float_mode.h"

using namespace surgsdk;

namespace {

// False for NaN too.
template <class Scored>
bool is_on_scale(const Scored& scored) {
  return 0 <= scored.low && scored.low <= scored.score && scored.score <= scored.high && scored.high <= 10;
}

}  // namespace

float surgsdk_model_rating(const surgsdk_model* model, float score) {
  if (model == nullptr || model->model.scale.worst == model->model.scale.best) return NAN;
  const StandardFloatMode mode;
  const double worst = model->model.scale.worst;
  return static_cast<float>(worst + (model->model.scale.best - worst) * score / 10);
}

surgsdk_status surgsdk_model_pool(const surgsdk_model* model, const surgsdk_result* results, int32_t count,
                                  surgsdk_level* level) {
  if (model == nullptr || results == nullptr || level == nullptr) return SURGSDK_NULL_POINTER;
  SURGSDK_TRY(api::check_size(*level));
  if (count < 1) return SURGSDK_BAD_ARGUMENT;
  const StandardFloatMode mode;
  const std::span attempts(results, count);
  for (const surgsdk_result& attempt : attempts) {
    SURGSDK_TRY(api::check_size(attempt));
    if (!is_on_scale(attempt)) return SURGSDK_BAD_ARGUMENT;
  }
  *level = score::pool(model->model, attempts);
  return SURGSDK_OK;
}

surgsdk_status surgsdk_level_decide(const surgsdk_level* level, float pass_mark, surgsdk_decision* decision) {
  if (level == nullptr || decision == nullptr) return SURGSDK_NULL_POINTER;
  SURGSDK_TRY(api::check_size(*level));
  const StandardFloatMode mode;
  const bool is_a_mark = pass_mark >= 0 && pass_mark <= 10;
  if (!is_a_mark || !is_on_scale(*level) || level->attempts < 1) return SURGSDK_BAD_ARGUMENT;
  *decision = score::decide(*level, pass_mark);
  return SURGSDK_OK;
}
