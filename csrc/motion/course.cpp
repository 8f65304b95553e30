#include "motion/course.h"

#include <utility>

#include "motion/resample.h"
#include "motion/series.h"
#include "motion/tracker.h"
#include "motion/tremor.h"

namespace surgsdk::motion {
namespace {

constexpr int kChapter = 480;  // steps
constexpr int kMargin = 70;    // to each side: more than the longest bridge, and than the blurs reach
constexpr int kMostSteps = kChapter + 2 * kMargin + 1;
constexpr int kGaps[] = {1, 2, 3, 7, 14};  // each adds its square to the blur's variance
constexpr int kPadding = 2 * 14;
constexpr int kSettling = 8;  // steps until a TremorMeter has forgotten that it began in mid-motion
// A tool has stopped if in a second it moves less than this, and less than a waiting one sways.
constexpr float kStoppedMetres = 0.005F;
constexpr int kPause = 8;            // steps from beside a stop, within which it must last
constexpr float kLeastEdge = 0.05F;  // of a step: with none, rounding would decide which poses are kept
constexpr float kLeastSwerve = 2e-5F;
constexpr float kLeastSpeed = 1e-4F;

constexpr int kPositionLanes = 3, kPoseLanes = 7;

// The binomial filter 1 4 6 4 1, with its taps `gap` apart. The ends are held, just as if the tool waited
// there.
template <class T>
void blur_held(T* in, int count, int gap, T* __restrict out) {
  std::fill(in - 2 * gap, in, in[0]);
  std::fill_n(in + count, 2 * gap, in[count - 1]);
  for (int i = 0; i < count; ++i) {
    out[i] =
        (in[i - 2 * gap] + in[i + 2 * gap]) * 0.0625F + (in[i - gap] + in[i + gap]) * 0.25F + in[i] * 0.375F;
  }
  std::fill(out - 2, out, out[0]);
  std::fill_n(out + count, 2, out[count - 1]);
}

// A chapter's poses as a series for each lane, so that loops over the steps vectorise.
class Poses {
 public:
  static constexpr int kPitch = kMostSteps + 2 * kPadding;

  explicit Poses(std::span<float> room) : first_(&room[kPadding]) {}

  [[nodiscard]] float* lane(int index) const { return first_ + index * kPitch; }
  [[nodiscard]] Vec3 position(int i) const { return {lane(0)[i], lane(1)[i], lane(2)[i]}; }
  [[nodiscard]] Quaternion rotation(int i) const { return {lane(3)[i], lane(4)[i], lane(5)[i], lane(6)[i]}; }
  [[nodiscard]] Vec3 velocity(int i) const { return (position(i + 1) - position(i - 1)) * (kCourseRate / 2); }
  [[nodiscard]] Vec3 acceleration(int i) const {
    return (position(i + 2) + position(i - 2) - position(i) * 2) * (kCourseRate * kCourseRate / 4);
  }
  [[nodiscard]] float spin(int i) const {
    const Quaternion rate = (rotation(i + 1) - rotation(i - 1)) * (kCourseRate / 2);
    return 2 * std::sqrt(dot(rate, rate));
  }

  void set(int i, const Cell& pose, int lanes) const {
    for (int index = 0; index < lanes; ++index) lane(index)[i] = pose.lane[index];
  }
  void blur_into(Poses out, int lanes, int count, int gap) const {
    for (int index = 0; index < lanes; ++index) blur_held(lane(index), count, gap, out.lane(index));
  }

 private:
  float* first_;
};

// Copies the positions, but skips what time the tool spends below this speed. `clock` gets where each step
// went.
int skip_stops(const Cell* in, int count, float speed, float* clock, Poses out) {
  int written = 1;
  out.set(0, in[0], kPositionLanes);
  float now = clock[0] = 0;
  // The time that passes in each step comes first, in loops that vectorise.
  for (int i = 1; i < count; ++i) {
    const Vec3 step = in[i].position() - in[i - 1].position();
    clock[i] = dot(step, step);
  }
  for (int i = 1; i < count; ++i) clock[i] = std::min(std::sqrt(clock[i]) * kCourseRate / speed, 1.0F);
  // The blur has made the edges of a pause slow, so the two steps to either side are skipped with it.
  float earlier[kPause];
  std::ranges::fill(earlier, 1.0F);
  for (int i = 1; i < count; ++i) {
    const float before =
        std::max(earlier[(i + kPause - 2) % kPause], std::exchange(earlier[i % kPause], clock[i]));
    const float after = std::max(clock[std::min(i + 2, count - 1)], clock[std::min(i + kPause, count - 1)]);
    const float passed = std::min(clock[i], std::max(std::min(before, after), kLeastEdge));
    clock[i] = now += passed;
    const float beyond = now - static_cast<float>(written);
    if (beyond >= 0) out.set(written++, lerp(in[i], in[i - 1], beyond / passed), kPositionLanes);
  }
  return written;
}

Steps take_steps(Arena& arena, int capacity) {
  const auto take = [&] { return arena.take<float>(capacity).data(); };
  Steps steps{take(), take(), take()};
  for (int scale = 0; scale < kScales; ++scale) {
    for (float** series : {steps.speed, steps.bend, steps.spin, steps.swerve}) series[scale] = take();
  }
  return steps;
}

}  // namespace

Course::Course(const Inputs& inputs, int capacity, Arena& arena)
    : track(inputs, capacity, arena),
      steps_(arena.take<Steps>(inputs.tools.size())),
      standard_(inputs, 2 * std::min(kMostSteps, capacity), arena),
      clock_(arena.take<float>(std::min(kMostSteps, capacity))) {
  track.interval = 1 / kCourseRate;
  for (Steps& steps : steps_) steps = take_steps(arena, capacity);
  for (auto& cells : blurred_) cells = arena.take<Cell>(std::min(kMostSteps, capacity) + 2 * kPadding);
  for (auto& room : series_) room = arena.take<float>(kPoseLanes * Poses::kPitch);
}

Status Course::follow(const Ring& ring, Ring::Range range, const Axes& axes, Frames& frames) {
  findings = {};
  if (range.count() < 2) return SURGSDK_TOO_SHORT;
  const double earlier_start = std::exchange(start_time, ring.time_of(range.first));
  if (anchor > start_time)
    start_time += std::fmod(anchor - start_time + 1e-6, 1 / double{kCourseRate}) - 1e-6;
  const double duration = ring.time_of(range.end - 1) - start_time;
  if (!ring.is_intact(range.first)) return SURGSDK_ACTION_TOO_LONG;  // the times may be another frame's
  findings.seconds = duration;
  if (duration > kMaxSeconds) return SURGSDK_IMPLAUSIBLE_TIMING;
  if (duration * kCourseRate >= track.capacity) return SURGSDK_ACTION_TOO_LONG;
  track.count = static_cast<int>(duration * kCourseRate) + 1;
  if (track.count < 2) return SURGSDK_TOO_SHORT;
  if (range.first != first_frame_ || start_time != earlier_start || range.end < end_frame_ ||
      finished_steps_ == 0) {
    first_frame_ = range.first;
    finished_steps_ = 0;
    finished_findings_ = {};
  }

  end_frame_ = range.end;
  findings = finished_findings_;
  findings.seconds = duration;
  for (int first = finished_steps_; first < track.count; first += kChapter) {
    const int end = std::min(first + kChapter, track.count);
    const int last = std::min(end + kMargin, track.count - 1);
    offset_ = std::max(first - kMargin, 0);
    const double from = start_time + offset_ / double{kCourseRate};
    const double to = start_time + last / double{kCourseRate};
    // The frames to either side belong to it too.
    const uint64_t before = std::max(ring.first_from(range, from), range.first + 1) - 1;
    const uint64_t after = ring.first_from(range, to + 1 / double{kCourseRate});
    SURGSDK_TRY(clean(ring, {before, std::min(after + 1, range.end)}, axes, frames));

    if (first == 0) track.origin = frames.origin;

    // Where a loss at either end was trimmed, the nearest pose stands in.
    frames.time[0] = std::min(frames.time[0], from);
    frames.time[frames.count - 1] = std::max(frames.time[frames.count - 1], to);
    frames.cut(from, to);
    resample(frames, 2 * (last - offset_) + 1, standard_);
    for (int column = 0; column < track.columns; ++column) describe(column, first, end, frames);

    if (after < range.end && last == first + kChapter + kMargin) {
      finished_steps_ = end;
      finished_findings_ = findings;
    }
  }
  return SURGSDK_OK;
}

Status Course::clean(const Ring& ring, Ring::Range range, const Axes& axes, Frames& frames) {
  SURGSDK_TRY(ring.copy_to(frames, range));
  judge_poses(frames, axes);
  undo_tracker_faults(frames);
  if (target != nullptr) target->unroll(frames);
  findings.rounding = std::max(findings.rounding, frames.rounding);
  Loss loss;
  SURGSDK_TRY(bridge_losses(frames, loss));
  const Pauses met = pauses(frames);
  findings.loss = {std::max(findings.loss.longest, loss.longest), findings.loss.total + loss.total,
                   findings.loss.seen + loss.seen};
  findings.pauses = {std::max(findings.pauses.longest, met.longest),
                     std::max(findings.pauses.longest_moving, met.longest_moving)};
  return SURGSDK_OK;
}

void Course::describe(int column, int first, int end, const Frames& frames) {
  const auto fine = standard_.column(column);
  const int count = (standard_.count + 1) / 2;
  Cell* finer = &blurred_[0][kPadding];
  Cell* coarser = &blurred_[1][kPadding];
  for (int i = 0; i < count; ++i) {
    finer[i] = (fine[std::max(2 * i - 1, 0)] + fine[std::min(2 * i + 1, 2 * count - 2)]) * 0.25F +
               fine[2 * i] * 0.5F;
  }
  blur_held(finer, count, kGaps[0], coarser);
  blur_held(coarser, count, kGaps[1], finer);
  const auto kept = track.column(column);
  if (column >= track.inputs.tool_count()) {
    std::copy_n(finer + first - offset_, end - first, &kept[first]);
    return;
  }

  // Each chapter was cleaned by itself, so its origin is its own, and so are its quaternions' signs.
  const Rigid join = first > 0 ? Rigid::between(finer[first - 1 - offset_], kept[first - 1]) : Rigid{};
  for (int i = first; i < end; ++i) kept[i] = join(finer[i - offset_]);

  describe_tremor(fine, frames.update_interval[column], steps_[column], first, end);
  describe_swerves(finer, count, steps_[column], first, end);
  describe_scales(finer, count, steps_[column], first, end);
}

void Course::describe_tremor(std::span<const Cell> fine, float update_interval, const Steps& steps, int first,
                             int end) const {
  TremorMeter meter(update_interval, fine[0]);
  for (int i = offset_; i < end; ++i) {
    const int row = 2 * (i - offset_);
    const auto one = meter(fine[std::max(row - 1, 0)]);
    const auto other = meter(fine[row]);
    if (i < first) continue;
    steps.tremor[i] = i < kSettling ? 0 : (one.tremor + other.tremor) / 2;
    steps.noise[i] = i < kSettling ? 0 : (one.noise + other.noise) / 2;
  }
}

// At a stop the trend catches up with the tool, which would hide a swerve and so reward stopping.
void Course::describe_swerves(const Cell* poses, int count, const Steps& steps, int first, int end) {
  Poses finer(series_[0]), coarser(series_[1]);
  const int moving =
      skip_stops(poses, count, std::min(track.inputs.resting[0], kStoppedMetres), clock_.data(), finer);
  const auto place_of = [&](int step) {
    return std::min(clock_[step - offset_], static_cast<float>(moving - 1));
  };
  const int from = static_cast<int>(place_of(first));
  const int to = std::min(static_cast<int>(place_of(end - 1)) + 1, moving - 1);
  for (int scale = 0; scale < kScales; ++scale) {
    finer.blur_into(coarser, kPositionLanes, moving, kGaps[scale + 2]);
    float* swerves = finer.lane(kPositionLanes);
    tabulate(swerves, to + 1 - from, [=](int i) {
      const Vec3 heading = coarser.velocity(from + i);
      const float aside = length(cross(finer.position(from + i) - coarser.position(from + i), heading));
      return std::sqrt(aside / (length(heading) + kLeastSpeed) + kLeastSwerve);
    });
    for (int i = first; i < end; ++i) {
      const int at = static_cast<int>(place_of(i));
      const float here = swerves[at - from], next = swerves[std::min(at + 1, to) - from];
      steps.swerve[scale][i] = here + (next - here) * (place_of(i) - static_cast<float>(at));
    }
    std::swap(finer, coarser);
  }
}

void Course::describe_scales(const Cell* poses, int count, const Steps& steps, int first, int end) {
  Poses now(series_[0]), spare(series_[1]);
  for (int i = 0; i < count; ++i) now.set(i, poses[i], kPoseLanes);
  for (int i : {-1, count}) now.set(i, poses[i], kPositionLanes);
  const auto fill = [=, from = first - offset_](float* series, auto value) {
    tabulate(series + first, end - first, [=](int i) { return value(from + i); });
  };
  fill(steps.quick_speed, [=](int i) { return length(now.velocity(i)); });
  for (int scale = 0; scale < kScales; ++scale) {
    now.blur_into(spare, kPoseLanes, count, kGaps[scale + 2]);
    std::swap(now, spare);
    fill(steps.speed[scale], [=](int i) { return length(now.velocity(i)); });
    fill(steps.bend[scale], [=](int i) { return length(cross(now.velocity(i), now.acceleration(i))); });
    fill(steps.spin[scale], [=](int i) { return now.spin(i); });
  }
}

}  // namespace surgsdk::motion
