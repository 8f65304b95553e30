#include "motion/measures.h"

#include <numbers>

#include "motion/quad.h"
#include "motion/shape.h"

namespace surgsdk::motion {
namespace {

constexpr float kLeadSharpness = 5;
constexpr float kIdleShare = 0.2F;      // of the pace
constexpr float kTurnSoftening = 0.3F;  // of the mean speed: at rest, a heading swings with the noise
constexpr double kNoiseSoftening = 4;   // takes off the turning that white jitter adds
constexpr float kLeastSpeed = 1e-5F;
// Below these, in metres and radians, differences are nothing to judge anyone by.
constexpr double kLeastLength = 1e-3;
constexpr double kLeastAngle = 0.02;
constexpr double kLeastNoise = 1e-5;
constexpr double kLeastTremor = 3e-4;
constexpr double kLeastSwerve = 2e-5;
constexpr double kFinerSwerve[kScales - 1] = {0.11, 0.25};  // its usual square, beside the next scale's
constexpr double kRoundingNoise = 0.2;
constexpr double kTrackerBand = 45;  // hertz, so that `noise` is that of a pose at 90 Hz

// The power that noise of 1 m² for each hertz leaves in a speed at each blur, and in a swerve at each scale.
constexpr double kHalfRootPi = 0.25 * std::numbers::inv_sqrtpi;
double blur_seconds(int level) { return std::sqrt(kBlurVariances[level] + 0.5) / kCourseRate; }
double noise_in_speed(int level) {
  const double seconds = blur_seconds(level);
  return kHalfRootPi / 2 / (seconds * seconds * seconds);
}
double noise_in_swerve(int scale) {
  const double a = blur_seconds(scale), b = blur_seconds(scale + 1);
  return 0.29 * kHalfRootPi * (1 / a + 1 / b - std::sqrt(8 / (a * a + b * b)));
}

// From 1 at rest to 0 in motion.
float idleness(float squared_speed, float squared_limit) {
  const float ratio = std::max(squared_speed, 0.0F) / squared_limit;
  return 1 / (1 + ratio * ratio);
}

// The correlation of two series, and the mean and deviation of the first.
class Pairs {
 public:
  void add(double a, double b, double weight) {
    weight_ += weight;
    a_ += weight * a, b_ += weight * b;
    aa_ += weight * a * a, bb_ += weight * b * b, ab_ += weight * a * b;
  }
  [[nodiscard]] double mean() const { return a_ / weight_; }
  [[nodiscard]] double deviation() const { return std::sqrt(std::max(aa_ / weight_ - mean() * mean(), 0.0)); }
  [[nodiscard]] double correlation() const {
    const double least = weight_ * kLeastSpeed * kLeastSpeed;
    const double aa = std::max(aa_ - a_ * a_ / weight_, least), bb = std::max(bb_ - b_ * b_ / weight_, least);
    return (ab_ - a_ * b_ / weight_) / std::sqrt(aa * bb);
  }

 private:
  double weight_ = 0, a_ = 0, b_ = 0, aa_ = 0, bb_ = 0, ab_ = 0;
};

// The variance of the rotations from `first` on, summed over their parts. The weights add up to `whole`.
double spread_of_turns(std::span<const Cell> poses, int first, const Cell& start, const float* weights,
                       double whole) {
  double sums[4] = {}, squares = 0;
  const Quad origin = load_quad(start.lane + 3);
  for (int i = first; i < std::ssize(poses); ++i) {
    const Quad away = load_quad(poses[i].lane + 3) - origin;
    const Quad weighed = away * weights[i], squared = away * away;
    for (int part = 0; part < 4; ++part) sums[part] += weighed[part];
    squares += weights[i] * ((squared[0] + squared[1]) + (squared[2] + squared[3]));
  }
  double spread = squares / whole;
  for (const double sum : sums) spread -= sum * sum / (whole * whole);
  return spread;
}

Measure as_it_is(double value) { return {static_cast<float>(value), static_cast<float>(value)}; }

Measure logged(double value, double floor) { return {static_cast<float>(value), log_above(value, floor)}; }

// The logarithm of a root mean square, from its square, which noise may have taken below zero.
Measure log_root(double square, double floor) {
  square = std::max(square, 0.0);
  return {static_cast<float>(std::sqrt(square)), log_above(square, floor * floor) / 2};
}

}  // namespace

Measures::Measures(const Inputs& inputs, int capacity, Arena& arena)
    : inputs_(inputs),
      mirror_(arena.take<int>(measure_count(inputs))),
      by_hand_(arena.take<float>(mirror_.size())),
      plain_(arena.take<float>(mirror_.size())),
      weights_(arena.take<float>(capacity)),
      activity_(arena.take<float>(capacity)),
      scratch_(arena.take<float>(capacity)) {
  for (int i = 0; i < std::ssize(mirror_); ++i) mirror_[i] = mirror_of(inputs, i);
}

float Measures::write(const Course& course, const Core& core, std::span<float> out) {
  first_ = nearest_step(core.start);
  end_ = std::min(nearest_step(core.end) + 1, course.track.count);
  std::fill(&activity_[first_], &activity_[first_] + (end_ - first_), kLeastSpeed);
  for (int tool = 0; tool < inputs_.tool_count(); ++tool) {
    const float* speed = course.steps(tool).quick_speed;
    for (int i = first_; i < end_; ++i) activity_[i] += speed[i];
  }
  weigh(core, 0, 0);
  whole_path_ = weighed_sum(activity_.data());
  measure(course, core, true);

  // The hands' measures are blended, not swapped, so that the score does not jump where they move alike.
  float lead = 0;
  for (int tool = 0; tool < inputs_.tool_count(); ++tool) {
    const int path = first_of_tool(tool) + kPath;
    if (mirror_[path] > path) lead += kLeadSharpness * (by_hand_[path] - by_hand_[mirror_[path]]);
  }
  lead_ = 0.5F + 0.5F * lead / std::sqrt(1 + lead * lead);
  for (int i = 0; i < std::ssize(out); ++i) out[i] = led(i);
  return size_;
}

void Measures::write_without(const Course& course, const Core& core, float from, float to,
                             std::span<float> out) {
  weigh(core, from, to);
  const auto stretch =
      static_cast<float>(whole_path_ / std::max(weighed_sum(activity_.data()), 0.25 * whole_path_));
  for (int i = first_; i < end_; ++i) weights_[i] *= stretch;
  measure(course, core, false);
  for (int i = 0; i < std::ssize(out); ++i) {
    // A path with a piece missing is another shape, and so only seems to wind more or less.
    const Label label = label_of(inputs_, i);
    const bool is_fault = label.kind.role == Role::kFault && i != first_of_tool(label.tool) + kWinding;
    if (is_fault || (label.extra >= 0 && i == first_of_extra(inputs_, label.extra) + kTravel))
      out[i] = led(i);
  }
}

double Measures::weighed_sum(const float* series) const {
  return weighed([=](int i, float weight) { return weight * series[i]; });
}

float* Measures::write_all(float* out, std::initializer_list<Measure> measures) const {
  for (const auto [plain, seen] : measures) {
    plain_[out - by_hand_.data()] = plain;
    *out++ = seen;
  }
  return out;
}

// A step counts for as much of it as lies in the core and outside the stretch, so nothing changes by jumps.
void Measures::weigh(const Core& core, float from, float to) {
  for (int i = first_; i < end_; ++i) {
    const auto step = static_cast<float>(i);
    const float start = std::max(step - 0.5F, core.start), end = std::min(step + 0.5F, core.end);
    const float left_out = std::max(std::min(end, to) - std::max(start, from), 0.0F);
    weights_[i] = std::max(end - start - left_out, 1e-6F);
  }
}

void Measures::measure(const Course& course, const Core& core, bool styles_too) {
  size_ = 0;
  count_ = total(first_, end_, weights_.data());
  float* out = measure_action(by_hand_.data());
  for (int tool = 0; tool < inputs_.tool_count(); ++tool)
    out = measure_tool(course, core, tool, styles_too, out);
  for (int b = 1; styles_too && b < inputs_.tool_count(); ++b) {
    for (int a = 0; a < b; ++a) out = measure_pair(course, a, b, out);
  }
  out = by_hand_.data() + first_of_extra(inputs_, 0);
  for (int extra = 0; extra < inputs_.extra_count(); ++extra) out = measure_extra(course, extra, out);
  if (course.target != nullptr) measure_target(course, core, out);
}

float* Measures::measure_action(float* out) {
  const float* activity = activity_.data();
  float* still = scratch_.data();
  const double squares = weighed([=](int i, float weight) { return weight * activity[i] * activity[i]; });
  const auto limit = static_cast<float>(kIdleShare * squares / weighed_sum(activity));
  for (int i = first_; i < end_; ++i) still[i] = idleness(activity[i] * activity[i], limit * limit);
  float rest = 0, longest = 0;
  for (int i = first_; i < end_; ++i) {
    rest = activity[i] < 2 * limit ? rest + still[i] : 0;
    longest = std::max(longest, rest);
  }
  return write_all(out, {logged(count_ / kCourseRate, 0.05), logged(weighed_sum(still) / kCourseRate, 0.2),
                         logged(longest / kCourseRate, 1)});
}

float* Measures::measure_tool(const Course& course, const Core& core, int tool, bool styles_too, float* out) {
  const Steps& steps = course.steps(tool);
  const float* quick = steps.quick_speed;
  const auto poses = course.track.column(tool);
  const Cell start = core.before[tool];

  // Shape and steadiness are averaged along the path, so that a pause thins neither out.
  float* lengths = scratch_.data();
  for (int i = first_; i < end_; ++i) lengths[i] = weights_[i] * (quick[i] + kLeastSpeed);
  const double path = total(first_, end_, lengths);
  const double pace = total(first_, end_, [=](int i) { return lengths[i] * quick[i]; }) / path + kLeastSpeed;
  const double wobble = spread_of_turns(poses.first(end_), first_, start, lengths, path);
  float reach = 0;
  Scatter scatter;
  for (int i = first_; styles_too && i < end_; ++i) {
    const Vec3 away = poses[i].position() - start.position();
    scatter.add(away, lengths[i]);
    reach = std::max(reach, dot(away, away));
  }
  const Shape shape = scatter.shape(path);
  size_ = std::max(size_, static_cast<float>(shape.radius));

  const double noise = weighed_sum(steps.noise) / count_;
  const auto idle_limit = static_cast<float>(kIdleShare * kIdleShare * pace * pace);
  const auto speed_noise = static_cast<float>(noise * noise_in_speed(0));
  float* still = scratch_.data();
  for (int i = first_; i < end_; ++i) still[i] = idleness(quick[i] * quick[i] - speed_noise, idle_limit);
  const double idle = weighed_sum(still);
  const double tremor =
      weighed([=](int i, float weight) { return weight * (1 - still[i]) * steps.tremor[i]; });
  const double changes = total(std::max(first_, 1), end_, [=, weights = weights_.data()](int i) {
    return weights[i] * std::abs(quick[i] - quick[i - 1]);
  });

  // Rounding errs slowly in a slow tool, where the noise at high frequencies does not show it.
  const double rounding = course.findings.rounding;
  const double blur = noise + kRoundingNoise * rounding * rounding * rounding / (pace + kLeastLength);
  struct {
    double swerve, turning, curving, squares, rotation;
  } sums[kScales];
  double sharpness = 0;
  for (int scale = 0; scale < kScales; ++scale) {
    const float *speed = steps.speed[scale], *bend = steps.bend[scale], *swerve = steps.swerve[scale];
    const double speeds = weighed_sum(speed);
    const auto soft = static_cast<float>(kTurnSoftening * speeds / count_);
    const float softening =
        soft * soft + static_cast<float>(kNoiseSoftening * blur * noise_in_speed(scale + 1) + 1e-9);
    float* turning = scratch_.data();
    for (int i = first_; i < end_; ++i)
      turning[i] = weights_[i] * bend[i] / (speed[i] * speed[i] + softening);
    sums[scale] = {weighed([=](int i, float weight) { return weight * quick[i] * swerve[i]; }),
                   total(first_, end_, turning),
                   total(first_, end_, [=](int i) { return turning[i] * speed[i]; }),
                   weighed([=](int i, float weight) { return weight * speed[i] * speed[i]; }),
                   weighed_sum(steps.spin[scale])};
    if (scale > 0 || !styles_too) continue;
    // How unevenly the curvature is spread along the path.
    float* curve = scratch_.data();
    const float soft_speed = std::sqrt(softening);
    for (int i = first_; i < end_; ++i)
      curve[i] = bend[i] / ((speed[i] * speed[i] + softening) * (speed[i] + soft_speed));
    const double squares =
        weighed([=](int i, float weight) { return weight * speed[i] * curve[i] * curve[i]; });
    const double curves = weighed([=](int i, float weight) { return weight * speed[i] * curve[i]; });
    sharpness = std::sqrt(squares * speeds) / (curves + 1e-9);
  }

  const double metres = path / kCourseRate;
  const double chord = length((core.after[tool] - start).position());
  out = write_all(
      out, {logged(metres, kLeastLength), logged(metres / (shape.radius + kLeastLength / 4), 0.5),
            logged(shape.radius, kLeastLength / 4), logged(shape.breadth, 0.02), logged(shape.depth, 0.02),
            logged(std::sqrt(reach), kLeastLength), logged(chord, shape.radius + kLeastLength),
            logged(pace, kLeastLength), logged(idle / kCourseRate, 0.2), logged(changes / pace, 1),
            log_root(tremor / std::max(count_ - idle, 1.0), kLeastTremor), log_root(4 * wobble, kLeastAngle),
            log_root(noise * kTrackerBand, kLeastNoise),
            logged(sums[0].curving / (sums[0].turning * pace + 1e-9), 0.1), logged(sharpness, 0.1)});

  double swerves[kScales];
  for (int scale = kScales - 1; scale >= 0; --scale) {
    const double root = sums[scale].swerve / path;
    const double hidden = blur * noise_in_swerve(scale);
    swerves[scale] = std::max(root * root * root * root - hidden, 0.0);
    if (scale == kScales - 1) continue;
    // Where noise hides a fine swerve, the coarser one tells more of it.
    const double expected = kFinerSwerve[scale] * swerves[scale + 1] + 1e-14;
    swerves[scale] =
        std::lerp(swerves[scale], expected, hidden * hidden / (hidden * hidden + expected * expected));
  }
  for (int scale = 0; scale < kScales; ++scale) {
    const auto& sum = sums[scale];
    out = write_all(
        out,
        {log_root(swerves[scale], kLeastSwerve * (1 << scale)), logged(sum.turning / kCourseRate, 0.1),
         logged(sum.curving / (sum.squares + 1e-9), 0.5), logged(sum.rotation / kCourseRate, kLeastAngle)});
  }
  return out;
}

float* Measures::measure_pair(const Course& course, int a, int b, float* out) const {
  const float *one = course.steps(a).speed[0], *other = course.steps(b).speed[0];
  const auto here = course.track.column(a), there = course.track.column(b);
  Pairs speeds, apart;
  float widest = 0;
  for (int i = first_; i < end_; ++i) {
    const float distance = length((here[i] - there[i]).position());
    speeds.add(one[i], other[i], weights_[i]);
    apart.add(distance, 0, weights_[i]);
    widest = std::max(widest, distance);
  }
  const double usual = apart.mean() + kLeastLength;
  return write_all(out, {as_it_is(speeds.correlation()), logged(apart.deviation() / usual, 0.01),
                         logged(widest / usual, 0.01), logged(usual, 0)});
}

float* Measures::measure_extra(const Course& course, int extra, float* out) const {
  const Track& track = course.track;
  float previous = track.extra(extra, std::max(first_ - 1, 0));
  // A squeeze may begin or end outside the core, so these take in where it rested.
  auto [lowest, highest] = std::minmax({track.extra(extra, 0), track.extra(extra, track.count - 1)});
  double travel = 0, squares = 0, level = 0, path = 0;
  for (int i = first_; i < end_; ++i) {
    const float value = track.extra(extra, i);
    const double change = std::abs(value - previous);
    travel += weights_[i] * change;
    squares += weights_[i] * change * change;
    level += double{weights_[i]} * activity_[i] * value;
    path += weights_[i] * activity_[i];
    lowest = std::min(lowest, value), highest = std::max(highest, value);
    previous = value;
  }
  const double least = inputs_.resting[1 + extra];
  return write_all(out, {logged(travel, 4 * least), logged(kCourseRate * squares / (travel + least), least),
                         as_it_is(level / path), as_it_is(highest), as_it_is(lowest)});
}

}  // namespace surgsdk::motion
