// Tremor, told from a tracker's noise: a hand shakes at 6 to 12 Hz, and noise is as strong above that.
#pragma once

#include "motion/frames.h"
#include "motion/quad.h"

namespace surgsdk::motion {

class TremorMeter {
 public:
  // For a standard track that begins at `first`, made from poses that came this many seconds apart.
  TremorMeter(float update_interval, const Cell& first);

  // Powers, summed over the axes. They are right on average, and so `tremor` can be negative.
  struct Reading {
    float tremor;  // in m²
    float noise;   // in m² for each hertz
  };

  // Takes the track's next step.
  Reading operator()(const Cell& pose) {
    const Quad moved = load_quad(pose.lane) - first_;
    const float noise = power(above_(above_(above_(moved, stages_[0]), stages_[1]), stages_[2])) * per_noise_;
    return {power(cutoffs_[2](cutoffs_[1](cutoffs_[0](moved)))) * per_tremor_ - noise * kBandWidth, noise};
  }

 private:
  static constexpr float kBandWidth = 8.3F;  // hertz of noise that pass for tremor

  // Biquads, whose taps on the input are so alike that they share products.
  struct Memory {
    Quad next{}, after{};
  };

  struct Cutoff {
    static Cutoff high_pass(double hertz, double quality);
    static Cutoff low_pass(double hertz, double quality);

    Quad operator()(Quad in) {
      const Quad outer = in * b0, out = outer + memory.next + kDither;
      memory = {in * b1 - out * a1 + memory.after, outer - out * a2};
      return out;
    }

    float b0, b1, a1, a2;
    Memory memory;
  };

  struct BandPass {
    static BandPass around(double hertz, double width);

    Quad operator()(Quad in, Memory& memory) const {
      const Quad outer = in * b0, out = outer + memory.next + kDither;
      memory = {memory.after - out * a1, out * minus_a2 - outer};
      return out;
    }

    float b0, a1, minus_a2;
  };

  static float power(Quad axes) {
    const Quad squares = axes * axes;
    return squares[0] + squares[1] + squares[2];
  }

  Quad first_;
  Cutoff cutoffs_[3];
  BandPass above_;
  Memory stages_[3];
  float per_tremor_, per_noise_;
};

}  // namespace surgsdk::motion
