#include "motion/windows.h"

#include <algorithm>

#include "base/random.h"
#include "motion/measure_list.h"
#include "motion/resample.h"

namespace surgsdk::motion {
namespace {

int track_steps(const Inputs& inputs, double duration) {
  if (inputs.view == View::kStroke || inputs.view == View::kMeasures) return 0;
  return step_count(duration, inputs.rate, inputs.view == View::kRandomWindows ? inputs.steps : 2);
}

float* write(float* out, std::initializer_list<float> values) { return std::ranges::copy(values, out).out; }

float* write_matrix(float* out, Quaternion q) {
  const auto [x, y, z, w] = q;
  out = write(out, {1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)});
  out = write(out, {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)});
  return write(out, {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)});
}

}  // namespace

int channel_count(const Inputs& inputs) {
  if (inputs.view == View::kStroke) return StrokeFamilies(inputs).channels();
  if (inputs.view == View::kMeasures) return measure_count(inputs);
  int count = inputs.extra_count();
  for (const Tool& tool : inputs.tools)
    count += !tool.has_rotation ? 3 : inputs.view == View::kSequence ? 12 : 7;
  return count;
}

Windows::Windows(const Inputs& inputs, double max_seconds, Arena& arena)
    : channels(channel_count(inputs)),
      max_steps(inputs.view == View::kSequence ? track_steps(inputs, max_seconds) : inputs.steps),
      max_count(inputs.view == View::kRandomWindows ? track_steps(inputs, max_seconds) / inputs.steps : 1),
      inputs_(inputs),
      track_(inputs, track_steps(inputs, max_seconds), arena),
      shuffled_(arena.take<int>(inputs.view == View::kRandomWindows ? track_.capacity : 0)),
      window_(arena.take<float>(static_cast<size_t>(max_steps) * channels)) {
  if (inputs.view == View::kStroke) stroke_.emplace(inputs, standard_step_count(max_seconds), arena);
}

void Windows::cut(const Frames& frames, const Track& standard, uint64_t seed) {
  if (stroke_) {
    steps_ = inputs_.steps;
    count_ = 1;
    stroke_->write(standard, window_);
    normalise(window_);
    return;
  }
  resample(frames, track_steps(inputs_, frames.duration()), track_);
  steps_ = inputs_.view == View::kSequence ? track_.count : inputs_.steps;
  count_ = track_.count / steps_;
  if (inputs_.view == View::kRandomWindows) draw_rows(seed);
}

void Windows::take(std::span<const float> measures) {
  steps_ = count_ = 1;
  for (int c = 0; c < channels; ++c)
    window_[c] = inputs_.mean.empty() ? measures[c] : (measures[c] - inputs_.mean[c]) * inputs_.gain[c];
}

// Fisher-Yates from the inside out: one more row changes one place, so a slightly longer recording gets
// nearly the same windows.
void Windows::draw_rows(uint64_t seed) {
  for (int row = 0; row < track_.count; ++row) {
    const size_t place = (random_bits(~seed, row) >> 32U) * (row + 1) >> 32U;
    shuffled_[row] = shuffled_[place];
    shuffled_[place] = row;
  }
}

void Windows::write_poses(int row, float* out) const {
  for (int tool = 0; tool < inputs_.tool_count(); ++tool) {
    const Cell& pose = track_.column(tool)[row];
    const Vec3 position = pose.position() + track_.origin;
    out = write(out, {position.x, position.y, position.z});
    if (!inputs_.tools[tool].has_rotation) continue;
    const Quaternion q = normalised(pose.rotation());
    out = inputs_.view == View::kSequence ? write_matrix(out, q) : write(out, {q.x, q.y, q.z, q.w});
  }
  for (int i = 0; i < inputs_.extra_count(); ++i) out[i] = track_.extra(i, row);
}

void Windows::normalise(std::span<float> window) const {
  if (inputs_.mean.empty()) return;
  const size_t mean_stride = std::ssize(inputs_.mean) > channels ? channels : 0;
  const float* gain = inputs_.gain.data();
  for (int step = 0; step < steps_; ++step) {
    const float* mean = &inputs_.mean[step * mean_stride];
    float* row = &window[static_cast<size_t>(step) * channels];
    for (int c = 0; c < channels; ++c)
      row[c] = std::min(std::max((row[c] - mean[c]) * gain[c], -kChannelLimit), kChannelLimit);
  }
}

std::span<const float> Windows::make(int index) {
  const auto window = window_.first(static_cast<size_t>(steps_) * channels);
  if (stroke_ || inputs_.view == View::kMeasures) return window;
  if (inputs_.view == View::kRandomWindows) {
    const auto rows = shuffled_.subspan(static_cast<size_t>(index) * steps_, steps_);
    // With its own comparison, since libc++ keeps the plain sort of ints in its shared library.
    std::ranges::sort(rows, [](int a, int b) { return a < b; });
    for (size_t step = 0; step < rows.size(); ++step) write_poses(rows[step], &window[step * channels]);
  } else {
    for (int step = 0; step < steps_; ++step)
      write_poses(step, &window[static_cast<size_t>(step) * channels]);
  }
  normalise(window);
  return window;
}

}  // namespace surgsdk::motion
