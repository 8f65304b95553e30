#include "recording.h"

#include <algorithm>

namespace surgsdk::python {
namespace {

constexpr double kNoRotation[4] = {};

bool has_shape(const py::array& array, std::initializer_list<py::ssize_t> shape) {
  return std::ranges::equal(std::span(array.shape(), array.ndim()), shape);
}

}  // namespace

Recording::Recording(const py::handle& trajectory, const py::sequence& tools, const py::sequence& extras,
                     std::optional<TargetArrays> target)
    : target(std::move(target)),
      time_(trajectory.attr("time")),
      position_(trajectory.attr("position")),
      valid_(trajectory.attr("valid")) {
  if (const py::object rotation = trajectory.attr("rotation"); !rotation.is_none())
    rotation_.emplace(rotation);
  for (const auto tool : tools) tools_.push_back(tool.cast<size_t>());
  for (const auto name : extras) extras_.emplace_back(trajectory.attr("extras")[name]);

  // A Trajectory checks its shapes when it is made, but its attributes can be replaced.
  const py::ssize_t count = time_.size();
  const py::ssize_t given = valid_.ndim() == 2 ? valid_.shape(1) : -1;
  const bool fits =
      has_shape(valid_, {count, given}) && has_shape(position_, {count, given, 3}) &&
      (!rotation_ || has_shape(*rotation_, {count, given, 4})) && tools_.size() <= motion::kMaxTools &&
      extras_.size() <= motion::kMaxExtras &&
      std::ranges::all_of(tools_, [&](size_t tool) { return tool < static_cast<size_t>(given); }) &&
      std::ranges::all_of(extras_, [&](const auto& extra) { return extra.size() == count; });
  if (!fits) check(SURGSDK_WRONG_FRAME_SHAPE);
  if (count > motion::kMaxFrames) check(SURGSDK_ACTION_TOO_LONG);
}

void Recording::write_poses(int first, int count, surgsdk_pose* poses) const {
  const auto given = static_cast<size_t>(valid_.shape(1));
  const double* position = position_.data();
  const double* rotation = rotation_ ? rotation_->data() : nullptr;
  const bool* valid = valid_.data();
  for (size_t tool = 0, tools = tools_.size(); tool < tools; ++tool) {
    size_t at = first * given + tools_[tool];
    for (int frame = 0; frame < count; ++frame, at += given) {
      surgsdk_pose& pose = poses[frame * tools + tool];
      std::copy_n(position + 3 * at, 3, pose.position);
      std::copy_n(rotation != nullptr ? rotation + 4 * at : kNoRotation, 4, pose.rotation);
      pose.valid = valid[at] ? 1 : 0;
    }
  }
}

}  // namespace surgsdk::python
