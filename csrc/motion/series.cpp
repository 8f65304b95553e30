#include "motion/series.h"

namespace surgsdk::motion {

void add_to(double* __restrict parts, const float* values, int count) {
  for (; count >= kTotalParts; count -= kTotalParts, values += kTotalParts) {
    for (int part = 0; part < kTotalParts; ++part) parts[part] += values[part];
  }
  for (int part = 0; part < count; ++part) parts[part] += values[part];
}

}  // namespace surgsdk::motion
