#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "motion/smoothness.h"

using namespace surgsdk::motion;

TEST_CASE("a Gaussian speed profile has the smoothness that SPARC's author publishes") {
  std::vector<float> speed(200);
  for (int i = 0; i < 200; ++i) speed[i] = static_cast<float>(std::exp(-5 * std::pow(i / 100.0 - 1, 2)));
  std::vector<float> scratch(sparc_scratch_size(200));
  CHECK(sparc(speed, 0.01F, scratch) == doctest::Approx(-1.41403).epsilon(1e-5));
  CHECK(log_dimensionless_jerk(speed) == doctest::Approx(-5.81636).epsilon(1e-5));
}

TEST_CASE("SPARC agrees with its definition, whatever the length") {
  for (const size_t count : {11, 64, 65, 700}) {
    std::vector<float> speed(count);
    for (size_t i = 0; i < count; ++i) speed[i] = 1 + std::sin(0.7F * static_cast<float>(i * i % 97));
    const size_t padded = 16 * std::bit_ceil(count);
    std::vector<double> magnitude;
    for (size_t bin = 0; bin <= padded / 8; ++bin) {  // up to 10 Hz, at 80 samples a second
      const auto turn =
          std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(bin) / static_cast<double>(padded));
      std::complex<double> sum;
      for (const double value : speed) sum = sum * turn + value;
      magnitude.push_back(std::abs(sum));
    }
    while (magnitude.back() < 0.05 * magnitude[0]) magnitude.pop_back();
    double arc = 0;
    for (size_t bin = 1; bin < magnitude.size(); ++bin)
      arc += std::hypot(1 / static_cast<double>(magnitude.size() - 1),
                        (magnitude[bin] - magnitude[bin - 1]) / magnitude[0]);
    std::vector<float> scratch(sparc_scratch_size(static_cast<int>(count)));
    CHECK(sparc(speed, 0.0125F, scratch) == doctest::Approx(-arc).epsilon(1e-4));
  }
}
