// A Target's arrays, as the runtime takes them.
#pragma once

#include "bindings.h"
#include "motion/target.h"

namespace surgsdk::python {

// The rows of an array of the shape (any, 3).
std::span<const motion::Vec3> vectors_of(const Array<float>& array);

struct TargetArrays {
  // Needs no GIL.
  Status give_to(surgsdk_stream* stream) const;

  int tool;
  Array<float> path, normals;
};

}  // namespace surgsdk::python
