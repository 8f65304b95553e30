// Models and streams, through the C API.
#include <pybind11/stl.h>

#include <memory>
#include <mutex>
#include <string_view>

#include "api/handles.h"
#include "recording.h"
#include "score/tally.h"

namespace surgsdk::python {
namespace {

class Model {
 public:
  Model(std::string_view bytes, int max_tier) {
    const surgsdk_model_options options{sizeof options, max_tier};
    surgsdk_model* loaded = nullptr;
    check(surgsdk_model_load(bytes.data(), bytes.size(), &options, &loaded));
    handle.reset(loaded);
    check(surgsdk_model_get_info(loaded, &info));
  }

  [[nodiscard]] py::tuple names(const char* (*name_of)(const surgsdk_model*, int32_t), int count) const {
    py::tuple all(count);
    for (int i = 0; i < count; ++i)
      all[i] = py::bytes(name_of(handle.get(), i)).attr("decode")("utf-8", "replace");
    return all;
  }

  std::unique_ptr<surgsdk_model, decltype(&surgsdk_model_free)> handle{nullptr, surgsdk_model_free};
  surgsdk_model_info info{.size = sizeof info};
};

Array<float> to_array(const float* values, int count) {
  Array<float> array(count);
  std::copy_n(values, count, array.mutable_data());
  return array;
}

// Python callers may share a stream freely, so each of its two sides has a lock.
class Stream {
 public:
  Stream(const Model& model, int axes, float max_seconds, float max_rate) {
    const surgsdk_stream_options options{sizeof options, axes, max_seconds, max_rate};
    surgsdk_stream* created = nullptr;
    check(surgsdk_stream_create(model.handle.get(), &options, &created));
    handle_.reset(created);
  }

  // None stands for no rotation, all valid, and no extras: each array costs more to convert than the push.
  void push(double time, const Array<double>& position, const std::optional<Array<double>>& rotation,
            const std::optional<Array<bool>>& valid, const std::optional<Array<float>>& extras) {
    const py::ssize_t tools = position.size() / 3;
    const py::ssize_t extra_count = extras ? extras->size() : 0;
    if (position.size() % 3 != 0 || tools > motion::kMaxTools ||
        (rotation && rotation->size() != 4 * tools) ||
        (valid && valid->size() != 1 && valid->size() != tools) || extra_count > motion::kMaxExtras) {
      check(SURGSDK_WRONG_FRAME_SHAPE);
    }
    surgsdk_pose poses[motion::kMaxTools];
    for (py::ssize_t tool = 0; tool < tools; ++tool) {
      poses[tool] = {{}, {}, !valid || valid->data()[tool % valid->size()] ? 1 : 0};
      std::copy_n(position.data() + 3 * tool, 3, poses[tool].position);
      if (rotation) std::copy_n(rotation->data() + 4 * tool, 4, poses[tool].rotation);
    }
    check(with_lock(feeding_, [&] {
      return surgsdk_stream_push(handle_.get(), time, poses, static_cast<int>(tools),
                                 extras ? extras->data() : nullptr, static_cast<int>(extra_count));
    }));
  }

  void extend(const Recording& recording) {
    check(without_gil([&] { return with_lock(feeding_, [&] { return feed(recording); }); }));
  }

  void reset() {
    check(with_lock(feeding_, [&] { return surgsdk_stream_reset(handle_.get()); }));
  }

  // With a recording, that is scored in place of the stream's frames, and the GIL is released only once.
  py::tuple score(int passes, uint64_t seed, double last_seconds, const Recording* recording) {
    const surgsdk_score_options options{sizeof options, passes, seed, last_seconds};
    surgsdk_result result{.size = sizeof result};
    std::vector<float> windows;
    check(read(recording, [&] {
      SURGSDK_TRY(surgsdk_stream_score(handle_.get(), &options, &result));
      windows.resize(result.windows);
      return surgsdk_stream_window_scores(handle_.get(), windows.data(), result.windows);
    }));
    return py::make_tuple(result.score, py::make_tuple(result.low, result.high),
                          to_array(result.probabilities, result.classes),
                          to_array(result.variance, result.classes), result.entropy, result.uncertainty,
                          to_array(windows.data(), result.windows), result.calibrated != 0);
  }

  py::list explain(int passes, uint64_t seed, double last_seconds, const Recording* recording) {
    const surgsdk_score_options options{sizeof options, passes, seed, last_seconds};
    surgsdk_moment moments[SURGSDK_MAX_MOMENTS];
    int32_t count = 0;
    check(read(recording, [&] {
      return surgsdk_stream_explain(handle_.get(), &options, moments, SURGSDK_MAX_MOMENTS, &count);
    }));
    py::list all;
    for (const auto& [start, end, contribution] : std::span(moments, count))
      all.append(py::make_tuple(start, end, contribution));
    return all;
  }

  void set_target(const std::optional<TargetArrays>& target) {
    check(read(nullptr, [&] { return aim(target); }));
  }

  py::tuple next_attempt() {
    surgsdk_attempt attempt{.size = sizeof attempt};
    check(read(nullptr, [&] { return surgsdk_stream_next_attempt(handle_.get(), &attempt); }));
    return py::make_tuple(attempt.state, attempt.start, attempt.end);
  }

  motion::TargetMetrics target_metrics() {
    motion::TargetMetrics found;
    check(read(nullptr, [&] {
      return surgsdk_stream_target_metrics(handle_.get(), nullptr, found.data(), SURGSDK_TARGET_METRIC_COUNT);
    }));
    return found;
  }

 private:
  template <class Call>
  static Status with_lock(std::mutex& mutex, Call call) {
    const std::lock_guard lock(mutex);
    return call();
  }

  template <class Call>
  Status read(const Recording* recording, Call call) {
    return without_gil([&] {
      const std::lock_guard lock(reading_);
      if (recording != nullptr) {
        const std::lock_guard feeding(feeding_);
        SURGSDK_TRY(surgsdk_stream_reset(handle_.get()));
        SURGSDK_TRY(aim(recording->target));
        SURGSDK_TRY(feed(*recording));
      }
      return call();
    });
  }

  Status aim(const std::optional<TargetArrays>& target) {
    return target ? target->give_to(handle_.get())
                  : surgsdk_stream_set_target(handle_.get(), 0, nullptr, 0, nullptr, 0);
  }

  Status feed(const Recording& recording) {
    return recording.feed([&](auto... frame) { return surgsdk_stream_push(handle_.get(), frame...); });
  }

  std::unique_ptr<surgsdk_stream, decltype(&surgsdk_stream_free)> handle_{nullptr, surgsdk_stream_free};
  std::mutex feeding_;
  std::mutex reading_;
};

// The score, spread and uncertainty of a recording whose windows got these from the bare network.
py::tuple summarise(const Array<float>& mean, const Array<float>& variance) {
  const bool fits = mean.ndim() == 2 && mean.shape(0) > 0 && mean.shape(1) >= 2 &&
                    mean.shape(1) <= SURGSDK_MAX_CLASSES && variance.ndim() == 2 &&
                    std::equal(mean.shape(), mean.shape() + 2, variance.shape());
  if (!fits) check(SURGSDK_BAD_ARGUMENT);
  score::Tally tally(static_cast<int>(mean.shape(1)));
  for (py::ssize_t window = 0; window < mean.shape(0); ++window)
    tally.add(mean.data(window), variance.data(window));
  return py::make_tuple(tally.score(), tally.spread(), tally.result({.passes = 1}, 1, 0).uncertainty);
}

// By their numbers. The first, which stands for the best, has none.
py::tuple tier_names() {
  const char* names[SURGSDK_TIER_NEON_DOTPROD + 1] = {};
  names[SURGSDK_TIER_SCALAR] = "scalar";
  names[SURGSDK_TIER_AVX2] = "avx2";
  names[SURGSDK_TIER_AVX_VNNI] = "avx-vnni";
  names[SURGSDK_TIER_AVX512_VNNI] = "avx512-vnni";
  names[SURGSDK_TIER_NEON] = "neon";
  names[SURGSDK_TIER_NEON_DOTPROD] = "neon-dotprod";
  return {py::cast(std::to_array(names))};
}

}  // namespace

void bind_scoring(py::module_& module) {
  module.attr("TIERS") = tier_names();
  module.def("summarise", summarise);
  py::class_<Recording>(module, "Recording")
      .def(py::init<py::handle, py::sequence, py::sequence, std::optional<TargetArrays>>());

  py::class_<Model>(module, "Model")
      .def(py::init<std::string_view, int>())
      .def("tools", [](const Model& model) { return model.names(surgsdk_model_tool_name, model.info.tools); })
      .def("extras",
           [](const Model& model) { return model.names(surgsdk_model_extra_name, model.info.extras); })
      .def("rotations",
           [](const Model& model) {
             std::vector<bool> rotations;
             for (const motion::Tool& tool : model.handle->model.inputs.tools)
               rotations.push_back(tool.has_rotation);
             return rotations;
           })
      .def("needs_target",
           [](const Model& model) { return surgsdk_model_needs_target(model.handle.get()) != 0; })
      .def("axes_known", [](const Model& model) { return model.info.axes_known != 0; })
      .def(
          "network", [](const Model& model) { return &model.handle->model.network; },
          py::return_value_policy::reference_internal)
      .def("rating",
           [](const Model& model, float score) { return surgsdk_model_rating(model.handle.get(), score); })
      .def("pool", [](const Model& model,
                      const std::vector<Attempt>& attempts) { return pool(model.handle.get(), attempts); })
      .def("tier", [](const Model& model) { return model.info.tier; })
      .def("self_test", [](const Model& model) { check(surgsdk_model_self_test(model.handle.get())); });

  py::class_<Stream>(module, "Stream")
      .def(py::init<const Model&, int, float, float>())
      .def("push", &Stream::push)
      .def("extend", &Stream::extend)
      .def("reset", &Stream::reset)
      .def("set_target", &Stream::set_target)
      .def("next_attempt", &Stream::next_attempt)
      .def("target_metrics", &Stream::target_metrics)
      .def("score", &Stream::score)
      .def("explain", &Stream::explain);
}

}  // namespace surgsdk::python
