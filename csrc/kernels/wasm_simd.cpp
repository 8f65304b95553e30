// WebAssembly with 128-bit SIMD, which every current browser has.
//
// It multiplies nothing narrower than 16 bits, so weights are widened as the model loads.
#include "kernels/tier.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

namespace surgsdk::kernels {
namespace {

#include "kernels/wasm_strips.h"

constexpr int kDepthUnit = 4;
constexpr int kInputBias = 0;
using Weight = int16_t;
constexpr int kTileStrips = 1;
constexpr int kTileSums = 2;  // which with their operands fill x86's sixteen registers

SURGSDK_INLINE Ints times_pair(Shorts weights, const int16_t* pair) {
  const v128_t x = wasm_v128_load32_splat(pair);
  SURGSDK_EACH(Ints, wasm_i32x4_dot_i16x8(x, weights.part[i]));
}
SURGSDK_INLINE v128_t add_pairs(v128_t sums, v128_t a, v128_t b) {
  return in_order(wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(a, b)));
}
SURGSDK_INLINE Ints add_times_pair(Ints sums, Shorts weights, const int16_t* pair) {
  const v128_t x = wasm_v128_load32_splat(pair);
  SURGSDK_EACH(Ints, add_pairs(sums.part[i], x, weights.part[i]));
}
SURGSDK_INLINE void prefetch(const void* /*soon*/) {}

// Four bytes are widened where they lie, the even ones apart from the odd, which needs no shuffle.
struct Inputs {
  v128_t half[2];
};
using Weights = const v128_t*;

SURGSDK_INLINE Inputs load_inputs(const uint8_t* from) {
  const v128_t x = wasm_v128_load32_splat(from);
  return {{wasm_v128_and(x, opaque(wasm_i16x8_splat(0xff))), wasm_u16x8_shr(x, 8)}};
}
SURGSDK_INLINE Weights load_weights(const Weight* from) { return reinterpret_cast<Weights>(opaque(from)); }
SURGSDK_INLINE Ints dot(Ints sums, Inputs x, Weights weights) {
  SURGSDK_TILE(i, 8)
  sums.part[i % 4] = add_pairs(sums.part[i % 4], x.half[i / 4], wasm_v128_load(weights + i));
  return sums;
}

// In the place of the generic one, whose strip of weights would not fit beside the sums.
SURGSDK_INLINE void add_products(Ints (&sums)[2][1], const uint8_t* input, ptrdiff_t row_pitch,
                                 const Weight* packed, ptrdiff_t /*strip_size*/) {
  const Inputs x[] = {load_inputs(input), load_inputs(input + row_pitch)};
  const Weights weights = load_weights(packed);
  SURGSDK_TILE(i, 8) {
    const v128_t w = wasm_v128_load(weights + i);
    SURGSDK_TILE(r, 2) sums[r][0].part[i % 4] = add_pairs(sums[r][0].part[i % 4], x[r].half[i / 4], w);
  }
}

struct Factors {
  v128_t part[2];
};
SURGSDK_INLINE Factors load_factors(const uint8_t* from) {
  SURGSDK_EACH(Factors, wasm_u16x8_load8x8(from + 8 * i));
}
SURGSDK_INLINE Factors operator+(Factors a, Factors b) { SURGSDK_PAIRWISE(Factors, wasm_i16x8_add); }
SURGSDK_INLINE Factors operator-(Factors a, Factors b) { SURGSDK_PAIRWISE(Factors, wasm_i16x8_sub); }
template <int Bits>
SURGSDK_INLINE Factors shift_left(Factors a) {
  SURGSDK_EACH(Factors, wasm_i16x8_shl(a.part[i], Bits));
}

#include "kernels/generic/table.h"
#include "kernels/generic/winograd_shorts.h"

}  // namespace

constinit const Kernels kWasmSimd = table(SURGSDK_TIER_WASM_SIMD, Winograd::kShorts, winograd_shorts);

}  // namespace surgsdk::kernels
#endif
