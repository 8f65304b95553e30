#include "motion/waiting.h"

#include <algorithm>

#include "motion/clean.h"

namespace surgsdk::motion {
namespace {

// A tool rests while it stays within this share of the motion's reach, and within this many metres: fine work
// after a long approach is no wait.
constexpr float kRestingShare = 0.05F;
constexpr float kRestingMetres = 0.005F;
// What is kept of a wait, as a share of the time in motion and in seconds: enough for the gentlest start.
constexpr double kLead = 0.3;
constexpr double kLeastLead = 0.25;
constexpr int kReachSamples = 32;

constexpr float kRestingAngle = 0.2F;
constexpr float kClearlyAway = 2.5F;  // times as far as waiting goes
constexpr float kSettingOff = 0.8F;   // the seconds that it takes to leave a place of rest

// How far a hand sways, as a share of the motion's reach and at most, for a model that does not say.
constexpr float kSwayShare = 0.12F;
constexpr float kMostSway = 0.015F;
constexpr float kLeastSwaying = 1.7F;       // seconds: less may be a shaky start
constexpr float kMostSwayingShare = 0.75F;  // more of the recording at one end is fine work, and no wait
constexpr float kSwayStride = 0.1F;
// As shares of how far waiting goes: in a stride, in a second, and in all. Less is a slow start or end.
constexpr float kLeastApproach = 0.03F;
constexpr float kLeastSwaySpeed = 0.7F;
constexpr float kLeastSwayPath = 2.2F;

float squared_effort(const Cell& step) {
  return dot(step.position(), step.position()) + squared_sweep(step.rotation());
}

float squared_reach(const Table& table) {
  float most = 0;
  for (int tool = 0; tool < table.inputs.tool_count(); ++tool) {
    const auto poses = table.column(tool);
    const auto first = std::ranges::find_if(poses, is_tracked);
    for (size_t row = 0; row < poses.size(); row += 1 + poses.size() / kReachSamples) {
      if (is_tracked(poses[row])) most = std::max(most, squared_effort(poses[row] - *first));
    }
  }
  return most;
}

// How long a tool is seen to rest, from one end inwards. A long loss may hide any motion, so it ends the
// rest.
double rest(const Frames& frames, std::span<const Cell> poses, int end, int inwards, float squared_limit) {
  const Cell* place = nullptr;
  double rested = 0;
  for (int row = end; row >= 0 && row < frames.count; row += inwards) {
    const double seconds = std::abs(frames.time[row] - frames.time[end]);
    if (!is_tracked(poses[row])) {
      if (seconds - rested > kLeastLead) break;
      continue;
    }
    if (place == nullptr) place = &poses[row];
    if (squared_effort(poses[row] - *place) >= squared_limit) break;
    rested = seconds;
  }
  return rested;
}

double extra_rest(const Frames& frames, int extra, int end, int inwards) {
  for (int row = end; row >= 0 && row < frames.count; row += inwards) {
    if (std::abs(frames.extra(extra, row) - frames.extra(extra, end)) >= frames.inputs.resting[1 + extra])
      return std::abs(frames.time[row] - frames.time[end]);
  }
  return frames.duration();
}

// One end of a track, with its steps counted from there inwards.
class End {
 public:
  End(const Track& track, std::span<const float> resting, bool is_last)
      : track_(track), resting_(resting), is_last_(is_last) {}

  // How many steps it waits, and where. The first pose may be at the edge of a sway, so it looks twice.
  float wait(Cell* place) const {
    average(0, 0, place);
    average(0, static_cast<int>(std::max(last_at(place) - kSettingOff / track_.interval, 0.0F)), place);
    return last_at(place);
  }

  // Those up to where the tools set off, if the wait is long and they sway in it.
  [[nodiscard]] int swaying_steps() const {
    Cell place[kMaxColumns] = {};
    int step = static_cast<int>(wait(place));
    const int stride = std::max(1, static_cast<int>(kSwayStride / track_.interval));
    average(step, step, place);
    while (step >= stride && distance(step - stride, place) > distance(step, place) + kLeastApproach)
      step -= stride;
    const float seconds = static_cast<float>(step) * track_.interval;
    if (seconds < kLeastSwaying || seconds > kMostSwayingShare * track_.duration()) return 0;
    float path = 0;
    for (int i = 0; i + stride <= step; i += stride) {
      average(i, i, place);
      path += distance(i + stride, place);
    }
    return path > std::max(kLeastSwayPath, kLeastSwaySpeed * seconds) ? step : 0;
  }

 private:
  [[nodiscard]] const Cell& at(int column, int step) const {
    return track_.column(column)[is_last_ ? track_.count - 1 - step : step];
  }

  void average(int first, int last, Cell* place) const {
    for (int column = 0; column < track_.columns; ++column) {
      Cell sum{};
      for (int step = first; step <= last; ++step) sum = sum + (at(column, step) - at(column, first));
      place[column] = at(column, first) + sum * (1 / static_cast<float>(last - first + 1));
    }
  }

  // Of whatever is furthest from its place, where 1 is as far as waiting goes.
  [[nodiscard]] float distance(int step, const Cell* place) const {
    const int tools = track_.inputs.tool_count();
    float most = 0;
    for (int tool = 0; tool < tools; ++tool) {
      const Cell away = at(tool, step) - place[tool];
      const float angle = 2 * std::sqrt(dot(away.rotation(), away.rotation()));
      most = std::max({most, length(away.position()) / resting_[0], angle / kRestingAngle});
    }
    for (int i = 0; i + 1 < std::ssize(resting_); ++i) {
      const int column = tools + i / kLanes;
      most = std::max(most, std::abs((at(column, step) - place[column]).lane[i % kLanes]) / resting_[1 + i]);
    }
    return most;
  }

  // When it is last near this place, before it is clearly away.
  [[nodiscard]] float last_at(const Cell* place) const {
    float last = 0;
    float previous = distance(0, place);
    for (int step = 1; step < track_.count; ++step) {
      const float now = distance(step, place);
      if (previous < 1 && now >= 1) last = static_cast<float>(step) - (now - 1) / (now - previous);
      if (now >= kClearlyAway) return last;
      previous = now;
    }
    return 0;
  }

  const Track& track_;
  std::span<const float> resting_;
  bool is_last_;
};

}  // namespace

void find_core(const Track& track, std::span<const float> resting, Core& core) {
  const auto last = static_cast<float>(track.count - 1);
  core.start = End(track, resting, false).wait(core.before);
  core.end = last - End(track, resting, true).wait(core.after);
  if (core.end - core.start < 2) core.start = 0, core.end = last;
}

bool trim_swaying_waits(const Track& standard, Frames& frames) {
  const float radius = std::min(kSwayShare * std::sqrt(squared_reach(standard)), kMostSway);
  const auto resting = frames.inputs.resting.empty() ? std::span(&radius, 1) : frames.inputs.resting;
  if (!(resting[0] > 0)) return false;
  const int before = End(standard, resting, false).swaying_steps();
  const int after = End(standard, resting, true).swaying_steps();
  if (before + after == 0 || before + after + 2 >= standard.count) return false;
  const double interval = frames.duration() / (standard.count - 1);
  frames.cut(frames.time[0] + before * interval, frames.time[frames.count - 1] - after * interval);
  return true;
}

void trim_still_waits(Frames& frames) {
  const int tools = frames.inputs.tool_count();
  const float limit =
      std::min(kRestingShare * kRestingShare * squared_reach(frames), kRestingMetres * kRestingMetres);
  double before = frames.duration();
  double after = before;
  for (int tool = 0; tool < tools; ++tool) {
    before = std::min(before, rest(frames, frames.column(tool), 0, 1, limit));
    after = std::min(after, rest(frames, frames.column(tool), frames.count - 1, -1, limit));
  }
  for (int i = 0; i + 1 < std::ssize(frames.inputs.resting); ++i) {
    before = std::min(before, extra_rest(frames, i, 0, 1));
    after = std::min(after, extra_rest(frames, i, frames.count - 1, -1));
  }
  if (!(before + after < frames.duration())) return;
  const double lead = std::max(kLeastLead, kLead * (frames.duration() - before - after));
  int first = 0;
  int last = frames.count - 1;
  while (frames.time[first + 1] - frames.time[0] < before - lead) ++first;
  while (frames.time[frames.count - 1] - frames.time[last - 1] < after - lead) --last;
  frames.keep(first, last);
}

}  // namespace surgsdk::motion
