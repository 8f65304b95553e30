#include "motion/ring.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace surgsdk::motion {
namespace {

constexpr int kPoseWords = sizeof(surgsdk_pose) / sizeof(uint64_t);
static_assert(sizeof(surgsdk_pose) == sizeof(Cell) && std::atomic<uint64_t>::is_always_lock_free);

// Compilers do not unroll a loop of atomic accesses by themselves.
template <class Move>
void each_word_of_pose(Move move) {
  static_assert(kPoseWords == 4);
  move(0), move(1), move(2), move(3);
}

// By its bits, since comparing a NaN would trap in a host that has unmasked exceptions.
bool is_finite(uint64_t double_bits) { return (double_bits >> 52U & 0x7ffU) != 0x7ffU; }

}  // namespace

Ring::Ring(const Inputs& inputs, int capacity, Arena& arena)
    : tools_(inputs.tool_count()),
      extras_(inputs.extra_count()),
      frame_words_(1 + tools_ * kPoseWords + extras_),
      slots_(capacity + 1),
      words_(arena.take<Word>(slots_ * frame_words_)) {}

Status Ring::push(double time, const surgsdk_pose* poses, const float* extras) {
  const auto time_bits = std::bit_cast<uint64_t>(time);
  if (!is_finite(time_bits)) return SURGSDK_TIME_NOT_FINITE;
  if (time < last_time_) return SURGSDK_TIME_BACKWARDS;
  last_time_ = time;

  // A reader that sees any of these words also sees the end_ that came before them.
  Word* word = &words_[next_slot_ * frame_words_];
  (word++)->store(time_bits, std::memory_order_release);
  for (const surgsdk_pose& pose : std::span(poses, tools_)) {
    each_word_of_pose([&](int i) {
      uint64_t bits = 0;
      std::memcpy(&bits, reinterpret_cast<const std::byte*>(&pose) + i * sizeof bits, sizeof bits);
      (word++)->store(bits, std::memory_order_release);
    });
  }
  for (int i = 0; i < extras_; ++i)
    (word++)->store(std::bit_cast<uint32_t>(extras[i]), std::memory_order_release);

  if (++next_slot_ == slots_) next_slot_ = 0;
  end_.store(end_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  return SURGSDK_OK;
}

void Ring::reset() {
  last_time_ = -HUGE_VAL;
  start_.store(end_.load(std::memory_order_relaxed), std::memory_order_release);
}

double Ring::time_of(uint64_t frame) const {
  return std::bit_cast<double>(words_[frame % slots_ * frame_words_].load(std::memory_order_acquire));
}

bool Ring::is_intact(uint64_t frame) const { return end_.load(std::memory_order_acquire) - frame < slots_; }

// A column at a time, since each atomic load makes the compiler forget all but its local values.
void Ring::copy_rows(const Word* words, int from, int to, Frames& frames) const {
  const auto each_row = [=, stride = frame_words_](int offset, auto copy) {
    for (int row = from; row < to; ++row) copy(row, words + (row - from) * stride + offset);
  };
  const auto load = [](const Word* word) { return word->load(std::memory_order_acquire); };
  each_row(0, [=, time = frames.time](int row, const Word* word) {
    time[row] = std::bit_cast<double>(load(word));
  });
  for (int tool = 0; tool < tools_; ++tool) {
    each_row(1 + tool * kPoseWords, [=, poses = frames.column(tool)](int row, const Word* word) {
      each_word_of_pose([=, lanes = poses[row].lane](int i) {
        const uint64_t bits = load(word + i);
        std::memcpy(lanes + 2 * i, &bits, sizeof bits);
      });
    });
  }
  for (int i = 0; i < extras_; ++i) {
    each_row(1 + tools_ * kPoseWords + i,
             [=, cells = frames.column(tools_ + i / kLanes)](int row, const Word* word) {
               cells[row].lane[i % kLanes] = std::bit_cast<float>(static_cast<uint32_t>(load(word)));
             });
  }
}

uint64_t Ring::first_from(Range range, double time) const {
  while (range.first < range.end) {
    const uint64_t middle = range.first + (range.end - range.first) / 2;
    if (time_of(middle) < time) {
      range.first = middle + 1;
    } else {
      range.end = middle;
    }
  }
  return range.first;
}

Ring::Range Ring::whole() const {
  // In this order, a reset in between gives an empty action, never two actions joined.
  const uint64_t end = end_.load(std::memory_order_acquire);
  return {std::min(start_.load(std::memory_order_acquire), end), end};
}

Status Ring::find(double last_seconds, Range& range) const {
  range = whole();
  const auto [start, end] = range;
  if (last_seconds > 0 && start < end) {
    range.first =
        first_from({end - std::min(end - start, slots_ - 1), end - 1}, time_of(end - 1) - last_seconds);
  }
  // Only the frame before the first proves that none is missing.
  return is_intact(range.first > start ? range.first - 1 : start) ? SURGSDK_OK : SURGSDK_ACTION_TOO_LONG;
}

Status Ring::copy_to(Frames& frames, Range range) const {
  frames.count = range.count();
  const uint64_t slot = range.first % slots_;
  const auto before_wrap = static_cast<int>(std::min(range.end - range.first, slots_ - slot));
  copy_rows(&words_[slot * frame_words_], 0, before_wrap, frames);
  copy_rows(words_.data(), before_wrap, frames.count, frames);
  return is_intact(range.first) ? SURGSDK_OK : SURGSDK_ACTION_TOO_LONG;
}

}  // namespace surgsdk::motion
