// A Trajectory's arrays, handed to the runtime a frame at a time, just as an engine would.
#pragma once

#include <optional>
#include <vector>

#include "bindings.h"
#include "motion/inputs.h"
#include "target.h"

namespace surgsdk::python {

class Recording {
 public:
  // `tools` and `extras` pick, by index and by name, what the model takes.
  Recording(const py::handle& trajectory, const py::sequence& tools, const py::sequence& extras,
            std::optional<TargetArrays> target);

  [[nodiscard]] int frames() const { return static_cast<int>(time_.size()); }
  // What a stream needs to hold it, whatever its times are.
  [[nodiscard]] double seconds() const {
    const double duration = frames() > 0 ? time_.data()[frames() - 1] - time_.data()[0] : 0;
    return duration > 0 && duration <= motion::kMaxSeconds ? duration + 1 : 1;
  }

  // Calls push(time, poses, tool count, extras, extra count) for each frame. Needs no GIL.
  template <class Push>
  Status feed(Push push) const {
    // Poses are made a block ahead: reading one back straight after writing it would stall the core.
    surgsdk_pose poses[kBlock * motion::kMaxTools];
    float extras[motion::kMaxExtras];
    const double* time = time_.data();
    const auto tools = static_cast<int>(tools_.size());
    const auto extra_count = static_cast<int>(extras_.size());
    for (int frame = 0, count = frames(); frame < count; ++frame) {
      if (frame % kBlock == 0) write_poses(frame, std::min(kBlock, count - frame), poses);
      for (int i = 0; i < extra_count; ++i) extras[i] = static_cast<float>(extras_[i].data()[frame]);
      SURGSDK_TRY(push(time[frame], poses + frame % kBlock * tools, tools, extras, extra_count));
    }
    return SURGSDK_OK;
  }

  const std::optional<TargetArrays> target;

 private:
  static constexpr int kBlock = 32;

  void write_poses(int first, int count, surgsdk_pose* poses) const;

  Array<double> time_;
  Array<double> position_;
  std::optional<Array<double>> rotation_;
  Array<bool> valid_;
  std::vector<size_t> tools_;
  std::vector<Array<double>> extras_;
};

}  // namespace surgsdk::python
