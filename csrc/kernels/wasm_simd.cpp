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

SURGSDK_INLINE Ints times(Shorts weights, v128_t pairs) {
  SURGSDK_EACH(Ints, wasm_i32x4_dot_i16x8(pairs, weights.part[i]));
}
SURGSDK_INLINE Ints times_pair(Shorts weights, const int16_t* pair) {
  return times(weights, wasm_v128_load32_splat(pair));
}
SURGSDK_INLINE Ints add_times_pair(Ints sums, Shorts weights, const int16_t* pair) {
  return sums + times_pair(weights, pair);
}
SURGSDK_INLINE void prefetch(const void* /*soon*/) {}

// Four bytes are widened where they lie, the even ones apart from the odd, which needs no shuffle.
struct Inputs {
  v128_t even, odd;
};
struct Weights {
  Shorts even, odd;
};

SURGSDK_INLINE Inputs load_inputs(const uint8_t* from) {
  const v128_t x = wasm_v128_load32_splat(from);
  return {wasm_v128_and(x, wasm_i16x8_splat(0xff)), wasm_u16x8_shr(x, 8)};
}
SURGSDK_INLINE Weights load_weights(const Weight* from) { return {load(from), load(from + 2 * kLanes)}; }
SURGSDK_INLINE Ints dot(Ints sums, Inputs x, const Weights& weights) {
  return sums + times(weights.even, x.even) + times(weights.odd, x.odd);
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
