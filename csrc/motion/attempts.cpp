#include "motion/attempts.h"

#include <bit>
#include <utility>

#include "motion/clean.h"
#include "motion/tracker.h"

namespace surgsdk::motion {
namespace {

constexpr uint64_t kBlock = 256;  // frames
// A touch that is briefer, or that covers less than this share of the line's length, is no attempt.
constexpr double kLeastSeconds = 0.25;
constexpr float kLeastTravel = 0.2F;
// An attempt ends once the tool has been this many tolerances above the tissue for a moment, or off it for
// long.
constexpr float kClear = 4;
constexpr double kClearSeconds = 0.4;
constexpr double kOffSeconds = 3;
constexpr double kDoubtSeconds = 0.2;  // of motion after a jump, which it takes to tell it from a hand's

// Only its position counts here.
Cell converted(const Cell& pushed, const Axes& axes) {
  auto raw = std::bit_cast<surgsdk_pose>(pushed);
  axes.convert(raw);
  const Vec3 position = std::bit_cast<Cell>(raw).position();
  return raw.valid != 0 && length(position) < kLargestCoordinate ? Cell::pose(position, {0, 0, 0, 1}, 1)
                                                                 : Cell{};
}

}  // namespace

Status Attempts::next(const Target& target, const Ring& ring, const Axes& axes, Frames& frames,
                      surgsdk_attempt& attempt) {
  const Ring::Range all = ring.whole();
  if (all.first != ring_start_) {
    forget();
    ring_start_ = next_frame_ = after_tracked_ = all.first;
  }
  if (touch_.attempt.state == SURGSDK_ATTEMPT_STATE_ENDED) touch_ = {};
  while (touch_.attempt.state != SURGSDK_ATTEMPT_STATE_ENDED && next_frame_ < all.end) {
    const uint64_t block = std::min<uint64_t>(kBlock, frames.capacity);
    if (ring.copy_to(frames, {next_frame_, std::min(next_frame_ + block, all.end)}) != SURGSDK_OK) {
      forget();
      next_frame_ = after_tracked_ = all.end;
      return SURGSDK_ACTION_TOO_LONG;
    }
    const auto poses = frames.column(target.tool);
    for (int row = 0; row < frames.count; ++row) {
      const double time = frames.time[row];
      const Cell pose = converted(poses[row], axes);
      ++next_frame_;
      // Each time that the tool leaves the line unfinished, the tracker may have jumped instead.
      const bool is_in_doubt =
          touch_.is_unchecked && is_tracked(pose) && time - touch_.attempt.end >= kDoubtSeconds;
      if (is_in_doubt) undo_recentring(target, ring, axes, frames);
      if (see(target, time, pose) || is_in_doubt) break;  // doubt overwrites the block
    }
  }
  attempt = touch_.attempt;
  attempt.size = sizeof attempt;
  if (attempt.state >= SURGSDK_ATTEMPT_STATE_UNDER_WAY) {
    latest_ = {touch_.first_frame, next_frame_};
    if (touch_.is_recentred) latest_.end = ring.first_from(latest_, attempt.end + kClearSeconds);
    has_latest_ = true;
  }
  return SURGSDK_OK;
}

bool Attempts::latest(const Ring& ring, Ring::Range& range) const {
  range = latest_;
  return has_latest_ && ring.whole().first == ring_start_;
}

bool Attempts::see(const Target& target, double time, const Cell& pose) {
  if (!is_tracked(pose)) return leave(time, false);
  // Tracking that was lost just before the touch may hide part of it.
  const uint64_t unseen_from = std::exchange(after_tracked_, next_frame_);
  surgsdk_attempt& attempt = touch_.attempt;
  if (attempt.state == SURGSDK_ATTEMPT_STATE_NONE) segment_ = Target::kAnywhere;
  // A scene that puts the tool away looks like a recentring. So after one, the attempt lasts only while the
  // cut gets further, and until the tool really touches again.
  if (touch_.is_recentred && touches(target, pose)) return finish();
  const Cell tip = touch_.is_recentred ? touch_.back(pose) : pose;
  const Vec3 at = target.unrolled(tip, segment_).position();
  if (!target.touches(at))
    return leave(time, at.y > kClear * target.tolerance() || !target.is_within_reach(at));
  if (touch_.is_recentred && at.x <= touch_.furthest) return leave(time, false);

  if (attempt.state == SURGSDK_ATTEMPT_STATE_NONE)
    touch_ = {{.state = SURGSDK_ATTEMPT_STATE_TOUCHING, .start = time}, unseen_from, tip.position()};
  attempt.end = touch_.last_near = time;
  touch_.furthest = std::max(touch_.furthest, at.x);
  touch_.is_unchecked = touch_.furthest < target.length() - target.tolerance();
  if (time - attempt.start >= kLeastSeconds &&
      length(tip.position() - touch_.first_place) >= std::min(kLeastTravel * target.length(), 0.03F)) {
    attempt.state = SURGSDK_ATTEMPT_STATE_UNDER_WAY;
  }
  return false;
}

bool Attempts::leave(double time, bool is_clear) {
  if (touch_.attempt.state == SURGSDK_ATTEMPT_STATE_NONE) return false;
  if (!is_clear) touch_.last_near = time;
  return (time - touch_.last_near >= kClearSeconds || time - touch_.attempt.end >= kOffSeconds) && finish();
}

bool Attempts::finish() {
  if (touch_.attempt.state == SURGSDK_ATTEMPT_STATE_TOUCHING) {
    touch_ = {};
    return false;
  }
  touch_.attempt.state = SURGSDK_ATTEMPT_STATE_ENDED;
  return true;
}

// It asks the code that cleans an action for its score, so that the two agree.
void Attempts::undo_recentring(const Target& target, const Ring& ring, const Axes& axes, Frames& frames) {
  touch_.is_unchecked = false;
  const Ring::Range unread{std::max(touch_.first_frame, std::exchange(touch_.checked_to, next_frame_)),
                           next_frame_};
  if (unread.end - unread.first > static_cast<uint64_t>(frames.capacity) ||
      ring.copy_to(frames, unread) != SURGSDK_OK)
    return;
  judge_poses(frames, axes);
  const Cell seen = frames.column(target.tool).back();
  undo_tracker_faults(frames);
  const Cell undone = frames.column(target.tool).back();
  if (!is_tracked(undone) || length(undone.position() - seen.position()) <= target.tolerance()) return;
  const Cell meant = touch_.back(undone);
  if (!touches(target, meant)) return;
  touch_.is_recentred = true;
  touch_.back = Rigid::between(seen, meant);
}

bool Attempts::touches(const Target& target, const Cell& pose) const {
  int segment = segment_;
  return target.touches(target.unrolled(pose, segment).position());
}

}  // namespace surgsdk::motion
