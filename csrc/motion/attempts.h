// Finding each attempt at a target in an endless run of frames.
#pragma once

#include "motion/ring.h"
#include "motion/target.h"

namespace surgsdk::motion {

class Attempts {
 public:
  // Reads on from where it stopped, until an attempt ends or the frames do. It uses `frames` to work in.
  Status next(const Target& target, const Ring& ring, const Axes& axes, Frames& frames,
              surgsdk_attempt& attempt);

  // The frames of the attempt that was last reported. False if there has been none since the ring's reset.
  bool latest(const Ring& ring, Ring::Range& range) const;

  // For a new target. Frames that were read are not read again.
  void forget() { touch_ = {}, has_latest_ = false; }

 private:
  // These return whether an attempt ended.
  bool see(const Target& target, double time, const Cell& pose);
  bool leave(double time, bool is_clear);
  bool finish();

  void undo_recentring(const Target& target, const Ring& ring, const Axes& axes, Frames& frames);
  [[nodiscard]] bool touches(const Target& target, const Cell& pose) const;

  // A spell of contact, through brief lifts.
  struct Touch {
    surgsdk_attempt attempt{};
    uint64_t first_frame = 0;
    Vec3 first_place{};
    double last_near = 0;     // when the tool was last not clear of the tissue
    float furthest = 0;       // along the line
    uint64_t checked_to = 0;  // the frame, for recentring
    bool is_unchecked = false;
    bool is_recentred = false;
    Rigid back{};  // which then takes poses to where they would have been
  } touch_;

  uint64_t ring_start_ = 0;
  uint64_t next_frame_ = 0;
  uint64_t after_tracked_ = 0;  // the frame after the last in which the tool was seen
  int segment_ = Target::kAnywhere;
  Ring::Range latest_{};
  bool has_latest_ = false;
};

}  // namespace surgsdk::motion
