// Intel since Haswell, AMD since Excavator.
#include "kernels/tier.h"

#ifdef SURGSDK_X86
#include <immintrin.h>

SURGSDK_TARGET_BEGIN("avx2")
namespace surgsdk::kernels {
namespace {

constexpr int kDepthUnit = 4;
constexpr int kTileSums = 4;

#include "kernels/avx2_strips.h"

// vpmaddubsw adds pairs of products in 16 bits, and saturates. With seven-bit weights it never has to:
// 2 * 255 * 63 < 2^15.
SURGSDK_INLINE Ints dot(Ints sums, Inputs x, Weights weights) {
  SURGSDK_EACH(
      Ints, add_pairs(sums.part[i], _mm256_maddubs_epi16(x.part[0], weights.part[i]), _mm256_set1_epi16(1)));
}

struct Factors {
  __m256i all;
};
SURGSDK_INLINE Factors load_factors(const uint8_t* from) {
  return {_mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)))};
}
SURGSDK_INLINE void store(int16_t* to, Factors a) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), a.all);
}
SURGSDK_INLINE Factors operator+(Factors a, Factors b) { return {_mm256_add_epi16(a.all, b.all)}; }
SURGSDK_INLINE Factors operator-(Factors a, Factors b) { return {_mm256_sub_epi16(a.all, b.all)}; }
template <int Bits>
SURGSDK_INLINE Factors shift_left(Factors a) {
  return {_mm256_slli_epi16(a.all, Bits)};
}

SURGSDK_INLINE Ints times_pair(Shorts weights, const int16_t* pair) {
  const __m256i x = broadcast(pair);
  SURGSDK_EACH(Ints, _mm256_madd_epi16(x, weights.part[i]));
}
SURGSDK_INLINE Ints add_times_pair(Ints sums, Shorts weights, const int16_t* pair) {
  const __m256i x = broadcast(pair);
  SURGSDK_EACH(Ints, add_pairs(sums.part[i], x, weights.part[i]));
}
SURGSDK_INLINE void prefetch(const void* soon) { _mm_prefetch(static_cast<const char*>(soon), _MM_HINT_T0); }

#include "kernels/generic/table.h"
#include "kernels/generic/winograd_shorts.h"

}  // namespace

constinit const Kernels kAvx2 = table(SURGSDK_TIER_AVX2, Winograd::kShorts, winograd_shorts, &kAvx2Fours);

}  // namespace surgsdk::kernels
SURGSDK_TARGET_END
#endif
