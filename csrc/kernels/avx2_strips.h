// Strips as pairs of 256-bit registers, for the AVX2 and AVX-VNNI tiers. scalar.cpp says what each operation
// does.

struct Ints {
  __m256i part[2];
};
struct Floats {
  __m256 part[2];
};
struct Shorts {
  __m256i part[2];
};
struct Bytes {
  __m256i part[2];
};
using Mask = Ints;

template <class Strip>
SURGSDK_INLINE Strip load_strip(const void* from) {
  SURGSDK_EACH(Strip, _mm256_loadu_si256(static_cast<const __m256i*>(from) + i));
}
template <class Strip>
SURGSDK_INLINE void store(void* to, Strip a) {
  SURGSDK_TILE(i, 2) _mm256_storeu_si256(static_cast<__m256i*>(to) + i, a.part[i]);
}
SURGSDK_INLINE Ints load(const int32_t* from) { return load_strip<Ints>(from); }
SURGSDK_INLINE Shorts load(const int16_t* from) { return load_strip<Shorts>(from); }
SURGSDK_INLINE Bytes load(const uint8_t* from) { return load_strip<Bytes>(from); }
SURGSDK_INLINE Floats load(const float* from) { SURGSDK_EACH(Floats, _mm256_loadu_ps(from + 8 * i)); }
SURGSDK_INLINE void store(float* to, Floats a) { SURGSDK_TILE(i, 2) _mm256_storeu_ps(to + 8 * i, a.part[i]); }

SURGSDK_INLINE Ints ints(uint32_t value) { SURGSDK_EACH(Ints, _mm256_set1_epi32(static_cast<int>(value))); }
SURGSDK_INLINE Ints widen(const uint8_t* from) {
  SURGSDK_EACH(Ints, _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from + 8 * i))));
}
SURGSDK_INLINE void narrow(uint8_t* to, Ints a) {
  const __m256i halves = _mm256_packs_epi32(a.part[0], a.part[1]);
  const __m128i bytes = _mm_packus_epi16(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_shuffle_epi32(bytes, 0xd8));
}
SURGSDK_INLINE Ints operator+(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_add_epi32); }
SURGSDK_INLINE Ints operator-(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_sub_epi32); }
SURGSDK_INLINE Ints operator*(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_mullo_epi32); }
SURGSDK_INLINE Ints operator&(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_and_si256); }
SURGSDK_INLINE Ints operator|(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_or_si256); }
SURGSDK_INLINE Ints operator^(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_xor_si256); }
template <int Bits>
SURGSDK_INLINE Ints shift_left(Ints a) {
  SURGSDK_EACH(Ints, _mm256_slli_epi32(a.part[i], Bits));
}
template <int Bits>
SURGSDK_INLINE Ints shift_right(Ints a) {
  SURGSDK_EACH(Ints, _mm256_srli_epi32(a.part[i], Bits));
}

SURGSDK_INLINE Ints shift_signed(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_srav_epi32); }
SURGSDK_INLINE Ints at_least(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_max_epi32); }
SURGSDK_INLINE Ints at_most(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, _mm256_min_epi32); }

SURGSDK_INLINE Floats floats(float value) { SURGSDK_EACH(Floats, _mm256_set1_ps(value)); }
SURGSDK_INLINE Floats to_floats(Ints a) { SURGSDK_EACH(Floats, _mm256_cvtepi32_ps(a.part[i])); }
SURGSDK_INLINE Floats as_floats(Ints a) { SURGSDK_EACH(Floats, _mm256_castsi256_ps(a.part[i])); }
SURGSDK_INLINE Ints nearest(Floats a) { SURGSDK_EACH(Ints, _mm256_cvtps_epi32(a.part[i])); }
SURGSDK_INLINE Floats operator+(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_add_ps); }
SURGSDK_INLINE Floats operator-(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_sub_ps); }
SURGSDK_INLINE Floats operator*(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_mul_ps); }
SURGSDK_INLINE Floats operator/(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_div_ps); }
SURGSDK_INLINE Floats at_least(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_max_ps); }
SURGSDK_INLINE Floats at_most(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, _mm256_min_ps); }

SURGSDK_INLINE Mask test(Ints a, Ints bit) {
  SURGSDK_EACH(Mask, _mm256_cmpeq_epi32(_mm256_and_si256(a.part[i], bit.part[i]), bit.part[i]));
}
SURGSDK_INLINE Mask spread(uint32_t word) { return test(ints(word), load(kLaneBits)); }
SURGSDK_INLINE Ints add_if(Mask mask, Ints a, Ints b) { return a + (b & mask); }
SURGSDK_INLINE Floats add_if(Mask mask, Floats a, Floats b) {
  SURGSDK_EACH(Floats, _mm256_add_ps(a.part[i], _mm256_and_ps(b.part[i], _mm256_castsi256_ps(mask.part[i]))));
}

SURGSDK_INLINE Shorts shorts(int16_t value) { SURGSDK_EACH(Shorts, _mm256_set1_epi16(value)); }
SURGSDK_INLINE Shorts operator+(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, _mm256_add_epi16); }
SURGSDK_INLINE Shorts at_least(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, _mm256_max_epi16); }
SURGSDK_INLINE Shorts at_most(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, _mm256_min_epi16); }
template <int Half>
SURGSDK_INLINE Ints widen_half(Shorts a) {
  return {{_mm256_cvtepi16_epi32(_mm256_castsi256_si128(a.part[Half])),
           _mm256_cvtepi16_epi32(_mm256_extracti128_si256(a.part[Half], 1))}};
}
SURGSDK_INLINE Shorts rounded_product(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, _mm256_mulhrs_epi16); }

SURGSDK_INLINE Shorts pack(Ints a, Ints b) {
  return {{_mm256_packs_epi32(a.part[0], a.part[1]), _mm256_packs_epi32(b.part[0], b.part[1])}};
}
SURGSDK_INLINE Bytes pack(Shorts a, Shorts b) {
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  return {{_mm256_permutevar8x32_epi32(_mm256_packus_epi16(a.part[0], a.part[1]), order),
           _mm256_permutevar8x32_epi32(_mm256_packus_epi16(b.part[0], b.part[1]), order)}};
}
template <int Rows>
SURGSDK_INLINE void store_rows(uint8_t* to, ptrdiff_t pitch, Bytes a) {
  static_assert(Rows == 4);
  SURGSDK_TILE(i, 2) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + 2 * i * pitch), _mm256_castsi256_si128(a.part[i]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + (2 * i + 1) * pitch),
                     _mm256_extracti128_si256(a.part[i], 1));
  }
}
SURGSDK_INLINE Bytes at_least(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, _mm256_max_epu8); }
SURGSDK_INLINE Bytes at_most(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, _mm256_min_epu8); }
SURGSDK_INLINE Bytes bytes(uint8_t value) { SURGSDK_EACH(Bytes, _mm256_set1_epi8(static_cast<char>(value))); }
SURGSDK_INLINE Bytes operator+(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, _mm256_add_epi8); }
SURGSDK_INLINE Bytes operator-(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, _mm256_sub_epi8); }

constexpr int kInputBias = 0;
using Weight = int8_t;
constexpr int kTileStrips = 1;

template <class Strip>
SURGSDK_INLINE void pin(Strip& sums) {
  SURGSDK_TILE(i, 2) SURGSDK_PIN(sums.part[i]);
}

struct Weights {
  __m256i part[kDepthUnit / 2];
};
struct Inputs {
  __m256i part[kDepthUnit / 4];
};

SURGSDK_INLINE __m256i broadcast(const void* from) {
  int32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return _mm256_set1_epi32(word);
}
SURGSDK_INLINE Weights load_weights(const int8_t* from) { return load_strip<Weights>(from); }
SURGSDK_INLINE Inputs load_inputs(const uint8_t* from) { SURGSDK_EACH(Inputs, broadcast(from + 4 * i)); }

// Each 32-bit lane gains the products of its two 16-bit halves.
SURGSDK_INLINE __m256i add_pairs(__m256i sums, __m256i a, __m256i b) {
#ifdef SURGSDK_GCC_ASSEMBLY
  __m256i products;
  __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(a), "xm"(b));
  return sums;
#else
  return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
#endif
}
