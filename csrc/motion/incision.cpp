#include "motion/incision.h"

namespace surgsdk::motion {
namespace {

// The tool covers the line while it is within this share of its length to the side, and these tolerances
// above.
constexpr float kCoveringOffset = 0.1F;
constexpr float kCoveringHeight = 1.5F;
constexpr float kLeastTravel = 1e-7F;  // so that a stab has means too

}  // namespace

Incision::Incision(const Target& target, const Cell& first)
    : target_(target), last_(first.position()), trailing_(last_.x) {
  add(first, 1, 0);
}

void Incision::add(const Cell& pose, float weight, float seconds) {
  const Vec3 at = pose.position();
  const float tolerance = target_.tolerance();
  if (std::min(at.y, last_.y) <= kCoveringHeight * tolerance &&
      std::min(std::abs(at.z), std::abs(last_.z)) <= kCoveringOffset * target_.length()) {
    cover(std::min(at.x, last_.x), std::max(at.x, last_.x));
  }
  last_ = at;
  reached_ = {std::min(reached_.from, at.x), std::max(reached_.to, at.x)};
  if (target_.touches(at)) seconds_ += seconds;

  const float travel = std::clamp(trailing_, at.x - tolerance, at.x + tolerance) - trailing_;
  trailing_ += travel;
  (travel > 0 ? forwards_ : backwards_) += weight * std::abs(travel);
  const float share = weight * (std::abs(travel) + kLeastTravel);
  const Vec3 up = rotated({0, 1, 0}, normalised(pose.rotation()));
  weight_ += share;
  squared_offset_ += share * at.z * at.z;
  depth_ -= share * at.y;
  squared_lean_ += share * up.z * up.z;
  up_ = up_ + up * share;
  if (weight < 0.5F) return;
  widest_ = std::max(widest_, std::abs(at.z));
  deepest_ = std::max(deepest_, -at.y);
}

void Incision::cover(float from, float to) {
  const float scale = kParts / target_.length();
  from = std::clamp(from * scale, 0.0F, float{kParts});
  to = std::clamp(to * scale, 0.0F, float{kParts});
  for (int part = static_cast<int>(from); static_cast<float>(part) < to; ++part) {
    const auto start = static_cast<float>(part);
    covered_[part] = {std::min(covered_[part].from, std::max(from, start)),
                      std::max(covered_[part].to, std::min(to, start + 1))};
  }
}

float Incision::coverage() const {
  float parts = 0;
  for (const auto& [from, to] : covered_) parts += std::max(to - from, 0.0F);
  return parts / kParts;
}

float Incision::direction() const {
  return static_cast<float>((forwards_ - backwards_) / (forwards_ + backwards_ + 1e-12));
}

float Incision::overshoot() const {
  return std::max(-reached_.from, 0.0F) + std::max(reached_.to - target_.length(), 0.0F);
}

float Incision::blade_cosine() const { return std::clamp(up_.y / (length(up_) + 1e-30F), -1.0F, 1.0F); }

TargetMetrics Incision::metrics(bool has_rotation) const {
  const auto lean = static_cast<float>(std::sqrt(std::min(squared_lean_ / weight_, 1.0)));
  return {static_cast<float>(std::sqrt(squared_offset_ / weight_)),
          widest_,
          static_cast<float>(depth_ / weight_),
          deepest_,
          coverage(),
          overshoot(),
          direction(),
          has_rotation ? std::acos(blade_cosine()) : 0,
          has_rotation ? std::asin(lean) : 0,
          static_cast<float>(seconds_)};
}

TargetMetrics measure_against(const Target& target, const Track& track) {
  const auto poses = track.column(target.tool);
  const Cell origin = Cell::pose(track.origin, {}, 0);
  Incision incision(target, poses[0] + origin);
  for (const Cell& pose : poses.subspan(1)) incision.add(pose + origin, 1, track.interval);
  return incision.metrics(track.inputs.tools[target.tool].has_rotation);
}

}  // namespace surgsdk::motion
