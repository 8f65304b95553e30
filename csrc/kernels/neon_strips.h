// Strips as four 128-bit registers, for both NEON tiers. scalar.cpp says what each operation does.

struct Ints {
  int32x4_t part[4];
};
struct Floats {
  float32x4_t part[4];
};
struct Shorts {
  int16x8_t part[4];
};
struct Bytes {
  uint8x16_t part[4];
};
struct Mask {
  uint32x4_t part[4];
};

SURGSDK_INLINE Ints load(const int32_t* from) { SURGSDK_EACH(Ints, vld1q_s32(from + 4 * i)); }
SURGSDK_INLINE Floats load(const float* from) { SURGSDK_EACH(Floats, vld1q_f32(from + 4 * i)); }
SURGSDK_INLINE Shorts load(const int16_t* from) { SURGSDK_EACH(Shorts, vld1q_s16(from + 8 * i)); }
SURGSDK_INLINE Bytes load(const uint8_t* from) { SURGSDK_EACH(Bytes, vld1q_u8(from + 16 * i)); }
SURGSDK_INLINE void store(int32_t* to, Ints a) { SURGSDK_TILE(i, 4) vst1q_s32(to + 4 * i, a.part[i]); }
SURGSDK_INLINE void store(float* to, Floats a) { SURGSDK_TILE(i, 4) vst1q_f32(to + 4 * i, a.part[i]); }
SURGSDK_INLINE void store(int16_t* to, Shorts a) { SURGSDK_TILE(i, 4) vst1q_s16(to + 8 * i, a.part[i]); }
SURGSDK_INLINE void store(uint8_t* to, Bytes a) { SURGSDK_TILE(i, 4) vst1q_u8(to + 16 * i, a.part[i]); }

// GCC writes NEON's signed arithmetic as C's, where overflow is undefined; unsigned wraps.
SURGSDK_INLINE uint32x4_t bits(int32x4_t a) { return vreinterpretq_u32_s32(a); }
SURGSDK_INLINE int32x4_t number(uint32x4_t a) { return vreinterpretq_s32_u32(a); }

SURGSDK_INLINE Ints ints(uint32_t value) { SURGSDK_EACH(Ints, number(vdupq_n_u32(value))); }
SURGSDK_INLINE Ints widen(const uint8_t* from) {
  const uint16x8_t halves[] = {vmovl_u8(vld1_u8(from)), vmovl_u8(vld1_u8(from + 8))};
  SURGSDK_EACH(Ints,
               number(i % 2 == 0 ? vmovl_u16(vget_low_u16(halves[i / 2])) : vmovl_high_u16(halves[i / 2])));
}
SURGSDK_INLINE void narrow(uint8_t* to, Ints a) {
  const int16x8_t low = vmovn_high_s32(vmovn_s32(a.part[0]), a.part[1]);
  const int16x8_t high = vmovn_high_s32(vmovn_s32(a.part[2]), a.part[3]);
  vst1q_u8(to, vuzp1q_u8(vreinterpretq_u8_s16(low), vreinterpretq_u8_s16(high)));
}
SURGSDK_INLINE Ints operator+(Ints a, Ints b) {
  SURGSDK_EACH(Ints, number(vaddq_u32(bits(a.part[i]), bits(b.part[i]))));
}
SURGSDK_INLINE Ints operator-(Ints a, Ints b) {
  SURGSDK_EACH(Ints, number(vsubq_u32(bits(a.part[i]), bits(b.part[i]))));
}
SURGSDK_INLINE Ints operator*(Ints a, Ints b) {
  SURGSDK_EACH(Ints, number(vmulq_u32(bits(a.part[i]), bits(b.part[i]))));
}
SURGSDK_INLINE Ints operator&(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, vandq_s32); }
SURGSDK_INLINE Ints operator|(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, vorrq_s32); }
SURGSDK_INLINE Ints operator^(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, veorq_s32); }
template <int Bits>
SURGSDK_INLINE Ints shift_right(Ints a) {
  SURGSDK_EACH(Ints, number(vshrq_n_u32(bits(a.part[i]), Bits)));
}

SURGSDK_INLINE Ints shift_signed(Ints a, Ints b) {
  SURGSDK_EACH(Ints, vshlq_s32(a.part[i], vnegq_s32(b.part[i])));
}
SURGSDK_INLINE Ints at_least(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, vmaxq_s32); }
SURGSDK_INLINE Ints at_most(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, vminq_s32); }

SURGSDK_INLINE Floats floats(float value) { SURGSDK_EACH(Floats, vdupq_n_f32(value)); }
SURGSDK_INLINE Floats to_floats(Ints a) { SURGSDK_EACH(Floats, vcvtq_f32_s32(a.part[i])); }
SURGSDK_INLINE Floats as_floats(Ints a) { SURGSDK_EACH(Floats, vreinterpretq_f32_s32(a.part[i])); }
SURGSDK_INLINE Ints nearest(Floats a) { SURGSDK_EACH(Ints, vcvtnq_s32_f32(a.part[i])); }
SURGSDK_INLINE Floats operator+(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vaddq_f32); }
SURGSDK_INLINE Floats operator-(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vsubq_f32); }
SURGSDK_INLINE Floats operator*(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vmulq_f32); }
SURGSDK_INLINE Floats operator/(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vdivq_f32); }
SURGSDK_INLINE Floats at_least(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vmaxnmq_f32); }
SURGSDK_INLINE Floats at_most(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, vminnmq_f32); }

SURGSDK_INLINE Mask test(Ints a, Ints b) { SURGSDK_PAIRWISE(Mask, vtstq_s32); }
SURGSDK_INLINE Mask spread(uint32_t word) { return test(ints(word), load(kLaneBits)); }
SURGSDK_INLINE Ints add_if(Mask mask, Ints a, Ints b) {
  SURGSDK_EACH(Ints, number(vaddq_u32(bits(a.part[i]), vandq_u32(bits(b.part[i]), mask.part[i]))));
}
SURGSDK_INLINE Floats add_if(Mask mask, Floats a, Floats b) {
  SURGSDK_EACH(
      Floats,
      vaddq_f32(a.part[i], vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(b.part[i]), mask.part[i]))));
}

SURGSDK_INLINE Shorts shorts(int16_t value) { SURGSDK_EACH(Shorts, vdupq_n_s16(value)); }
SURGSDK_INLINE Shorts operator+(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, vaddq_s16); }
SURGSDK_INLINE Shorts at_least(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, vmaxq_s16); }
SURGSDK_INLINE Shorts at_most(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, vminq_s16); }
template <int Half>
SURGSDK_INLINE Ints widen_half(Shorts a) {
  const int16x8_t low = a.part[2 * Half];
  const int16x8_t high = a.part[2 * Half + 1];
  return {{vmovl_s16(vget_low_s16(low)), vmovl_high_s16(low), vmovl_s16(vget_low_s16(high)),
           vmovl_high_s16(high)}};
}
SURGSDK_INLINE Shorts rounded_product(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, vqrdmulhq_s16); }

SURGSDK_INLINE int16x8_t to_shorts(int32x4_t a, int32x4_t b) { return vqmovn_high_s32(vqmovn_s32(a), b); }
SURGSDK_INLINE uint8x16_t to_bytes(int16x8_t a, int16x8_t b) { return vqmovun_high_s16(vqmovun_s16(a), b); }
SURGSDK_INLINE Shorts pack(Ints a, Ints b) {
  return {{to_shorts(a.part[0], a.part[1]), to_shorts(a.part[2], a.part[3]), to_shorts(b.part[0], b.part[1]),
           to_shorts(b.part[2], b.part[3])}};
}
SURGSDK_INLINE Bytes pack(Shorts a, Shorts b) {
  return {{to_bytes(a.part[0], a.part[1]), to_bytes(a.part[2], a.part[3]), to_bytes(b.part[0], b.part[1]),
           to_bytes(b.part[2], b.part[3])}};
}
template <int Rows>
SURGSDK_INLINE void store_rows(uint8_t* to, ptrdiff_t pitch, Bytes a) {
  static_assert(Rows == 4);
  SURGSDK_TILE(r, 4) vst1q_u8(to + r * pitch, a.part[r]);
}
SURGSDK_INLINE Bytes at_least(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, vmaxq_u8); }
SURGSDK_INLINE Bytes at_most(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, vminq_u8); }
SURGSDK_INLINE Bytes bytes(uint8_t value) { SURGSDK_EACH(Bytes, vdupq_n_u8(value)); }
SURGSDK_INLINE Bytes operator+(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, vaddq_u8); }
SURGSDK_INLINE Bytes operator-(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, vsubq_u8); }

template <class Strip>
SURGSDK_INLINE void pin(Strip& /*sums*/) {}

// Arm multiplies signed bytes by signed bytes, so inputs are moved down by 128: eight at a time, to make that
// cheap.
constexpr int kDepthUnit = 8;
constexpr int kInputBias = 128;
using Weight = int8_t;
constexpr int kTileStrips = 1;
constexpr int kTileSums = 4;

struct Weights {
  int8x16_t part[8];  // four registers for the first four inputs, then four for the rest
};
using Inputs = int8x8_t;

SURGSDK_INLINE Weights load_weights(const int8_t* from) { SURGSDK_EACH(Weights, vld1q_s8(from + 16 * i)); }
SURGSDK_INLINE Inputs load_inputs(const uint8_t* from) {
  return vreinterpret_s8_u8(veor_u8(vld1_u8(from), vdup_n_u8(kInputBias)));
}
