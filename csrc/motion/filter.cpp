#include "motion/filter.h"

#include <algorithm>
#include <numbers>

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

  void rest_at(const Cell& value) { in1_ = in2_ = out1_ = out2_ = value; }

  // Written in differences, so that a tool at rest stays exactly at rest.
  Cell operator()(const Cell& in) {
    const Cell pull = (in + in2_) + (in1_ + in1_) - out1_ * 4;
    const Cell out = out1_ + (out1_ - out2_) * momentum_ + (pull + kDither) * gain_;
    in2_ = in1_, in1_ = in, out2_ = out1_, out1_ = out;
    return out;
  }

 private:
  float gain_, momentum_;
  Cell in1_{}, in2_{}, out1_{}, out2_{};
};

// Each end is extended by its reflection through the last point, which keeps the position and speed there.
void filter_column(Butterworth filter, std::span<Cell> cells) {
  const int last = static_cast<int>(cells.size()) - 1;
  const auto before = [&](int steps) { return cells[0] * 2 - cells[std::min(steps, last)]; };
  Cell tail[kPadding];
  for (int i = 0; i < kPadding; ++i) tail[i] = cells[last] * 2 - cells[std::max(last - 1 - i, 0)];

  filter.rest_at(before(kPadding));
  for (int i = kPadding; i > 0; --i) filter(before(i));
  for (Cell& cell : cells) cell = filter(cell);
  for (Cell& cell : tail) cell = filter(cell);

  filter.rest_at(tail[kPadding - 1]);
  for (int i = kPadding - 1; i >= 0; --i) filter(tail[i]);
  for (int i = last; i >= 0; --i) cells[i] = filter(cells[i]);
}

}  // namespace

void low_pass(Track& standard) {
  const Butterworth filter(kCutoff * standard.interval);
  for (int i = 0; i < standard.columns; ++i) filter_column(filter, standard.column(i));
}

}  // namespace surgsdk::motion
