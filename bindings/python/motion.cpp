// The runtime's preprocessing without a model, for training and for metrics.
#include <pybind11/stl.h>

#include <string_view>
#include <utility>

#include "model/model.h"
#include "motion/action.h"
#include "motion/rounding.h"
#include "recording.h"

namespace surgsdk::python {
namespace {

void check_memory(const Arena& arena) { check(arena.failed() ? SURGSDK_OUT_OF_MEMORY : SURGSDK_OK); }

motion::Inputs parse_inputs(std::string_view section, Arena& arena) {
  motion::Inputs inputs{};
  check(model::read_inputs(std::as_bytes(std::span(section)), arena, inputs));
  return inputs;
}

Array<float> to_array(std::span<const float> values) {
  return Array<float>(std::ssize(values), values.data());
}

// A recording in the runtime's hands. One that cannot be cleaned can still say which of its poses were
// tracked.
class Motion {
 public:
  Motion(std::string_view inputs, const Recording& recording)
      : inputs_(parse_inputs(inputs, arena_)),
        action_(inputs_, *motion::find_axes(SURGSDK_AXES_MODEL), recording.seconds(), recording.frames(),
                arena_) {
    check_memory(arena_);
    if (const auto& target = recording.target) {
      if (target->tool < 0 || target->tool >= inputs_.tool_count()) check(SURGSDK_BAD_ARGUMENT);
      check(action_.set_target(target->tool, vectors_of(target->path), vectors_of(target->normals)));
    }
    check(recording.feed(
        [&](double time, const surgsdk_pose* poses, int tools, const float* extras, int count) {
          const bool fits = tools == inputs_.tool_count() && count == inputs_.extra_count();
          return fits ? action_.ring.push(time, poses, extras) : SURGSDK_WRONG_FRAME_SHAPE;
        }));
  }

  Array<bool> tracked() {
    check(action_.judge(0));
    stage_ = Stage::kOther;
    const motion::Frames& frames = action_.frames();
    Array<bool> all({frames.count, inputs_.tool_count()});
    bool* tracked = all.mutable_data();
    for (int row = 0; row < frames.count; ++row) {
      for (int tool = 0; tool < inputs_.tool_count(); ++tool)
        *tracked++ = is_tracked(frames.column(tool)[row]);
    }
    return all;
  }

  py::tuple outline() {
    reach(Stage::kPrepared);
    const motion::Outline& found = action_.outline();
    return py::make_tuple(found.duration, found.mean_interval, found.longest_pause, found.size,
                          found.rounding, to_array(found.traits));
  }

  // When the action starts and ends, between its waits.
  py::tuple span() {
    reach(Stage::kPrepared);
    return py::make_tuple(action_.start_time(), action_.end_time());
  }

  Array<float> measures_by_hand() { return to_array(measured().measures().by_hand()); }
  Array<float> plain_measures() { return to_array(measured().measures().plain()); }

  py::tuple hands() {
    const auto mirror = measured().measures().mirror();
    Array<int64_t> all(std::ssize(mirror));
    std::ranges::copy(mirror, all.mutable_data());
    return py::make_tuple(all, action_.measures().lead());
  }

  // Its first time, its steps in a second, steps x tools x 5 as below, and steps x extra channels.
  py::tuple course() {
    const motion::Course& course = measured().course();
    const int count = course.track.count;
    Array<float> steps({count, inputs_.tool_count(), 5}), extras({count, inputs_.extra_count()});
    float *next_step = steps.mutable_data(), *next_extra = extras.mutable_data();
    for (int i = 0; i < count; ++i) {
      for (int tool = 0; tool < inputs_.tool_count(); ++tool) {
        const motion::Steps& own = course.steps(tool);
        for (const float* series : {own.quick_speed, own.tremor, own.speed[0], own.bend[0], own.spin[0]})
          *next_step++ = series[i];
      }
      for (int extra = 0; extra < inputs_.extra_count(); ++extra)
        *next_extra++ = course.track.extra(extra, i);
    }
    return py::make_tuple(course.start_time, motion::kCourseRate, steps, extras);
  }

  Array<float> windows(uint64_t seed) {
    reach(Stage::kPrepared);
    motion::Windows& windows = action_.cut(seed);
    Array<float> all({windows.count(), windows.steps(), windows.channels});
    for (int i = 0; i < windows.count(); ++i) std::ranges::copy(windows.make(i), all.mutable_data(i));
    return all;
  }

  std::vector<motion::Metrics> metrics() {
    reach(Stage::kSmooth);
    std::vector<motion::Metrics> all(inputs_.tool_count());
    for (int tool = 0; tool < inputs_.tool_count(); ++tool) all[tool] = action_.metrics(tool);
    return all;
  }

  motion::TargetMetrics target_metrics() {
    stage_ = Stage::kOther;
    motion::TargetMetrics found{};
    check(action_.measure_target(0, found));
    return found;
  }

  // For each step, the time and the tool's place: along the line, above the surface, and to the line's right.
  Array<double> unrolled(int tool) {
    if (tool < 0 || tool >= inputs_.tool_count()) check(SURGSDK_BAD_ARGUMENT);
    target_metrics();
    const motion::Track& track = action_.track();
    Array<double> rows({track.count, 4});
    for (int row = 0; row < track.count; ++row) {
      const auto [x, y, z] = track.column(tool)[row].position() + track.origin;
      const double values[] = {action_.frames().time[0] + double{track.interval} * row, x, y, z};
      std::ranges::copy(values, rows.mutable_data(row));
    }
    return rows;
  }

  // The start and end of each, including one that is still under way when the frames stop.
  std::vector<std::pair<double, double>> attempts() {
    stage_ = Stage::kOther;
    std::vector<std::pair<double, double>> all;
    surgsdk_attempt attempt{};
    do {
      check(action_.next_attempt(attempt));
      if (attempt.state >= SURGSDK_ATTEMPT_STATE_UNDER_WAY) all.emplace_back(attempt.start, attempt.end);
    } while (attempt.state == SURGSDK_ATTEMPT_STATE_ENDED);
    return all;
  }

  // Its first and last times, and steps x tools x 7 of position and rotation.
  py::tuple smoothed() {
    reach(Stage::kSmooth);
    const motion::Track& track = action_.track();
    Array<float> poses({track.count, inputs_.tool_count(), 7});
    for (int tool = 0; tool < inputs_.tool_count(); ++tool) {
      for (int row = 0; row < track.count; ++row) {
        const motion::Cell pose = track.column(tool)[row] + motion::Cell::pose(track.origin, {}, 0);
        std::copy_n(pose.lane, 7, poses.mutable_data(row, tool));
      }
    }
    const motion::Frames& frames = action_.frames();
    return py::make_tuple(frames.time[0], frames.time[frames.count - 1], poses);
  }

 private:
  enum class Stage { kOther, kSmooth, kPrepared };

  void reach(Stage stage) {
    if (std::exchange(stage_, Stage::kOther) != stage)
      check(stage == Stage::kSmooth ? action_.smooth(0) : action_.prepare(0));
    stage_ = stage;
  }

  const motion::Action& measured() {
    if (inputs_.view != motion::View::kMeasures) check(SURGSDK_BAD_ARGUMENT);
    reach(Stage::kPrepared);
    return action_;
  }

  Arena arena_;
  motion::Inputs inputs_;
  motion::Action action_;
  Stage stage_ = Stage::kOther;
};

// The name, role, scale, tool, other tool and extra channel of each trait. Those that it is not of are -1.
py::list traits(std::string_view section) {
  Arena arena;
  const motion::Inputs inputs = parse_inputs(section, arena);
  py::list all;
  const auto add = [&](const motion::Label& label) {
    all.append(py::make_tuple(label.kind.name, static_cast<int>(label.kind.role), label.kind.scale,
                              label.tool, label.other_tool, label.extra));
  };
  if (inputs.view == motion::View::kMeasures) {
    for (int i = 0; i < motion::measure_count(inputs); ++i) add(motion::label_of(inputs, i));
    return all;
  }
  for (const char* name : motion::kSharedTraits) add({{name, motion::Role::kContext}});
  for (int tool = 0; tool < inputs.tool_count(); ++tool) {
    for (const char* name : motion::kToolTraits) add({{name, motion::Role::kContext}, tool});
  }
  for (int i = 0; i < inputs.extra_count(); ++i) add({.kind = {"level", motion::Role::kContext}, .extra = i});
  return all;
}

float rounding_step(const py::array_t<double>& position) {
  const auto rows = position.unchecked<2>();
  if (rows.shape(1) != 3) check(SURGSDK_BAD_ARGUMENT);
  return motion::rounding_step(static_cast<int>(rows.shape(0)), [&](int row, int axis) {
    return std::abs(rows(row, axis)) < motion::kLargestCoordinate ? static_cast<float>(rows(row, axis)) : NAN;
  });
}

void to_openxr(int axes, py::array_t<double, py::array::c_style> position,
               std::optional<py::array_t<double, py::array::c_style>> rotation) {
  const motion::Axes* found = motion::find_axes(axes);
  const py::ssize_t count = position.size() / 3;
  if (found == nullptr || (rotation && rotation->size() != 4 * count)) return check(SURGSDK_BAD_ARGUMENT);
  for (py::ssize_t i = 0; i < count; ++i) {
    found->convert(position.mutable_data() + 3 * i, rotation ? rotation->mutable_data() + 4 * i : nullptr);
  }
}

}  // namespace

void bind_motion(py::module_& module) {
  module.attr("CHANNEL_LIMIT") = motion::kChannelLimit;
  module.attr("MAX_SECONDS") = motion::kMaxSeconds;
  module.attr("MAX_FRAMES") = motion::kMaxFrames;
  module.attr("MAX_TOOLS") = motion::kMaxTools;
  module.attr("MAX_EXTRAS") = motion::kMaxExtras;
  module.attr("ROUNDING_STEPS") = motion::kRoundingSteps;
  module.def("rounding_step", rounding_step);
  module.def("traits", traits);
  module.def("to_openxr", to_openxr, py::arg("axes"), py::arg("position").noconvert(),
             py::arg("rotation").noconvert());
  py::class_<Motion>(module, "Motion")
      .def(py::init<std::string_view, const Recording&>())
      .def("tracked", &Motion::tracked)
      .def("outline", &Motion::outline)
      .def("span", &Motion::span)
      .def("measures_by_hand", &Motion::measures_by_hand)
      .def("plain_measures", &Motion::plain_measures)
      .def("hands", &Motion::hands)
      .def("course", &Motion::course)
      .def("windows", &Motion::windows)
      .def("metrics", &Motion::metrics)
      .def("target_metrics", &Motion::target_metrics)
      .def("unrolled", &Motion::unrolled)
      .def("attempts", &Motion::attempts)
      .def("smoothed", &Motion::smoothed);
}

}  // namespace surgsdk::python
