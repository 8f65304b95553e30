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
    const float noise = power(bands_[5](bands_[4](bands_[3](moved)))) * per_noise_;
    return {power(bands_[2](bands_[1](bands_[0](moved)))) * per_tremor_ - noise * kBandWidth, noise};
  }

 private:
  static constexpr float kBandWidth = 8.3F;  // hertz of noise that pass for tremor

  struct Biquad {
    static Biquad high_pass(double hertz, double quality);
    static Biquad low_pass(double hertz, double quality);
    static Biquad band_pass(double hertz, double width);

    Quad operator()(Quad in) {
      const Quad out = in * b0 + next + kDither;
      next = in * b1 - out * a1 + after;
      after = in * b2 - out * a2;
      return out;
    }

    float b0, b1, b2, a1, a2;
    Quad next{}, after{};
  };

  static float power(Quad axes) {
    const Quad squares = axes * axes;
    return squares[0] + squares[1] + squares[2];
  }

  Quad first_;
  Biquad bands_[6];
  float per_tremor_, per_noise_;
};

}  // namespace surgsdk::motion
