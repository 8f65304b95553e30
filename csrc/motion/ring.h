// The frames of one action: one thread pushes while another copies them out, and neither waits.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/status.h"
#include "motion/frames.h"

namespace surgsdk::motion {

// Frames are numbered for ever, and a new one overwrites the oldest. The reader copies first, and checks
// afterwards that the writer has not come round to what it copied. Every word is atomic, so a copy that is
// overtaken is only discarded, never a data race.
class Ring {
 public:
  Ring(const Inputs& inputs, int capacity, Arena& arena);

  // The feeding side. Poses are stored as they come: all arithmetic waits for the reader.
  Status push(double time, const surgsdk_pose* poses, const float* extras);
  void reset();

  // Frames by their numbers, from `first` to before `end`.
  struct Range {
    uint64_t first, end;

    friend bool operator==(Range, Range) = default;
    [[nodiscard]] int count() const { return static_cast<int>(end - first); }
  };

  // The reading side. Finds the action or, where last_seconds is above zero, its end.
  Status find(double last_seconds, Range& range) const;
  // All since the last reset, even those that were overwritten.
  [[nodiscard]] Range whole() const;
  // The first of these frames that is at `time` or later.
  [[nodiscard]] uint64_t first_from(Range range, double time) const;
  [[nodiscard]] double time_of(uint64_t frame) const;
  Status copy_to(Frames& frames, Range range) const;
  // Whether the writer has yet to come round to this frame. What was read of it counts only if so.
  [[nodiscard]] bool is_intact(uint64_t frame) const;

 private:
  using Word = std::atomic<uint64_t>;

  void copy_rows(const Word* words, int from, int to, Frames& frames) const;

  const int tools_;
  const int extras_;
  const size_t frame_words_;
  const uint64_t slots_;  // one more than the capacity, for the frame being written
  const std::span<Word> words_;

  std::atomic<uint64_t> start_ = 0;  // the action's first frame
  std::atomic<uint64_t> end_ = 0;    // one past its last

  // The writer's own.
  uint64_t next_slot_ = 0;
  double last_time_ = -HUGE_VAL;
};

}  // namespace surgsdk::motion
