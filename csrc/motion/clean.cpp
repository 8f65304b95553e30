#include "motion/clean.h"

#include <algorithm>
#include <bit>

#include "motion/quad.h"
#include "motion/rounding.h"
#include "motion/tracker.h"

namespace surgsdk::motion {
namespace {

constexpr double kSameTime = 1e-6;
constexpr double kMostLostShare = 0.3;
// A jump to or from exactly zero is impossible if it is this much faster than the step beside it.
constexpr double kJumpSpeedRatio = 8;
constexpr double kLongestGlitch = 0.1;  // seconds
constexpr int kMostGlitchFrames = 100;

void mark_lost(Cell& pose) { pose = {}; }

// q and -q are one rotation. The first takes the sign that makes its largest part positive.
Quaternion sign_reference(Quaternion q) {
  const float parts[] = {q.x, q.y, q.z, q.w};
  const float largest = *std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); });
  return q * largest;
}

// Whether the tool cannot have moved between the origin, at row `zero`, and the row `outward` from it.
bool is_jump(const Frames& frames, std::span<const Cell> poses, int zero, int outward) {
  const auto tracked_after = [&](int row) {
    do {
      row += outward;
    } while (row >= 0 && row < frames.count && !is_tracked(poses[row]));
    return row >= 0 && row < frames.count ? row : -1;
  };
  const int near = tracked_after(zero);
  if (near < 0) return false;
  const float jump = length(poses[near].position());
  const int far = tracked_after(near);
  if (jump < kLeastJump || far < 0) return jump >= kLeastJump;
  // A lone frame between two losses has no step of its own to compare with.
  const float step =
      poses[far].position() == Vec3{} ? 0 : length(poses[far].position() - poses[near].position());
  const double seconds_ratio = std::abs(frames.time[near] - frames.time[zero]) /
                               std::max(std::abs(frames.time[far] - frames.time[near]), kSameTime);
  const double frames_ratio = static_cast<double>(near - zero) / (far - near);
  // Bunched timestamps must not make a step look quick, nor a pause in the log make one look slow.
  return jump > kJumpSpeedRatio * step * std::clamp(seconds_ratio, frames_ratio, 2 * frames_ratio);
}

// Many trackers report zero when they lose a tool, but a tool may also really be there.
void judge_stays_at_origin(const Frames& frames, std::span<Cell> poses) {
  const auto at_origin = [&](int row) { return is_tracked(poses[row]) && poses[row].position() == Vec3{}; };
  for (int first = 0; first < frames.count; ++first) {
    if (!at_origin(first)) continue;
    int last = first;
    while (last + 1 < frames.count && at_origin(last + 1)) ++last;
    if (is_jump(frames, poses, first, -1) || is_jump(frames, poses, last, 1)) {
      std::ranges::for_each(poses.subspan(first, last - first + 1), mark_lost);
    }
    first = last;
  }
}

// A glitch is a jump anywhere, from which the tool is straight away back where it was.
void judge_glitches(const Frames& frames, std::span<Cell> poses) {
  const auto apart = [&](int a, int b) { return length(poses[a].position() - poses[b].position()); };
  for (int row = 2; row + 1 < frames.count; ++row) {
    const int before = row - 1;
    const float jump = apart(before, row);
    if (jump < kLeastJump || !std::ranges::all_of(poses.subspan(row - 2, 3), is_tracked) ||
        jump < kJumpSpeedRatio * apart(before - 1, before)) {
      continue;
    }
    for (int back = row + 1; back < std::min(frames.count, row + kMostGlitchFrames) &&
                             frames.time[back] - frames.time[before] < kLongestGlitch;
         ++back) {
      if (is_tracked(poses[back]) && 4 * apart(before, back) < std::min(jump, apart(back - 1, back))) {
        std::ranges::for_each(poses.subspan(row, back - row), mark_lost);
        break;
      }
    }
  }
}

void align_signs(std::span<Cell> poses) {
  const auto first = std::ranges::find_if(poses, is_tracked);
  if (first == poses.end()) return;
  Quaternion previous = sign_reference(first->rotation());
  for (Cell& pose : poses) {
    if (!is_tracked(pose)) continue;
    if (dot(pose.rotation(), previous) < 0) pose = Cell::pose(pose.position(), pose.rotation() * -1, 1);
    previous = pose.rotation();
  }
}

struct Rows {
  int first, last;
};

// Interpolates across one tool's or channel's gaps, and narrows `whole` to the rows between its ends.
template <class IsGood, class Fill>
Status bridge(const Frames& frames, Rows& whole, Loss& loss, IsGood is_good, Fill fill) {
  const auto time = frames.time;
  double total = 0;
  const auto lose = [&](int from, int to) {
    loss.longest = std::max(loss.longest, time[to] - time[from]);
    total += time[to] - time[from];
  };
  int previous = -1;
  for (int row = 0; row < frames.count; ++row) {
    if (!is_good(row)) continue;
    if (previous < 0) {
      lose(0, row);
      whole.first = std::max(whole.first, row);
    } else if (row > previous + 1) {
      lose(previous, row);
      total -= time[row] - time[row - 1];
      for (int lost = previous + 1; lost < row; ++lost) {
        fill(lost, previous, row,
             static_cast<float>((time[lost] - time[previous]) / (time[row] - time[previous])));
      }
    }
    previous = row;
  }
  if (previous < 0) return SURGSDK_TRACKING_LOST;
  lose(previous, frames.count - 1);
  whole.last = std::min(whole.last, previous);
  loss.total = std::max(loss.total, total);
  return SURGSDK_OK;
}

void move_to_origin(Frames& frames) {
  frames.origin = frames.column(0)[0].position();
  const Quad origin{frames.origin.x, frames.origin.y, frames.origin.z, 0};
  for (int tool = 0; tool < frames.inputs.tool_count(); ++tool) {
    for (Cell& pose : frames.column(tool)) store_quad(pose.lane, load_quad(pose.lane) - origin);
  }
}

}  // namespace

double longest_bridge(double duration) { return std::clamp(0.05 * duration, 0.3, 2.0); }

void judge_poses(Frames& frames, const Axes& axes) {
  const bool converts = axes.handedness < 0 || axes.source[0] != 0;
  frames.rounding = 0;
  for (int tool = 0; tool < frames.inputs.tool_count(); ++tool) {
    const bool has_rotation = frames.inputs.tools[tool].has_rotation;
    const auto poses = frames.column(tool);
    bool visits_origin = false;
    bool jumps = false;
    const Cell* previous = nullptr;
    for (Cell& pose : poses) {
      if (converts) {
        auto raw = std::bit_cast<surgsdk_pose>(pose);
        axes.convert(raw);
        pose = std::bit_cast<Cell>(raw);
      }
      const Vec3 position = pose.position();
      const Quaternion rotation = has_rotation ? pose.rotation() : Quaternion{0, 0, 0, 1};
      const float distance_squared = dot(position, position);
      const float norm_squared = dot(rotation, rotation);
      // NaN fails each of these comparisons.
      if (std::bit_cast<int32_t>(pose.lane[kLanes - 1]) != 0 && norm_squared > 0.25F && norm_squared < 4 &&
          distance_squared < kLargestCoordinate * kLargestCoordinate) {
        pose = Cell::pose(position, normalised(rotation), 1);
        visits_origin |= distance_squared == 0;
        const Vec3 step = previous == nullptr ? Vec3{} : position - previous->position();
        jumps |= dot(step, step) >= kLeastJump * kLeastJump;
        previous = &pose;
      } else {
        mark_lost(pose);
      }
    }
    const auto coordinate = [poses](int row, int axis) {
      return is_tracked(poses[row]) ? poses[row].lane[axis] : NAN;
    };
    frames.rounding = std::max(frames.rounding, rounding_step(frames.count, coordinate));
    if (visits_origin) judge_stays_at_origin(frames, poses);
    if (jumps) judge_glitches(frames, poses);
    if (has_rotation) align_signs(poses);
  }
}

Status Loss::judge(double duration) const {
  return longest <= longest_bridge(duration) && total <= kMostLostShare * seen ? SURGSDK_OK
                                                                               : SURGSDK_TRACKING_LOST;
}

Status bridge_losses(Frames& frames, Loss& loss) {
  loss = {.seen = frames.duration()};
  if (frames.count < 2) return SURGSDK_TOO_SHORT;
  if (frames.duration() > kMaxSeconds) return SURGSDK_IMPLAUSIBLE_TIMING;

  Rows whole{0, frames.count - 1};
  for (int tool = 0; tool < frames.inputs.tool_count(); ++tool) {
    const auto poses = frames.column(tool);
    SURGSDK_TRY(bridge(
        frames, whole, loss, [&](int row) { return is_tracked(poses[row]); },
        [&](int row, int from, int to, float share) { poses[row] = lerp(poses[from], poses[to], share); }));
  }
  for (int i = 0; i < frames.inputs.extra_count(); ++i) {
    SURGSDK_TRY(bridge(
        frames, whole, loss, [&](int row) { return is_present(frames.extra(i, row)); },
        [&](int row, int from, int to, float share) {
          frames.extra(i, row) = std::lerp(frames.extra(i, from), frames.extra(i, to), share);
        }));
  }
  if (whole.last <= whole.first) return SURGSDK_TRACKING_LOST;
  frames.keep(whole.first, whole.last);
  move_to_origin(frames);
  return SURGSDK_OK;
}

}  // namespace surgsdk::motion
