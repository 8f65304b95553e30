#include "motion/filter.h"

#include <algorithm>
#include <numbers>

#include "motion/quad.h"

namespace surgsdk::motion {
namespace {

constexpr float kCutoff = 6;
constexpr int kPadding = 15;

class Butterworth {
 public:
  explicit Butterworth(float cycles_per_step) {
    const double k = std::tan(std::numbers::pi * cycles_per_step);
    const double norm = 1 / (1 + std::numbers::sqrt2 * k + k * k);
    gain_ = static_cast<float>(k * k * norm);
    momentum_ = static_cast<float>((1 - std::numbers::sqrt2 * k + k * k) * norm);
  }

  void rest_at(const Cell& value) {
    for (int half = 0; half < kHalves; ++half) {
      const Quad quad = load_quad(value.lane + 4 * half);
      states_[half] = {quad, quad, quad, quad};
    }
  }

  // In place. It is written in differences, so that a tool at rest stays exactly at rest.
  void operator()(Cell& cell) {
    for (int half = 0; half < kHalves; ++half) {
      auto& [in1, in2, out1, out2] = states_[half];
      const Quad in = load_quad(cell.lane + 4 * half);
      const Quad pull = (in + in2) + (in1 + in1) - out1 * 4.0F;
      const Quad out = out1 + (out1 - out2) * momentum_ + (pull + kDither) * gain_;
      in2 = in1, in1 = in, out2 = out1, out1 = out;
      store_quad(cell.lane + 4 * half, out);
    }
  }

 private:
  static constexpr int kHalves = kLanes / 4;

  float gain_, momentum_;
  struct {
    Quad in1, in2, out1, out2;
  } states_[kHalves] = {};
};

// Each end is extended by its reflection through the last point, which keeps the position and speed there.
void filter_column(Butterworth filter, std::span<Cell> cells) {
  const int last = static_cast<int>(cells.size()) - 1;
  Cell head[kPadding], tail[kPadding];
  for (int i = 0; i < kPadding; ++i) {
    head[i] = cells[0] * 2 - cells[std::min(kPadding - i, last)];
    tail[i] = cells[last] * 2 - cells[std::max(last - 1 - i, 0)];
  }

  filter.rest_at(head[0]);
  for (Cell& cell : head) filter(cell);
  for (Cell& cell : cells) filter(cell);
  for (Cell& cell : tail) filter(cell);

  filter.rest_at(tail[kPadding - 1]);
  for (int i = kPadding - 1; i >= 0; --i) filter(tail[i]);
  for (int i = last; i >= 0; --i) filter(cells[i]);
}

}  // namespace

void low_pass(Track& standard) {
  const Butterworth filter(kCutoff * standard.interval);
  for (int i = 0; i < standard.columns; ++i) filter_column(filter, standard.column(i));
}

}  // namespace surgsdk::motion
