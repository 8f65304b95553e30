#include "motion/target.h"

#include "motion/clean.h"

namespace surgsdk::motion {
namespace {

constexpr int kPoints = 257;
// A tangent spans this many points to each side, so that a curve drawn with few corners turns smoothly.
constexpr int kTangentReach = 12;
constexpr double kShortest = 0.001, kLongest = 2;  // metres
constexpr float kLeastSine = 0.2F;                 // of the angle between a normal and the line
// Further from the line than this, a tool touches some other part of the scene.
constexpr float kReachShare = 0.8F, kLeastReach = 0.01F, kMostReach = 0.1F;
constexpr float kAstray = 3;  // tolerances from the line, at which another part of it may be meant

Vec3 unit(Vec3 v) { return v * (1 / (length(v) + 1e-30F)); }

bool is_usable(Vec3 v) { return dot(v, v) < kLargestCoordinate * kLargestCoordinate; }

Vec3 converted(Vec3 v, const Axes& axes) {
  float parts[] = {v.x, v.y, v.z};
  axes.convert<float>(parts, nullptr);
  return {parts[0], parts[1], parts[2]};
}

// The shortest rotation between unit vectors. Opposite ones turn about `fallback`, which is square to them.
Quaternion arc(Vec3 from, Vec3 to, Vec3 fallback) {
  const Vec3 half = from + to;
  if (dot(half, half) < 1e-8F) return {fallback.x, fallback.y, fallback.z, 0};
  const Vec3 axis = cross(from, half);
  return normalised({axis.x, axis.y, axis.z, dot(half, half) / 2});
}

}  // namespace

Target::Target(Arena& arena)
    : line_(arena.take<Vec3>(kPoints)),
      tangents_(arena.take<Vec3>(kPoints)),
      normals_(arena.take<Vec3>(kPoints)),
      turns_(arena.take<Quaternion>(kPoints)) {}

Status Target::set(int of_tool, std::span<const Vec3> path, std::span<const Vec3> normals, const Axes& axes) {
  clear();
  if (!std::ranges::all_of(path, is_usable) || !std::ranges::all_of(normals, is_usable))
    return SURGSDK_TARGET_NOT_FINITE;
  const double metres = Polyline::length_of(path) * axes.metres_per_unit;
  if (metres == 0) return SURGSDK_TARGET_NOT_A_LINE;
  if (metres < kShortest || metres > kLongest) return SURGSDK_TARGET_UNITS;
  if ((normals.size() != 1 && normals.size() != path.size()) ||
      std::ranges::any_of(normals, [](Vec3 normal) { return dot(normal, normal) < 1e-20F; })) {
    return SURGSDK_TARGET_BAD_NORMAL;
  }
  line_.follow(path, [&](int i, size_t corner, float share) {
    const Vec3 normal =
        normals.size() == 1 ? normals[0] : lerp(unit(normals[corner]), unit(normals[corner + 1]), share);
    normals_[i] = converted(unit(normal), axes);
    line_.points[i] = converted(line_.points[i], axes) * axes.metres_per_unit;
  });
  line_.spacing *= axes.metres_per_unit;
  SURGSDK_TRY(orient());
  tool = of_tool;
  return SURGSDK_OK;
}

// Each turn is the one before, carried along the line and then rolled onto the normal.
Status Target::orient() {
  constexpr Vec3 kAlong{1, 0, 0}, kUp{0, 1, 0};
  Quaternion turn{0, 0, 0, 1};
  for (int i = 0; i < kPoints; ++i) {
    const int reach = std::clamp(std::min(i, kPoints - 1 - i), 1, kTangentReach);
    const Vec3 chord = line_.points[std::min(i + reach, kPoints - 1)] - line_.points[std::max(i - reach, 0)];
    // Where the line doubles back exactly, it has no direction of its own.
    tangents_[i] = dot(chord, chord) > 0 || i == 0 ? unit(chord) : tangents_[i - 1];
    const Vec3 up = normals_[i] - tangents_[i] * dot(normals_[i], tangents_[i]);
    if (motion::length(up) < kLeastSine) return SURGSDK_TARGET_BAD_NORMAL;
    turn = arc(rotated(tangents_[i], turn), kAlong, kUp) * turn;
    turn = normalised(arc(rotated(unit(up), turn), kUp, kAlong) * turn);
    turns_[i] = turn;
  }
  return SURGSDK_OK;
}

int Target::nearest_segment(Vec3 position, int hint) const {
  return walk(position, std::min(static_cast<int>(line_.nearest(position, hint).index), kPoints - 2));
}

// To the segment between whose ends' cross-sections the position lies, which changes without jumps.
int Target::walk(Vec3 position, int segment) const {
  while (segment > 0 && ahead(position, segment) < 0) --segment;
  while (segment < kPoints - 2 && ahead(position, segment + 1) >= 0) ++segment;
  return segment;
}

Cell Target::unrolled(const Cell& pose, int& segment) const {
  const Vec3 position = pose.position();
  const auto distance = [&](int point) { return motion::length(position - line_.points[point]); };
  // A line may close or cross itself, so a tool keeps to the part that it was on, and begins at the start.
  const bool is_new = segment == kAnywhere;
  segment = walk(position, std::max(segment, 0));
  if (const float astray = kAstray * tolerance(); distance(segment) > astray) {
    const int other = nearest_segment(position, segment);
    if (distance(other) < (is_new ? distance(segment) - astray : distance(segment) / 2)) segment = other;
  }
  const float past = ahead(position, segment), short_of = -ahead(position, segment + 1);
  const float share = past <= 0 ? 0 : short_of <= 0 ? 1 : past / (past + short_of);
  const Quaternion turn = normalised(turns_[segment] - (turns_[segment] - turns_[segment + 1]) * share);
  Vec3 at = rotated(position - lerp(line_.points[segment], line_.points[segment + 1], share), turn);
  at.x += (static_cast<float>(segment) + share) * line_.spacing;
  return Cell::pose(at, turn * pose.rotation(), pose.lane[kLanes - 1]);
}

void Target::unroll(Frames& frames) const {
  const Rigid to_start{.from = line_.points[0], .turn = turns_[0]};
  for (int column = 0; column < frames.inputs.tool_count(); ++column) {
    const bool has_rotation = frames.inputs.tools[column].has_rotation;
    int segment = kAnywhere;
    for (Cell& pose : frames.column(column)) {
      if (!is_tracked(pose)) continue;
      const Cell moved = column == tool ? unrolled(pose, segment) : to_start(pose);
      pose = has_rotation ? moved : Cell::pose(moved.position(), pose.rotation(), 1);
    }
  }
}

bool Target::is_within_reach(Vec3 at) const {
  const float reach = std::clamp(kReachShare * length(), kLeastReach, kMostReach);
  return motion::length({beyond_ends(at), at.y / 2, at.z}) <= reach;
}

}  // namespace surgsdk::motion
