// Strips as single 512-bit registers. scalar.cpp says what each operation does. They are in a header so that
// the tests can also build them on emulated intrinsics.

struct Ints {
  __m512i all;
};
struct Floats {
  __m512 all;
};
struct Shorts {
  __m512i all;
};
struct Bytes {
  __m512i all;
};
using Mask = __mmask16;

SURGSDK_INLINE Ints load(const int32_t* from) { return {_mm512_loadu_si512(from)}; }
SURGSDK_INLINE Shorts load(const int16_t* from) { return {_mm512_loadu_si512(from)}; }
SURGSDK_INLINE Bytes load(const uint8_t* from) { return {_mm512_loadu_si512(from)}; }
SURGSDK_INLINE Floats load(const float* from) { return {_mm512_loadu_ps(from)}; }
template <class Strip>
SURGSDK_INLINE void store(void* to, Strip a) {
  _mm512_storeu_si512(to, a.all);
}
SURGSDK_INLINE void store(float* to, Floats a) { _mm512_storeu_ps(to, a.all); }

SURGSDK_INLINE Ints ints(uint32_t value) { return {_mm512_set1_epi32(static_cast<int>(value))}; }
SURGSDK_INLINE Ints widen(const uint8_t* from) {
  return {_mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)))};
}
SURGSDK_INLINE void narrow(uint8_t* to, Ints a) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(a.all));
}
SURGSDK_INLINE Ints operator+(Ints a, Ints b) { return {_mm512_add_epi32(a.all, b.all)}; }
SURGSDK_INLINE Ints operator-(Ints a, Ints b) { return {_mm512_sub_epi32(a.all, b.all)}; }
SURGSDK_INLINE Ints operator*(Ints a, Ints b) { return {_mm512_mullo_epi32(a.all, b.all)}; }
SURGSDK_INLINE Ints operator&(Ints a, Ints b) { return {_mm512_and_si512(a.all, b.all)}; }
SURGSDK_INLINE Ints operator|(Ints a, Ints b) { return {_mm512_or_si512(a.all, b.all)}; }
SURGSDK_INLINE Ints operator^(Ints a, Ints b) { return {_mm512_xor_si512(a.all, b.all)}; }
template <int Bits>
SURGSDK_INLINE Ints shift_right(Ints a) {
  return {_mm512_srli_epi32(a.all, Bits)};
}

SURGSDK_INLINE Ints shift_signed(Ints a, Ints b) { return {_mm512_srav_epi32(a.all, b.all)}; }
SURGSDK_INLINE Ints at_least(Ints a, Ints b) { return {_mm512_max_epi32(a.all, b.all)}; }
SURGSDK_INLINE Ints at_most(Ints a, Ints b) { return {_mm512_min_epi32(a.all, b.all)}; }

SURGSDK_INLINE Floats floats(float value) { return {_mm512_set1_ps(value)}; }
SURGSDK_INLINE Floats to_floats(Ints a) { return {_mm512_cvtepi32_ps(a.all)}; }
SURGSDK_INLINE Floats as_floats(Ints a) { return {_mm512_castsi512_ps(a.all)}; }
SURGSDK_INLINE Ints nearest(Floats a) { return {_mm512_cvtps_epi32(a.all)}; }
SURGSDK_INLINE Floats operator+(Floats a, Floats b) { return {_mm512_add_ps(a.all, b.all)}; }
SURGSDK_INLINE Floats operator-(Floats a, Floats b) { return {_mm512_sub_ps(a.all, b.all)}; }
SURGSDK_INLINE Floats operator*(Floats a, Floats b) { return {_mm512_mul_ps(a.all, b.all)}; }
SURGSDK_INLINE Floats operator/(Floats a, Floats b) { return {_mm512_div_ps(a.all, b.all)}; }
SURGSDK_INLINE Floats at_least(Floats a, Floats b) { return {_mm512_max_ps(a.all, b.all)}; }
SURGSDK_INLINE Floats at_most(Floats a, Floats b) { return {_mm512_min_ps(a.all, b.all)}; }

SURGSDK_INLINE Mask test(Ints a, Ints bit) { return _mm512_test_epi32_mask(a.all, bit.all); }
SURGSDK_INLINE Mask spread(uint32_t word) { return static_cast<Mask>(word); }
SURGSDK_INLINE Ints add_if(Mask mask, Ints a, Ints b) {
  return {_mm512_mask_add_epi32(a.all, mask, a.all, b.all)};
}
SURGSDK_INLINE Floats add_if(Mask mask, Floats a, Floats b) {
  return {_mm512_mask_add_ps(a.all, mask, a.all, b.all)};
}

SURGSDK_INLINE Shorts shorts(int16_t value) { return {_mm512_set1_epi16(value)}; }
SURGSDK_INLINE Shorts operator+(Shorts a, Shorts b) { return {_mm512_add_epi16(a.all, b.all)}; }
SURGSDK_INLINE Shorts at_least(Shorts a, Shorts b) { return {_mm512_max_epi16(a.all, b.all)}; }
SURGSDK_INLINE Shorts at_most(Shorts a, Shorts b) { return {_mm512_min_epi16(a.all, b.all)}; }
template <int Half>
SURGSDK_INLINE Ints widen_half(Shorts a) {
  return {
      _mm512_cvtepi16_epi32(Half == 0 ? _mm512_castsi512_si256(a.all) : _mm512_extracti64x4_epi64(a.all, 1))};
}
SURGSDK_INLINE Shorts rounded_product(Shorts a, Shorts b) { return {_mm512_mulhrs_epi16(a.all, b.all)}; }

SURGSDK_INLINE Shorts pack(Ints a, Ints b) { return {_mm512_packs_epi32(a.all, b.all)}; }
SURGSDK_INLINE Bytes pack(Shorts a, Shorts b) {
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  return {_mm512_permutexvar_epi32(order, _mm512_packus_epi16(a.all, b.all))};
}
template <int Rows>
SURGSDK_INLINE void store_rows(uint8_t* to, ptrdiff_t pitch, Bytes a) {
  if (pitch == sizeof a / Rows || Rows == 1) {
    store(to, a);
  } else if constexpr (Rows == 2) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_castsi512_si256(a.all));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + pitch), _mm512_extracti64x4_epi64(a.all, 1));
  } else {
    const __m128i rows[] = {_mm512_castsi512_si128(a.all), _mm512_extracti32x4_epi32(a.all, 1),
                            _mm512_extracti32x4_epi32(a.all, 2), _mm512_extracti32x4_epi32(a.all, 3)};
    SURGSDK_TILE(r, 4) _mm_storeu_si128(reinterpret_cast<__m128i*>(to + r * pitch), rows[r]);
  }
}
SURGSDK_INLINE Bytes at_least(Bytes a, Bytes b) { return {_mm512_max_epu8(a.all, b.all)}; }
SURGSDK_INLINE Bytes at_most(Bytes a, Bytes b) { return {_mm512_min_epu8(a.all, b.all)}; }
SURGSDK_INLINE Bytes bytes(uint8_t value) { return {_mm512_set1_epi8(static_cast<char>(value))}; }
SURGSDK_INLINE Bytes operator+(Bytes a, Bytes b) { return {_mm512_add_epi8(a.all, b.all)}; }
SURGSDK_INLINE Bytes operator-(Bytes a, Bytes b) { return {_mm512_sub_epi8(a.all, b.all)}; }

constexpr int kDepthUnit = 4;
constexpr int kInputBias = 0;
using Weight = int8_t;
constexpr int kTileStrips = 4;
constexpr int kTileSums = 16;

using Weights = Bytes;
using Inputs = __m512i;

SURGSDK_INLINE Weights load_weights(const int8_t* from) { return {_mm512_loadu_si512(from)}; }
SURGSDK_INLINE Inputs load_inputs(const uint8_t* from) {
  int32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return _mm512_set1_epi32(word);
}
template <class Strip>
SURGSDK_INLINE void pin(Strip& sums) {
  SURGSDK_PIN(sums.all);
}
SURGSDK_INLINE Ints dot(Ints sums, Inputs x, Weights weights) {
#ifdef SURGSDK_GCC_ASSEMBLY
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sums.all) : "v"(x), "vm"(weights.all));
  return sums;
#else
  return {_mm512_dpbusd_epi32(sums.all, x, weights.all)};
#endif
}
