#include "motion/outline.h"

#include <algorithm>

#include "motion/measure_list.h"
#include "motion/shape.h"
#include "motion/tracker.h"

namespace surgsdk::motion {
namespace {

// Steps are averaged this many at a time, which takes out most tremor and noise.
constexpr int kBlock = 4;

Cell block_mean(std::span<const Cell> cells, int block) {
  const Cell* first = &cells[block * kBlock];
  return ((first[0] + first[1]) + (first[2] + first[3])) * (1.0F / kBlock);
}

// Sums over one tool's path, in doubles since a long one has many small terms.
struct Sums {
  Scatter scatter;
  double path = 0, fine_path = 0, bends = 0, turning = 0;
  double apart = 0, apart_squared = 0;  // from the first tool
};

Sums sum_over(const Track& track, int tool) {
  const auto poses = track.column(tool);
  const auto first_tool = track.column(0);
  const bool has_rotation = track.inputs.tools[tool].has_rotation;
  Sums sums;
  Cell previous = block_mean(poses, 0);
  const Vec3 start = previous.position();
  Vec3 previous_step = block_mean(poses, 1).position() - start;
  for (int block = 1; block < track.count / kBlock; ++block) {
    const Cell pose = block_mean(poses, block);
    sums.scatter.add(pose.position() - start, 1);

    const Vec3 step = pose.position() - previous.position();
    sums.path += length(step);
    sums.fine_path +=
        kBlock * length(poses[block * kBlock].position() - poses[block * kBlock - 1].position());
    sums.bends += length(step - previous_step);
    if (has_rotation) sums.turning += angle_between(pose.rotation(), previous.rotation());
    if (tool > 0) {
      const double apart = length(pose.position() - block_mean(first_tool, block).position());
      sums.apart += apart;
      sums.apart_squared += apart * apart;
    }
    previous = pose;
    previous_step = step;
  }
  return sums;
}

}  // namespace

Pauses pauses(const Frames& frames) {
  Pauses found;
  const auto seconds = [&](int row) { return static_cast<float>(frames.time[row] - frames.time[row - 1]); };
  for (int row = 1; row < frames.count; ++row) found.longest = std::max(found.longest, seconds(row));
  for (int tool = 0; tool < frames.inputs.tool_count(); ++tool) {
    const auto poses = frames.column(tool);
    for (int row = 1; row < frames.count; ++row) {
      if (length(poses[row].position() - poses[row - 1].position()) >= kLeastJump)
        found.longest_moving = std::max(found.longest_moving, seconds(row));
    }
  }
  return found;
}

int trait_count(const Inputs& inputs) {
  if (inputs.view == View::kMeasures) return measure_count(inputs);
  return static_cast<int>(kSharedTraits.size() + kToolTraits.size() * inputs.tools.size() +
                          inputs.extras.size());
}

float write_traits(const Track& standard, std::span<float> traits) {
  const double duration = standard.duration();
  const int blocks = standard.count / kBlock;
  auto out = traits.begin() + kSharedTraits.size();
  double size = 0, path = 0, fine_path = 0;
  for (int tool = 0; tool < standard.inputs.tool_count(); ++tool) {
    const Sums sums = sum_over(standard, tool);
    const Shape shape = sums.scatter.shape(blocks);
    const double apart = sums.apart / (blocks - 1);
    size = std::max(size, shape.radius);
    path += sums.path;
    fine_path += sums.fine_path;
    const float tool_traits[kToolTraits.size()] = {
        log_above(shape.radius, 0.001),
        log_above(shape.breadth, 0.1),
        log_above(shape.depth, 0.003),
        log_above(sums.path / (shape.radius + 0.001), 1),
        log_above(sums.bends / (sums.path + 0.002 * duration) / (kBlock * standard.interval), 2),
        log_above(sums.turning, 0.02),
        log_above(apart, 0.01),
        log_above(std::sqrt(std::max(sums.apart_squared / (blocks - 1) - apart * apart, 0.0)), 0.01),
    };
    out = std::ranges::copy(tool_traits, out).out;
  }
  for (int i = 0; i < standard.inputs.extra_count(); ++i) {
    double sum = 0;
    for (int row = 0; row < standard.count; ++row) sum += standard.extra(i, row);
    *out++ = std::asinh(static_cast<float>(sum / standard.count));
  }
  const float shared_traits[kSharedTraits.size()] = {
      log_above(duration, 0.1),
      log_above(size, 0.001),
      log_above(path / duration, 0.002),
      2 * log_above(fine_path / (path + 0.001), 0.1),  // noise is longer the closer it is looked at
  };
  std::ranges::copy(shared_traits, traits.begin());
  return static_cast<float>(size);
}

}  // namespace surgsdk::motion
