#include "motion/measure_list.h"

#include <algorithm>

namespace surgsdk::motion {
namespace {

using enum Role;

// In the order in which measures.cpp writes them. Each is a logarithm, but for `coordination` and the extra
// channels' `level`, `highest` and `lowest`.
constexpr Kind kOfAction[] = {{"time", kFault}, {"hesitation", kFault}, {"longest_rest", kContext}};
constexpr Kind kOfTool[] = {
    {"path", kFault},       {"winding", kFault},      {"size", kStyle},        {"breadth", kStyle},
    {"depth", kStyle},      {"reach", kStyle},        {"chord", kStyle},       {"pace", kStyle},
    {"idle", kFault},       {"unevenness", kFault},   {"tremor", kFault},      {"wobble", kFault},
    {"noise", kContext},    {"cornering", kStyle},    {"sharpness", kStyle},   {"swerve", kFault, 0},
    {"turning", kFault, 0}, {"curvature", kFault, 0}, {"rotation", kFault, 0}, {"swerve", kFault, 1},
    {"turning", kFault, 1}, {"curvature", kFault, 1}, {"rotation", kFault, 1}, {"swerve", kFault, 2},
    {"turning", kFault, 2}, {"curvature", kFault, 2}, {"rotation", kFault, 2}};
constexpr Kind kOfPair[] = {
    {"coordination", kStyle}, {"spreading", kStyle}, {"stretch", kStyle}, {"spacing", kContext}};
constexpr Kind kOfExtra[] = {
    {"travel", kStyle}, {"briskness", kStyle}, {"level", kStyle}, {"highest", kStyle}, {"lowest", kStyle}};
// In the order in which measures_of_target.cpp writes them.
constexpr Kind kOfTarget[] = {{"offset", kFault},    {"plunge", kFault},       {"uncut", kFault},
                              {"overshoot", kFault}, {"backtracking", kFault}, {"blade_angle", kFault},
                              {"lean", kFault},      {"cut_depth", kStyle}};
constexpr int kPerAction = std::size(kOfAction), kPerTool = std::size(kOfTool), kPerPair = std::size(kOfPair),
              kPerExtra = std::size(kOfExtra);

int partner_of(const Inputs& inputs, int tool) {
  const int partner = tool < 0 ? -1 : inputs.tools[tool].partner;
  return partner >= 0 && inputs.tools[partner].partner == tool ? partner : tool;
}

// Such as "right_gripper" for "left_gripper".
int extra_of_other_hand(const Inputs& inputs, int extra) {
  const auto after = [&](int channel, int tool) {
    const char *name = inputs.extras[channel], *prefix = inputs.tools[tool].name;
    while (*prefix != 0 && *name == *prefix) ++name, ++prefix;
    return *prefix == 0 ? name : nullptr;
  };
  const auto same = [](const char* a, const char* b) {
    while (*a != 0 && *a == *b) ++a, ++b;
    return *a == *b;
  };
  for (int tool = 0; tool < inputs.tool_count(); ++tool) {
    const char* own = after(extra, tool);
    for (int other = 0; own != nullptr && other < inputs.extra_count(); ++other) {
      const char* theirs = after(other, partner_of(inputs, tool));
      if (theirs != nullptr && same(own, theirs)) return other;
    }
  }
  return extra;
}

int pair_count(int tools) { return tools * (tools - 1) / 2; }
int first_of_pair(const Inputs& inputs, int a, int b) {
  return first_of_tool(inputs.tool_count()) + (pair_count(std::max(a, b)) + std::min(a, b)) * kPerPair;
}

}  // namespace

int first_of_tool(int tool) { return kPerAction + tool * kPerTool; }

int first_of_extra(const Inputs& inputs, int extra) {
  return first_of_pair(inputs, 0, inputs.tool_count()) + extra * kPerExtra;
}

int first_of_target(const Inputs& inputs) { return first_of_extra(inputs, inputs.extra_count()); }

int measure_count(const Inputs& inputs) {
  return first_of_target(inputs) + (inputs.needs_target ? static_cast<int>(std::size(kOfTarget)) : 0);
}

Label label_of(const Inputs& inputs, int measure) {
  if (measure < kPerAction) return {kOfAction[measure]};
  if (const int at = measure - first_of_target(inputs); at >= 0) return {kOfTarget[at]};
  if (const int at = measure - first_of_extra(inputs, 0); at >= 0)
    return {.kind = kOfExtra[at % kPerExtra], .extra = at / kPerExtra};
  if (const int at = measure - first_of_tool(inputs.tool_count()); at >= 0) {
    int second = 1;
    while (pair_count(second + 1) <= at / kPerPair) ++second;
    return {kOfPair[at % kPerPair], at / kPerPair - pair_count(second), second};
  }
  return {kOfTool[(measure - kPerAction) % kPerTool], (measure - kPerAction) / kPerTool};
}

int mirror_of(const Inputs& inputs, int measure) {
  const auto [kind, tool, other, extra] = label_of(inputs, measure);
  const int partner = partner_of(inputs, tool);
  if (extra >= 0) return measure + (extra_of_other_hand(inputs, extra) - extra) * kPerExtra;
  if (other < 0) return measure + (partner - tool) * kPerTool;
  return measure + first_of_pair(inputs, partner, partner_of(inputs, other)) -
         first_of_pair(inputs, tool, other);
}

}  // namespace surgsdk::motion
