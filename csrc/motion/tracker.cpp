#include "motion/tracker.h"

#include "motion/clean.h"

namespace surgsdk::motion {
namespace {

constexpr double kSameTime = 1e-6;
constexpr double kLongestHold = 0.11;  // seconds: no tracker is slower
constexpr float kFreezeRatio = 2.5F;   // of the jump that ends a freeze to the steps around it
constexpr float kLeastThaw = 0.003F;   // metres, on top of that
constexpr float kLeastRecentring = 0.005F;
constexpr float kRecentringRatio = 3.2F;  // of its jolt to the usual one
constexpr float kLeastRecentringAngle = 0.02F;
constexpr float kMostUnshared = 0.25F;
constexpr double kMostDropped = 7;       // frames, by a logger that does not say
constexpr double kLeastHeldShare = 0.1;  // of the frames: fewer repeat by chance
constexpr int kNeighbours = 6;
constexpr int kAveraged = 4;           // steps to each side
constexpr float kMostJitter = 0.004F;  // metres, in a step
constexpr float kLeastInJitter = 0.007F;
constexpr float kRatioInJitter = 2.8F;

// Of frames with one time, each tool and channel keeps its last good value.
void merge_repeated_times(Frames& frames) {
  const Inputs& inputs = frames.inputs;
  int kept = 0;
  while (kept + 1 < frames.count && frames.time[kept + 1] - frames.time[kept] >= kSameTime) ++kept;
  for (int row = kept + 1; row < frames.count; ++row) {
    const bool repeats = frames.time[row] - frames.time[kept] < kSameTime;
    if (!repeats) frames.time[++kept] = frames.time[row];
    for (int tool = 0; tool < inputs.tool_count(); ++tool) {
      const auto poses = frames.column(tool);
      if (!repeats || is_tracked(poses[row])) poses[kept] = poses[row];
    }
    for (int i = 0; i < inputs.extra_count(); ++i) {
      if (!repeats || is_present(frames.extra(i, row))) frames.extra(i, kept) = frames.extra(i, row);
    }
  }
  frames.count = std::min(frames.count, kept + 1);
}

// One tool's position or rotation, each of which a tracker may update without the other.
template <int FirstLane, int EndLane>
class Updates {
 public:
  Updates(Frames& frames, int tool) : time_(frames.time), poses_(frames.column(tool)) {
    int* next = frames.rows.data();
    const Cell* last = nullptr;
    int row = 0;
    for (const Cell& pose : poses_) {
      if (is_tracked(pose) && (last == nullptr || differ(*last, pose))) *next++ = row, last = &pose;
      ++row;
    }
    rows_ = {frames.rows.data(), next};
  }

  // The mean time from one update to the next, while the tool moves.
  [[nodiscard]] float interval(float otherwise) const {
    double seconds = 0;
    int count = 0;
    for (int k = 1; k < size(); ++k) {
      if (wait(k) > kLongestHold) continue;
      seconds += wait(k);
      ++count;
    }
    return count > 0 ? static_cast<float>(seconds / count) : otherwise;
  }

  // From each recentring on, poses are moved back to where they would have been. So are those of the
  // `others`, and a jump that they do not share is then left alone.
  void undo_recentring(bool has_rotation, std::span<const std::span<Cell>> others) {
    bool is_moved = false;
    Rigid back;
    for (int k = first_long_step(); k < size(); ++k) {
      const auto pose = [&](int i) { return is_moved && i >= k ? back(poses_[rows_[i]]) : poses_[rows_[i]]; };
      if (k >= 2 && k + 1 < size() && is_recentring(k, pose)) {
        const Cell last = pose(k - 1);
        const Vec3 steps = (last - pose(k - 2) + pose(k + 1) - pose(k)).position();
        const Quaternion rotation = (has_rotation && is_turned(k, pose) ? last : pose(k)).rotation();
        const auto share = static_cast<float>(std::min(wait(k) / (wait(k - 1) + wait(k + 1)), 1.0));
        const Rigid further =
            Rigid::between(poses_[rows_[k]], Cell::pose(last.position() + steps * share, rotation, 1));
        if (std::ranges::all_of(others, [&](auto other) { return shares_jump(other, k, back, further); })) {
          back = further;
          is_moved = true;
        }
      }
      if (!is_moved) continue;
      move(poses_, k, back);
      for (const auto other : others) move(other, k, back);
    }
  }

  void lose_frozen_poses() {
    if (rows_.size() == poses_.size()) return;
    for (int k = 1; k < size(); ++k) {
      if (rows_[k] == rows_[k - 1] + 1 || wait(k) <= kLongestHold) continue;
      float usual = k > 1 ? step(k - 1) : 0;
      for (int i = k + 1; i < std::min(k + 4, size()); ++i) usual = std::max(usual, step(i));
      if (step(k) < kLeastThaw + kFreezeRatio * usual) continue;
      std::fill(&poses_[rows_[k - 1] + 1], &poses_[rows_[k]], Cell{});
    }
  }

  void spread() {
    if (size() > (1 - kLeastHeldShare) * static_cast<double>(poses_.size())) return;
    for (int k = 1; k < size(); ++k) {
      const int from = rows_[k - 1];
      for (int row = from + 1; row < rows_[k]; ++row) {
        if (!is_tracked(poses_[row])) continue;
        const auto share = static_cast<float>((time_[row] - time_[from]) / wait(k));
        const Cell between = lerp(poses_[from], poses_[rows_[k]], share);
        std::copy(between.lane + FirstLane, between.lane + EndLane, poses_[row].lane + FirstLane);
      }
    }
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] double wait(int k) const { return time_[rows_[k]] - time_[rows_[k - 1]]; }
  [[nodiscard]] float step(int k) const {
    return length((poses_[rows_[k]] - poses_[rows_[k - 1]]).position());
  }

  static bool differ(const Cell& a, const Cell& b) {
    return !std::equal(a.lane + FirstLane, a.lane + EndLane, b.lane + FirstLane);
  }

  static bool is_long(Vec3 stride) { return dot(stride, stride) >= kLeastRecentring * kLeastRecentring; }

  // Long enough for a recentring. Most motion has none.
  [[nodiscard]] int first_long_step() const {
    int k = 1;
    while (k < size() && !is_long(poses_[rows_[k]].position() - poses_[rows_[k - 1]].position())) ++k;
    return k;
  }

  void move(std::span<Cell> poses, int k, const Rigid& back) const {
    const int end = k + 1 < size() ? rows_[k + 1] : static_cast<int>(poses.size());
    for (int row = rows_[k]; row < end; ++row) {
      if (is_tracked(poses[row])) poses[row] = back(poses[row]);
    }
  }

  // Whether `further` brings another tool much nearer to where it was heading than `back` does.
  [[nodiscard]] bool shares_jump(std::span<const Cell> other, int k, const Rigid& back,
                                 const Rigid& further) const {
    const Cell earlier = other[rows_[k - 2]], last = other[rows_[k - 1]], now = other[rows_[k]];
    if (!is_tracked(earlier) || !is_tracked(last) || !is_tracked(now)) return true;
    const auto miss = [&](const Rigid& by) { return length((by(now) + earlier - last * 2).position()); };
    return miss(further) < kMostUnshared * miss(back);
  }

  // A step that is far from those on either side, which agree with each other, in motion without such jolts.
  template <class Pose>
  [[nodiscard]] bool is_recentring(int k, Pose pose) const {
    const auto stride = [&](int i) { return pose(i).position() - pose(i - 1).position(); };
    const Vec3 jump = stride(k);
    if (!is_long(jump)) return false;
    if (is_step_in_jitter(k, pose)) return true;
    const Vec3 before = stride(k - 1), after = stride(k + 1);
    const float jolt = length(jump - (before + after) * 0.5F);
    if (jolt < kLeastRecentring || jolt < 2 * length(after - before) || wait(k) > kLongestHold) return false;
    // Frames that were dropped make a long step too, whether or not their times show it.
    const auto frames = static_cast<float>(std::max(2 * wait(k) / wait(k - 1), kMostDropped));
    if (length(jump) < frames * length(before + after) / 2) return false;
    float squares = 0;
    int count = 0;
    for (int i = std::max(2, k - kNeighbours); i < std::min(size(), k + kNeighbours + 2); ++i) {
      if (i == k || i == k + 1) continue;
      const Vec3 change = stride(i) - stride(i - 1);
      squares += dot(change, change);
      ++count;
    }
    return count > 0 && jolt > kRecentringRatio * std::sqrt(squares / static_cast<float>(count));
  }

  // Jitter hides the pace of single steps, so this takes several. A jitter's own jolt does not last.
  template <class Pose>
  [[nodiscard]] bool is_step_in_jitter(int k, Pose pose) const {
    if (k <= kAveraged || k + kAveraged >= size() || wait(k) > 1.5 * wait(k - 1)) return false;
    const auto between = [&](int from, int to) { return pose(to).position() - pose(from).position(); };
    const Vec3 pace = (between(k - 1 - kAveraged, k - 1) + between(k, k + kAveraged)) * (0.5F / kAveraged);
    const Vec3 jolt = between(k - 1, k) - pace;
    if (!is_long(jolt) || length(jolt) < kMostDropped * length(pace)) return false;
    Vec3 lasting = pace * -kAveraged;
    float squares = 0;
    for (int i = 1; i <= kAveraged; ++i) {
      lasting = lasting + between(k - i, k + i - 1) * (1.0F / kAveraged);
      for (const int at : {k - i, k + i})
        squares += dot(between(at - 1, at) - pace, between(at - 1, at) - pace);
    }
    const float jitter = std::sqrt(squares / (2 * kAveraged));
    const float least = std::max(kRatioInJitter * jitter, kLeastInJitter);
    return jitter < kMostJitter && std::min(length(jolt), length(lasting)) > least &&
           length(lasting - jolt) < length(jolt) / 2;
  }

  template <class Pose>
  static bool is_turned(int k, Pose pose) {
    const auto turn = [&](int i) { return angle_between(pose(i).rotation(), pose(i - 1).rotation()); };
    return turn(k) > kLeastRecentringAngle + 2 * std::max(turn(k - 1), turn(k + 1));
  }

  std::span<const double> time_;
  std::span<Cell> poses_;
  std::span<const int> rows_;  // in which it differs from the row before
};

}  // namespace

void undo_tracker_faults(Frames& frames) {
  merge_repeated_times(frames);
  if (frames.count < 2) return;
  const auto frame_interval = static_cast<float>(frames.duration() / (frames.count - 1));
  // Windows hold where the tools are beside each other, which mending one alone would falsify.
  const bool is_together = frames.inputs.view != View::kMeasures;
  std::span<Cell> others[kMaxTools];
  size_t count = 0;
  for (int tool = 1; is_together && tool < frames.inputs.tool_count(); ++tool)
    others[count++] = frames.column(tool);
  for (int tool = 0; tool < frames.inputs.tool_count(); ++tool) {
    const bool has_rotation = frames.inputs.tools[tool].has_rotation;
    Updates<0, 3> positions(frames, tool);
    // Rounded positions repeat because the tool is slow, and not the tracker.
    frames.update_interval[tool] = frames.rounding > 0 ? frame_interval : positions.interval(frame_interval);
    if (tool == 0 || !is_together) positions.undo_recentring(has_rotation, {others, count});
    positions.lose_frozen_poses();
    positions.spread();
    if (has_rotation) Updates<3, 7>(frames, tool).spread();
  }
}

}  // namespace surgsdk::motion
