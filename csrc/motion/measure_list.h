// Which measures there are, and in what order. docs/training.md describes them.
#pragma once

#include "motion/inputs.h"

namespace surgsdk::motion {

enum class Role {
  kFault,    // more is never better
  kStyle,    // the ratings say how much is best
  kContext,  // tells one task or tracker from another, and nothing of skill
};

struct Kind {
  const char* name;
  Role role;
  int scale = -1;  // from 0, the finest, where it is taken at several
};

// What a measure is of: the whole action, a tool, two tools, or an extra channel. The rest are -1.
struct Label {
  Kind kind;
  int tool = -1, other_tool = -1, extra = -1;
};

int measure_count(const Inputs& inputs);
Label label_of(const Inputs& inputs, int measure);

// A tool's measures begin with these.
enum { kPath, kWinding };
int first_of_tool(int tool);
// And an extra channel's with this.
enum { kTravel };
int first_of_extra(const Inputs& inputs, int extra);
// Those against a target come last.
int first_of_target(const Inputs& inputs);

// The same measure of the other hand, or else the measure itself.
int mirror_of(const Inputs& inputs, int measure);

}  // namespace surgsdk::motion
