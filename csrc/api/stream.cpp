#include <algorithm>
#include <cfloat>

#include "api/handles.h"
#include "base/float_mode.h"

using namespace surgsdk;

namespace {

constexpr float kDefaultMaxRate = 240;

// What every call on a stream's reading side begins with.
template <class Call>
Status with_request(surgsdk_stream* stream, const surgsdk_score_options* options, Call call) {
  if (stream == nullptr) return SURGSDK_NULL_POINTER;
  const StandardFloatMode mode;
  surgsdk_score_options chosen;
  SURGSDK_TRY(api::read_options(options, chosen));
  if (chosen.passes < SURGSDK_NO_DROPOUT || chosen.passes > nn::kMaxPasses || !(chosen.last_seconds >= 0)) {
    return SURGSDK_BAD_ARGUMENT;
  }
  const int passes = chosen.passes == 0 ? stream->owner->model.scoring.passes : std::max(chosen.passes, 0);
  return call(score::Request{{passes, chosen.seed}, chosen.last_seconds});
}

}  // namespace

surgsdk_status surgsdk_poses_to_openxr(int32_t axes, surgsdk_pose* poses, int32_t count) {
  if (poses == nullptr) return SURGSDK_NULL_POINTER;
  const motion::Axes* found = motion::find_axes(axes);
  if (found == nullptr || count < 0) return SURGSDK_BAD_ARGUMENT;
  const StandardFloatMode mode;
  for (surgsdk_pose& pose : std::span(poses, count)) found->convert(pose);
  return SURGSDK_OK;
}

surgsdk_status surgsdk_stream_create(const surgsdk_model* model, const surgsdk_stream_options* options,
                                     surgsdk_stream** stream) {
  if (stream == nullptr) return SURGSDK_NULL_POINTER;
  *stream = nullptr;
  if (model == nullptr) return SURGSDK_NULL_POINTER;
  const StandardFloatMode mode;
  surgsdk_stream_options chosen;
  SURGSDK_TRY(api::read_options(options, chosen));
  const motion::Axes* axes = motion::find_axes(chosen.axes);
  const double seconds = chosen.max_seconds == 0 ? model->model.scoring.max_seconds : chosen.max_seconds;
  const double frames = seconds * (chosen.max_rate == 0 ? kDefaultMaxRate : chosen.max_rate);
  if (axes == nullptr ||
      !(seconds > 0 && seconds <= motion::kMaxSeconds && frames > 0 && frames <= motion::kMaxFrames)) {
    return SURGSDK_BAD_ARGUMENT;
  }
  if (chosen.axes != SURGSDK_AXES_MODEL && !model->model.inputs.axes_known) return SURGSDK_AXES_UNKNOWN;

  void* memory = std::malloc(sizeof(surgsdk_stream));
  if (memory == nullptr) return SURGSDK_OUT_OF_MEMORY;
  // The caller's max_seconds may have been rounded down to a float, and an action of just that length fits.
  const double longest = seconds * (1 + double{FLT_EPSILON});
  // Room for a frame at each end, and for the one before that shows where last_seconds begins.
  auto* handle =
      new (memory) surgsdk_stream{model, {model->model, *axes, longest, static_cast<int>(frames) + 3}};
  if (!handle->stream.is_ready()) {
    api::destroy(handle);
    return SURGSDK_OUT_OF_MEMORY;
  }
  model->users.fetch_add(1, std::memory_order_relaxed);
  *stream = handle;
  return SURGSDK_OK;
}

void surgsdk_stream_free(surgsdk_stream* stream) {
  if (stream == nullptr) return;
  const surgsdk_model* owner = stream->owner;
  api::destroy(stream);
  api::release(owner);
}

surgsdk_status surgsdk_stream_push(surgsdk_stream* stream, double time, const surgsdk_pose* poses,
                                   int32_t pose_count, const float* extras, int32_t extra_count) {
  if (stream == nullptr || poses == nullptr || (extras == nullptr && extra_count > 0))
    return SURGSDK_NULL_POINTER;
  const motion::Inputs& inputs = stream->owner->model.inputs;
  if (pose_count != inputs.tool_count() || extra_count != inputs.extra_count())
    return SURGSDK_WRONG_FRAME_SHAPE;
  return stream->stream.ring().push(time, poses, extras);
}

surgsdk_status surgsdk_stream_reset(surgsdk_stream* stream) {
  if (stream == nullptr) return SURGSDK_NULL_POINTER;
  stream->stream.ring().reset();
  return SURGSDK_OK;
}

surgsdk_status surgsdk_stream_score(surgsdk_stream* stream, const surgsdk_score_options* options,
                                    surgsdk_result* result) {
  if (result == nullptr) return SURGSDK_NULL_POINTER;
  SURGSDK_TRY(api::check_size(*result));
  return with_request(stream, options,
                      [&](const score::Request& request) { return stream->stream.score(request, *result); });
}

surgsdk_status surgsdk_stream_window_scores(const surgsdk_stream* stream, float* scores, int32_t capacity) {
  if (stream == nullptr || scores == nullptr) return SURGSDK_NULL_POINTER;
  if (capacity < std::ssize(stream->stream.window_scores())) return SURGSDK_OUTPUT_TOO_SMALL;
  std::ranges::copy(stream->stream.window_scores(), scores);
  return SURGSDK_OK;
}

surgsdk_status surgsdk_stream_explain(surgsdk_stream* stream, const surgsdk_score_options* options,
                                      surgsdk_moment* moments, int32_t capacity, int32_t* count) {
  if (moments == nullptr || count == nullptr) return SURGSDK_NULL_POINTER;
  return with_request(stream, options, [&](const score::Request& request) -> Status {
    surgsdk_moment found[SURGSDK_MAX_MOMENTS];
    SURGSDK_TRY(stream->stream.explain(request, found, *count));
    if (capacity < *count) return SURGSDK_OUTPUT_TOO_SMALL;
    std::copy_n(found, *count, moments);
    return SURGSDK_OK;
  });
}

surgsdk_status surgsdk_stream_metrics(surgsdk_stream* stream, const surgsdk_score_options* options,
                                      int32_t tool, float* metrics, int32_t count) {
  if (metrics == nullptr) return SURGSDK_NULL_POINTER;
  return with_request(stream, options, [&](const score::Request& request) -> Status {
    if (tool < 0 || tool >= stream->owner->model.inputs.tool_count() || count < 0 ||
        count > SURGSDK_METRIC_COUNT) {
      return SURGSDK_BAD_ARGUMENT;
    }
    motion::Metrics found;
    SURGSDK_TRY(stream->stream.measure(request, tool, found));
    std::copy_n(found.begin(), count, metrics);
    return SURGSDK_OK;
  });
}

surgsdk_status surgsdk_stream_predict(surgsdk_stream* stream, const surgsdk_score_options* options,
                                      const float* windows, int32_t count, int32_t steps, float* mean,
                                      float* variance) {
  if (windows == nullptr || mean == nullptr || variance == nullptr) return SURGSDK_NULL_POINTER;
  return with_request(stream, options, [&](const score::Request& request) {
    return stream->stream.predict(request.sampling, windows, count, steps, mean, variance);
  });
}

surgsdk_status surgsdk_stream_set_target(surgsdk_stream* stream, int32_t tool, const float* path,
                                         int32_t points, const float* normals, int32_t normal_count) {
  if (stream == nullptr) return SURGSDK_NULL_POINTER;
  motion::Action& action = stream->stream.action();
  const Status cleared = action.set_target(0, {}, {});
  if (points == 0) return cleared;
  if (path == nullptr || normals == nullptr) return SURGSDK_NULL_POINTER;
  if (tool < 0 || tool >= stream->owner->model.inputs.tool_count() || points < 0 ||
      points > SURGSDK_MAX_TARGET_POINTS)
    return SURGSDK_BAD_ARGUMENT;
  if (normal_count != 1 && normal_count != points) return SURGSDK_TARGET_BAD_NORMAL;
  const StandardFloatMode mode;
  const auto vectors = [](const float* values, size_t count) {
    return std::span(reinterpret_cast<const motion::Vec3*>(values), count);
  };
  return action.set_target(tool, vectors(path, points), vectors(normals, normal_count));
}

surgsdk_status surgsdk_stream_next_attempt(surgsdk_stream* stream, surgsdk_attempt* attempt) {
  if (stream == nullptr || attempt == nullptr) return SURGSDK_NULL_POINTER;
  SURGSDK_TRY(api::check_size(*attempt));
  const StandardFloatMode mode;
  return stream->stream.action().next_attempt(*attempt);
}

surgsdk_status surgsdk_stream_target_metrics(surgsdk_stream* stream, const surgsdk_score_options* options,
                                             float* metrics, int32_t count) {
  if (metrics == nullptr) return SURGSDK_NULL_POINTER;
  return with_request(stream, options, [&](const score::Request& request) -> Status {
    if (count < 0 || count > SURGSDK_TARGET_METRIC_COUNT) return SURGSDK_BAD_ARGUMENT;
    motion::TargetMetrics found;
    SURGSDK_TRY(stream->stream.action().measure_target(request.last_seconds, found));
    std::copy_n(found.begin(), count, metrics);
    return SURGSDK_OK;
  });
}
