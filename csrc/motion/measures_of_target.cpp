// The measures that a model gains with a target.
#include "motion/incision.h"
#include "motion/measures.h"
#include "motion/shape.h"

namespace surgsdk::motion {
namespace {

constexpr int kSettlings = 4;

// Where the tool dwelt in these steps, starting from a guess. Unlike the guess, that hardly depends on the
// frame at which the contact was cut out.
Cell dwelling(std::span<const Cell> poses, Cell place, float radius) {
  for (int round = 0; round < kSettlings; ++round) {
    Cell sum{};
    float weights = 1e-6F;
    for (const Cell& pose : poses) {
      const Vec3 away = (pose - place).position() * (1 / radius);
      const float weight = 1 / ((1 + dot(away, away)) * (1 + dot(away, away)));
      sum = sum + (pose - place) * weight;
      weights += weight;
    }
    place = place + sum * (1 / weights);
  }
  return place;
}

// The logarithm of odds, which grows steeply towards the bad end. The floors keep it finite.
float log_odds(double bad, double bad_floor, double good) {
  return log_above(std::max(bad, 0.0), bad_floor) - log_above(std::max(good, 0.0), 0.02);
}

}  // namespace

// The cut reaches from one place of rest to the other, however the tool swayed there.
void Measures::measure_target(const Course& course, const Core& core, float* out) const {
  const Target& target = *course.target;
  const float tolerance = target.tolerance();
  const auto poses = course.track.column(target.tool);
  const Cell origin = Cell::pose(course.track.origin, {}, 0);
  Incision incision(target,
                    dwelling(poses.first(first_), core.before[target.tool], 1.5F * tolerance) + origin);
  for (int i = first_; i < end_; ++i) incision.add(poses[i] + origin, weights_[i], 0);
  incision.add(dwelling(poses.subspan(end_), core.after[target.tool], 1.5F * tolerance) + origin, 1, 0);

  const auto [offset, widest, depth, deepest, coverage, overshoot, direction, angle, lean, seconds] =
      incision.metrics(inputs_.tools[target.tool].has_rotation);
  // An action that is not over has left nothing uncut, and neither end need be met more exactly than the
  // surface.
  const float uncut = course.is_whole ? 1 - coverage : 0;
  const float missed = std::max(uncut - 2 * tolerance / target.length(), 0.0F);
  const float plunge = std::max(deepest, 0.0F), backwards = (1 - direction) / 2;
  write_all(out, {{offset, log_above(offset, 2 * tolerance)},
                  {plunge, log_above(plunge, 2 * tolerance)},
                  {uncut * target.length(), log_odds(missed, 0.15, 1 - missed)},
                  {overshoot, log_above(overshoot / target.length(), 0.15)},
                  {backwards, log_odds(2 * backwards, 0.2, 1 + direction)},
                  {angle, log_odds(1 - std::cos(angle), 0.5, 1 + std::cos(angle))},
                  {lean, log_above(lean, 0.2)},
                  {depth, log_above(std::max(depth + tolerance, 0.0F), tolerance)}});
}

}  // namespace surgsdk::motion
