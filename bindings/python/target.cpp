#include "target.h"

#include <vector>

namespace surgsdk::python {
namespace {

void check_target(const TargetArrays& given) {
  Arena arena;
  motion::Target target(arena);
  check(arena.failed() ? SURGSDK_OUT_OF_MEMORY : SURGSDK_OK);
  check(target.set(0, vectors_of(given.path), vectors_of(given.normals),
                   *motion::find_axes(SURGSDK_AXES_MODEL)));
}

// How far each position is from the path through these corners, and at what share of its length.
py::tuple nearest(const Array<float>& corners, int points, const Array<float>& positions) {
  if (vectors_of(corners).size() < 2 || points < 2) check(SURGSDK_BAD_ARGUMENT);
  std::vector<motion::Vec3> room(points);
  motion::Polyline line(room);
  line.follow(vectors_of(corners), [](auto...) {});
  const auto queries = vectors_of(positions);
  Array<double> distances(std::ssize(queries)), shares(std::ssize(queries));
  motion::Polyline::Nearest found{};
  for (py::ssize_t i = 0; i < std::ssize(queries); ++i) {
    found = line.nearest(queries[i], found.index >= 0 ? static_cast<int>(found.index) : 0);
    distances.mutable_at(i) = found.distance;
    shares.mutable_at(i) = double{found.index} / line.segments();
  }
  return py::make_tuple(distances, shares);
}

}  // namespace

std::span<const motion::Vec3> vectors_of(const Array<float>& array) {
  return {reinterpret_cast<const motion::Vec3*>(array.data()), static_cast<size_t>(array.size() / 3)};
}

Status TargetArrays::give_to(surgsdk_stream* stream) const {
  return surgsdk_stream_set_target(stream, tool, path.data(), static_cast<int>(path.size() / 3),
                                   normals.data(), static_cast<int>(normals.size() / 3));
}

void bind_target(py::module_& module) {
  module.attr("MAX_TARGET_POINTS") = SURGSDK_MAX_TARGET_POINTS;
  module.def("nearest", nearest);
  py::class_<TargetArrays>(module, "Target")
      .def(py::init<int, Array<float>, Array<float>>())
      .def("check", check_target);
}

}  // namespace surgsdk::python
