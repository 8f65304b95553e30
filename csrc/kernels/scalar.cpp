// Plain C++, for any CPU. It defines what each operation means; the other tiers must match it bit for bit.
#include <algorithm>
#include <bit>

#define SURGSDK_PORTABLE
#include "kernels/tier.h"

namespace surgsdk::kernels {
namespace {

// A strip is 64 bytes. Integer arithmetic wraps.
struct Ints {
  uint32_t part[kLanes];
};
struct Floats {
  float part[kLanes];
};
struct Shorts {
  int16_t part[2 * kLanes];
};
struct Bytes {
  uint8_t part[4 * kLanes];
};
using Mask = Ints;

Ints load(const int32_t* from) { SURGSDK_EACH(Ints, from[i]); }
Floats load(const float* from) { SURGSDK_EACH(Floats, from[i]); }
Shorts load(const int16_t* from) { SURGSDK_EACH(Shorts, from[i]); }
void store(int32_t* to, const Ints& a) { std::memcpy(to, &a, sizeof a); }
void store(float* to, const Floats& a) { std::memcpy(to, &a, sizeof a); }
void store(int16_t* to, const Shorts& a) { std::memcpy(to, &a, sizeof a); }
void store(uint8_t* to, const Bytes& a) { std::memcpy(to, &a, sizeof a); }

Ints ints(uint32_t value) { SURGSDK_EACH(Ints, value); }
Ints widen(const uint8_t* from) { SURGSDK_EACH(Ints, from[i]); }
// Each lane must lie within 0 to 255.
void narrow(uint8_t* to, Ints a) {
  for (int i = 0; i < kLanes; ++i) to[i] = static_cast<uint8_t>(a.part[i]);
}
Ints operator+(Ints a, Ints b) { SURGSDK_EACH(Ints, a.part[i] + b.part[i]); }
Ints operator*(Ints a, Ints b) { SURGSDK_EACH(Ints, a.part[i] * b.part[i]); }
Ints operator&(Ints a, Ints b) { SURGSDK_EACH(Ints, a.part[i] & b.part[i]); }
Ints operator|(Ints a, Ints b) { SURGSDK_EACH(Ints, a.part[i] | b.part[i]); }
Ints operator^(Ints a, Ints b) { SURGSDK_EACH(Ints, a.part[i] ^ b.part[i]); }
template <int Bits>
Ints shift_right(Ints a) {
  SURGSDK_EACH(Ints, a.part[i] >> Bits);
}

// Only what fits in 16 bits need be exact, since `pack` comes next.
Ints shift_signed(Ints a, Ints b) { SURGSDK_EACH(Ints, int32_t(a.part[i]) >> b.part[i]); }
Ints at_least(Ints a, Ints b) { SURGSDK_EACH(Ints, std::max<int32_t>(a.part[i], b.part[i])); }
Ints at_most(Ints a, Ints b) { SURGSDK_EACH(Ints, std::min<int32_t>(a.part[i], b.part[i])); }

// Each lane of `bit` has one bit set.
Mask test(Ints a, Ints bit) { SURGSDK_EACH(Mask, (a.part[i] & bit.part[i]) != 0 ? ~0U : 0U); }
// Lane i tests bit i.
Mask spread(uint32_t bits) { return test(ints(bits), load(kLaneBits)); }
Ints add_if(Mask mask, Ints a, Ints b) { return a + (b & mask); }
Floats add_if(Mask mask, Floats a, Floats b) {
  SURGSDK_EACH(Floats, a.part[i] + std::bit_cast<float>(std::bit_cast<uint32_t>(b.part[i]) & mask.part[i]));
}

Floats floats(float value) { SURGSDK_EACH(Floats, value); }
Floats to_floats(Ints a) { SURGSDK_EACH(Floats, static_cast<float>(static_cast<int32_t>(a.part[i]))); }
Floats as_floats(Ints a) { return std::bit_cast<Floats>(a); }
// Ties go to even. Adding 1.5 * 2^23 leaves the integer in the low bits, for anything within +-2^22.
Ints nearest(Floats a) { SURGSDK_EACH(Ints, std::bit_cast<uint32_t>(a.part[i] + 0x1.8p23F) - 0x4b400000); }
Floats operator+(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] + b.part[i]); }
Floats operator-(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] - b.part[i]); }
Floats operator*(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] * b.part[i]); }
Floats operator/(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] / b.part[i]); }
// Where `a` is NaN these give the bound, which must not be.
Floats at_least(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] > b.part[i] ? a.part[i] : b.part[i]); }
Floats at_most(Floats a, Floats b) { SURGSDK_EACH(Floats, a.part[i] < b.part[i] ? a.part[i] : b.part[i]); }

Shorts shorts(int16_t value) { SURGSDK_EACH(Shorts, value); }
Shorts operator+(Shorts a, Shorts b) { SURGSDK_EACH(Shorts, int16_t(a.part[i] + b.part[i])); }
Shorts at_least(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, std::max); }
Shorts at_most(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, std::min); }
template <int Half>
Ints widen_half(Shorts a) {
  SURGSDK_EACH(Ints, a.part[Half * kLanes + i]);
}
// a * b / 2^15, with ties going up. They may not both be -2^15.
Shorts rounded_product(Shorts a, Shorts b) {
  SURGSDK_EACH(Shorts, int16_t((a.part[i] * b.part[i] + 0x4000) >> 15));
}

// Both saturate. The first may leave its lanes in any order, which the second then undoes.
Shorts pack(Ints a, Ints b) {
  Shorts both;
  for (int i = 0; i < kLanes; ++i) {
    both.part[i] = int16_t(std::clamp<int32_t>(a.part[i], INT16_MIN, INT16_MAX));
    both.part[kLanes + i] = int16_t(std::clamp<int32_t>(b.part[i], INT16_MIN, INT16_MAX));
  }
  return both;
}
Bytes pack(Shorts a, Shorts b) {
  Bytes both;
  for (int i = 0; i < 2 * kLanes; ++i) {
    both.part[i] = uint8_t(std::clamp<int16_t>(a.part[i], 0, 255));
    both.part[2 * kLanes + i] = uint8_t(std::clamp<int16_t>(b.part[i], 0, 255));
  }
  return both;
}
// Cuts the strip into equal rows.
template <int Rows>
void store_rows(uint8_t* to, ptrdiff_t pitch, const Bytes& a) {
  for (int r = 0; r < Rows; ++r) std::memcpy(to + r * pitch, a.part + r * sizeof a / Rows, sizeof a / Rows);
}
Bytes at_least(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, std::max); }
Bytes at_most(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, std::min); }

// Asks the compiler to leave a running sum in its register, and changes nothing.
template <class Strip>
SURGSDK_INLINE void pin(Strip& /*sums*/) {}

// The dot product takes kDepthUnit inputs at a time, each less kInputBias, and weights that are stored as
// Weight. A tile of sums is up to kTileStrips wide, and holds kTileSums strips in all.
constexpr int kDepthUnit = 4;
constexpr int kInputBias = 0;
using Weight = int8_t;
constexpr int kTileStrips = 1;
constexpr int kTileSums = 8;

// Laid out by input, and in 16 bits, which is what compilers can vectorise.
struct Weights {
  int16_t of_input[kDepthUnit][kLanes];
};
using Inputs = const uint8_t*;

Weights load_weights(const int8_t* from) {
  Weights weights;
  for (int i = 0; i < kLanes; ++i) {
    for (int k = 0; k < kDepthUnit; ++k) weights.of_input[k][i] = int16_t{from[kDepthUnit * i + k]};
  }
  return weights;
}
Inputs load_inputs(const uint8_t* from) { return from; }

// Two products fit in 16 bits: 2 * 255 * 63 < 2^15.
Ints dot(Ints sums, Inputs x, const Weights& weights) {
  const auto& w = weights.of_input;
  SURGSDK_EACH(Ints, sums.part[i] + int16_t(x[0] * w[0][i] + x[1] * w[1][i]) +
                         int16_t(x[2] * w[2][i] + x[3] * w[3][i]));
}

#include "kernels/generic/table.h"

}  // namespace

constinit const Kernels kScalar = table(SURGSDK_TIER_SCALAR);

}  // namespace surgsdk::kernels
