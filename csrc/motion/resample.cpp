#include "motion/resample.h"

#include <algorithm>

#include "motion/quad.h"

namespace surgsdk::motion {
namespace {

// Integrates the straight lines between frames from one border of a step to the next, by trapezoids.
template <int Columns>
void average(const Frames& frames, double interval, int first_column, Track& track) {
  constexpr int kQuads = Columns * kLanes / 4;
  const Cell* in[Columns];
  Cell* out[Columns];
  for (int i = 0; i < Columns; ++i) {
    in[i] = frames.column(first_column + i).data();
    out[i] = track.column(first_column + i).data();
  }
  const auto quad = [&](int frame, int q) { return load_quad(in[q / 2][frame].lane + q % 2 * 4); };
  const double *time = frames.time.data(), start = time[0], per_interval = 1 / interval;
  const auto steps_to = [&](int frame) { return (time[frame] - start) * per_interval; };
  const int last_frame = frames.count - 1, last_step = track.count - 1;
  int next = 1;
  double previous_at = 0;
  double next_at = steps_to(1);
  double at = 0;
  Quad value[kQuads];
  for (int q = 0; q < kQuads; ++q) value[q] = quad(0, q);
  for (int step = 0; step < last_step; ++step) {
    const double border = step + 0.5;
    Quad area[kQuads] = {};
    while (next_at < border && next < last_frame) {
      for (int q = 0; q < kQuads; ++q) {
        area[q] = area[q] + (value[q] + quad(next, q)) * static_cast<float>(next_at - at);
        value[q] = quad(next, q);
      }
      at = previous_at = next_at;
      next_at = steps_to(++next);
    }
    const float share = static_cast<float>(border - previous_at) / static_cast<float>(next_at - previous_at);
    for (int q = 0; q < kQuads; ++q) {
      const Quad at_border = quad(next - 1, q) + (quad(next, q) - quad(next - 1, q)) * share;
      store_quad(out[q / 2][step].lane + q % 2 * 4,
                 (area[q] + (value[q] + at_border) * static_cast<float>(border - at)) * 0.5F);
      value[q] = at_border;
    }
    at = border;
  }
  for (int i = 0; i < Columns; ++i) out[i][0] = in[i][0], out[i][last_step] = in[i][last_frame];
}

}  // namespace

int step_count(double duration, float rate, int least) {
  return std::max(least, static_cast<int>(duration * rate + 1.5));
}

void resample(const Frames& frames, int steps, Track& track) {
  const double interval = frames.duration() / (steps - 1);
  track.count = steps;
  track.interval = static_cast<float>(interval);
  track.origin = frames.origin;
  // Two columns share the walk through the times, and still fit in registers.
  for (int i = 0; i + 1 < frames.columns; i += 2) average<2>(frames, interval, i, track);
  if (frames.columns % 2 != 0) average<1>(frames, interval, frames.columns - 1, track);
}

}  // namespace surgsdk::motion
