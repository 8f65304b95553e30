#include "motion/contact.h"

#include "motion/clean.h"
#include "motion/tracker.h"

namespace surgsdk::motion {
namespace {

// A tool that has come within the tolerance goes on landing for no longer, and no further sideways, than
// this.
constexpr double kLandingSeconds = 0.5;
constexpr float kLandingTolerances = 2;
constexpr float kLanded = 0.05F;  // tolerances above its lowest

// Looks for the contact from one end of the frames inwards.
class Edge {
 public:
  Edge(const Target& target, const Frames& frames, int inwards)
      : target_(target), frames_(frames), poses_(frames.column(target.tool)), inwards_(inwards) {}

  // The outermost row in contact, or -1.
  int find() {
    for (int row = inwards_ > 0 ? 0 : frames_.count - 1; has(row); row += inwards_) {
      if (!is_tracked(poses_[row]) || !target_.touches(at(row))) continue;
      // A loss may hide part of the cut, so it stays, to be judged.
      int outer = row;
      while (has(outer - inwards_) && !is_tracked(poses_[outer - inwards_])) outer -= inwards_;
      return outer != row ? outer : landed(row);
    }
    return -1;
  }

  void find_halfway(double& time) {
    int side = 0;
    for (int row = 0; has(row); ++row) {
      if (!is_tracked(poses_[row])) continue;
      const int now = at(row).x < target_.length() / 2 ? -1 : 1;
      if (now == -side) {
        time = frames_.time[row];
        return;
      }
      side = now;
    }
  }

 private:
  [[nodiscard]] bool has(int row) const { return row >= 0 && row < frames_.count; }
  Vec3 at(int row) { return target_.unrolled(poses_[row], segment_).position(); }

  // The last millimetres of the descent are no part of the cut either.
  int landed(int entry) {
    const Vec3 start = at(entry);
    const float tolerance = target_.tolerance();
    int best = entry;
    float lowest = start.y;
    for (int row = entry + inwards_; has(row) && is_tracked(poses_[row]); row += inwards_) {
      const Vec3 here = at(row);
      if (lowest <= kLanded * tolerance ||
          std::abs(frames_.time[row] - frames_.time[entry]) > kLandingSeconds ||
          length({here.x - start.x, 0, here.z - start.z}) > kLandingTolerances * tolerance) {
        break;
      }
      if (here.y < lowest - kLanded * tolerance) best = row, lowest = here.y;
    }
    return best;
  }

  const Target& target_;
  const Frames& frames_;
  std::span<const Cell> poses_;
  int inwards_;
  int segment_ = Target::kAnywhere;
};

}  // namespace

Status keep_contact(const Target& target, const Ring& ring, const Axes& axes, Frames& frames,
                    Ring::Range& range, double& halfway) {
  if (range.count() < 2) return SURGSDK_TOO_SHORT;
  SURGSDK_TRY(ring.copy_to(frames, range));
  judge_poses(frames, axes);
  const int first = Edge(target, frames, 1).find();
  if (first < 0)
    return std::ranges::any_of(frames.column(target.tool), is_tracked) ? SURGSDK_NO_CONTACT
                                                                       : SURGSDK_TRACKING_LOST;
  // A headset that recentres during the cut must not seem to lift the tool.
  frames.keep(first, frames.count - 1);
  undo_tracker_faults(frames);
  const int last = Edge(target, frames, -1).find();
  if (last < 0) return SURGSDK_NO_CONTACT;
  Edge(target, frames, 1).find_halfway(halfway);
  range.first += first;
  if (last + 1 < frames.count) range.end = ring.first_from(range, frames.time[last + 1]);
  return SURGSDK_OK;
}

}  // namespace surgsdk::motion
