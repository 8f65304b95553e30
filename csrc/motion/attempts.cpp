#include "motion/attempts.h"

#include <bit>
#include <utility>

#include "motion/clean.h"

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

}  // namespace

Status Attempts::next(const Target& target, const Ring& ring, const Axes& axes, Frames& frames,
                      surgsdk_attempt& attempt) {
  const Ring::Range all = ring.whole();
  if (all.first != ring_start_) {
    forget();
    ring_start_ = next_frame_ = after_tracked_ = all.first;
  }
  if (touch_.attempt.state == SURGSDK_ATTEMPT_STATE_ENDED) touch_ = {};
  for (bool has_ended = false; !has_ended && next_frame_ < all.end;) {
    const uint64_t block = std::min<uint64_t>(kBlock, frames.capacity);
    if (ring.copy_to(frames, {next_frame_, std::min(next_frame_ + block, all.end)}) != SURGSDK_OK) {
      forget();
      next_frame_ = after_tracked_ = all.end;
      return SURGSDK_ACTION_TOO_LONG;
    }
    const auto poses = frames.column(target.tool);
    for (int row = 0; !has_ended && row < frames.count; ++row, ++next_frame_)
      has_ended = see(target, frames.time[row], std::bit_cast<surgsdk_pose>(poses[row]), axes);
  }
  attempt = touch_.attempt;
  attempt.size = sizeof attempt;
  if (attempt.state >= SURGSDK_ATTEMPT_STATE_UNDER_WAY) {
    latest_ = {touch_.first_frame, next_frame_};
    has_latest_ = true;
  }
  return SURGSDK_OK;
}

bool Attempts::latest(const Ring& ring, Ring::Range& range) const {
  range = latest_;
  return has_latest_ && ring.whole().first == ring_start_;
}

bool Attempts::see(const Target& target, double time, surgsdk_pose pose, const Axes& axes) {
  axes.convert(pose);
  const auto cell = std::bit_cast<Cell>(pose);
  if (pose.valid == 0 || !(length(cell.position()) < kLargestCoordinate)) return leave(time, false);
  // Tracking that was lost just before the touch may hide part of it.
  const uint64_t unseen_from = std::exchange(after_tracked_, next_frame_ + 1);
  surgsdk_attempt& attempt = touch_.attempt;
  if (attempt.state == SURGSDK_ATTEMPT_STATE_NONE) segment_ = Target::kAnywhere;
  const Vec3 at = target.unrolled(cell, segment_).position();
  if (!target.touches(at))
    return leave(time, at.y > kClear * target.tolerance() || !target.is_within_reach(at));

  if (attempt.state == SURGSDK_ATTEMPT_STATE_NONE)
    touch_ = {{.state = SURGSDK_ATTEMPT_STATE_TOUCHING, .start = time}, unseen_from, cell.position()};
  attempt.end = touch_.last_near = time;
  if (time - attempt.start >= kLeastSeconds &&
      length(cell.position() - touch_.first_place) >= std::min(kLeastTravel * target.length(), 0.03F)) {
    attempt.state = SURGSDK_ATTEMPT_STATE_UNDER_WAY;
  }
  return false;
}

bool Attempts::leave(double time, bool is_clear) {
  surgsdk_attempt& attempt = touch_.attempt;
  if (attempt.state == SURGSDK_ATTEMPT_STATE_NONE) return false;
  if (!is_clear) touch_.last_near = time;
  if (time - touch_.last_near < kClearSeconds && time - attempt.end < kOffSeconds) return false;
  if (attempt.state == SURGSDK_ATTEMPT_STATE_TOUCHING) {
    touch_ = {};
    return false;
  }
  attempt.state = SURGSDK_ATTEMPT_STATE_ENDED;
  return true;
}

}  // namespace surgsdk::motion
