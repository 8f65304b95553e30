// Strips as four of WebAssembly's 128-bit vectors. scalar.cpp says what each operation does.

struct Ints {
  v128_t part[4];
};
struct Floats {
  v128_t part[4];
};
struct Shorts {
  v128_t part[4];
};
struct Bytes {
  v128_t part[4];
};
using Mask = Ints;

// The engine keeps the order and the shape of the code that it is given, so these hold Clang's still. Behind
// `opaque`, a pointer's offsets stay in its loads, and a constant is made once and not in every turn of a
// loop.
template <class T>
SURGSDK_INLINE T opaque(T value) {
  __asm__("" : "+r"(value));
  return value;
}
SURGSDK_INLINE v128_t in_order(v128_t value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

template <class Strip>
SURGSDK_INLINE Strip load_strip(const void* from) {
  from = opaque(from);
  SURGSDK_EACH(Strip, wasm_v128_load(static_cast<const v128_t*>(from) + i));
}
template <class Strip>
SURGSDK_INLINE void store(void* to, Strip a) {
  SURGSDK_TILE(i, static_cast<int>(sizeof a / sizeof(v128_t)))
  wasm_v128_store(static_cast<v128_t*>(to) + i, a.part[i]);
}
SURGSDK_INLINE Ints load(const int32_t* from) { return load_strip<Ints>(from); }
SURGSDK_INLINE Floats load(const float* from) { return load_strip<Floats>(from); }
SURGSDK_INLINE Shorts load(const int16_t* from) { return load_strip<Shorts>(from); }

SURGSDK_INLINE Ints ints(uint32_t value) { SURGSDK_EACH(Ints, wasm_u32x4_splat(value)); }
SURGSDK_INLINE Ints operator+(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_i32x4_add); }
SURGSDK_INLINE Ints operator-(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_i32x4_sub); }
SURGSDK_INLINE Ints operator*(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_i32x4_mul); }
SURGSDK_INLINE Ints operator&(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_v128_and); }
SURGSDK_INLINE Ints operator|(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_v128_or); }
SURGSDK_INLINE Ints operator^(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_v128_xor); }
template <int Bits>
SURGSDK_INLINE Ints shift_left(Ints a) {
  SURGSDK_EACH(Ints, wasm_i32x4_shl(a.part[i], Bits));
}
template <int Bits>
SURGSDK_INLINE Ints shift_right(Ints a) {
  SURGSDK_EACH(Ints, wasm_u32x4_shr(a.part[i], Bits));
}
SURGSDK_INLINE Ints at_least(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_i32x4_max); }
SURGSDK_INLINE Ints at_most(Ints a, Ints b) { SURGSDK_PAIRWISE(Ints, wasm_i32x4_min); }

SURGSDK_INLINE Floats floats(float value) { SURGSDK_EACH(Floats, wasm_f32x4_splat(value)); }
SURGSDK_INLINE Floats to_floats(Ints a) { SURGSDK_EACH(Floats, wasm_f32x4_convert_i32x4(a.part[i])); }
SURGSDK_INLINE Floats as_floats(Ints a) { SURGSDK_EACH(Floats, a.part[i]); }
SURGSDK_INLINE Ints bits_of(Floats a) { SURGSDK_EACH(Ints, a.part[i]); }
SURGSDK_INLINE Floats operator+(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, wasm_f32x4_add); }
SURGSDK_INLINE Floats operator-(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, wasm_f32x4_sub); }
SURGSDK_INLINE Floats operator*(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, wasm_f32x4_mul); }
SURGSDK_INLINE Floats operator/(Floats a, Floats b) { SURGSDK_PAIRWISE(Floats, wasm_f32x4_div); }
SURGSDK_INLINE Floats at_least(Floats a, Floats b) {
  SURGSDK_EACH(Floats, wasm_f32x4_pmax(b.part[i], a.part[i]));
}
SURGSDK_INLINE Floats at_most(Floats a, Floats b) {
  SURGSDK_EACH(Floats, wasm_f32x4_pmin(b.part[i], a.part[i]));
}
// WebAssembly's own conversion saturates, which costs x86 eight instructions.
SURGSDK_INLINE Ints nearest(Floats a) { return bits_of(a + floats(0x1.8p23F)) - bits_of(floats(0x1.8p23F)); }

// There is no shift by lane. With the bits that it would drop cleared, a sum that comes to 16 bits is exact
// as a float, and adding 1.5 * 2^(23 + b) leaves the shifted value in the low bits. Larger sums stay larger.
SURGSDK_INLINE Ints shift_signed(Ints a, Ints b) {
  const Ints exponent = shift_left<23>(b);
  Ints kept = exponent + bits_of(floats(-1));
  SURGSDK_TILE(i, 4) kept.part[i] = wasm_i32x4_trunc_sat_f32x4(kept.part[i]);
  const Ints lift = exponent + bits_of(floats(0x1.8p23F));
  return at_least(bits_of(to_floats(a & kept) + as_floats(lift)), exponent) - lift;
}

SURGSDK_INLINE Mask test(Ints a, Ints bit) {
  SURGSDK_EACH(Mask, wasm_i32x4_eq(wasm_v128_and(a.part[i], bit.part[i]), bit.part[i]));
}
SURGSDK_INLINE Mask spread(uint32_t word) { return test(ints(word), load(kLaneBits)); }
SURGSDK_INLINE Ints add_if(Mask mask, Ints a, Ints b) { return a + (b & mask); }
SURGSDK_INLINE Floats add_if(Mask mask, Floats a, Floats b) { return a + as_floats(bits_of(b) & mask); }

SURGSDK_INLINE Shorts shorts(int16_t value) { SURGSDK_EACH(Shorts, wasm_i16x8_splat(value)); }
SURGSDK_INLINE Shorts operator+(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, wasm_i16x8_add); }
SURGSDK_INLINE Shorts at_least(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, wasm_i16x8_max); }
SURGSDK_INLINE Shorts at_most(Shorts a, Shorts b) { SURGSDK_PAIRWISE(Shorts, wasm_i16x8_min); }
SURGSDK_INLINE Shorts rounded_product(Shorts a, Shorts b) {
  SURGSDK_PAIRWISE(Shorts, wasm_i16x8_q15mulr_sat);
}
template <int Half>
SURGSDK_INLINE Ints widen_half(Shorts a) {
  const v128_t* half = a.part + 2 * Half;
  SURGSDK_EACH(Ints, i % 2 == 0 ? wasm_i32x4_extend_low_i16x8(half[i / 2])
                                : wasm_i32x4_extend_high_i16x8(half[i / 2]));
}

SURGSDK_INLINE Shorts pack(Ints a, Ints b) {
  SURGSDK_EACH(Shorts,
               wasm_i16x8_narrow_i32x4((i < 2 ? a : b).part[i % 2 * 2], (i < 2 ? a : b).part[i % 2 * 2 + 1]));
}
SURGSDK_INLINE Bytes pack(Shorts a, Shorts b) {
  SURGSDK_EACH(Bytes,
               wasm_u8x16_narrow_i16x8((i < 2 ? a : b).part[i % 2 * 2], (i < 2 ? a : b).part[i % 2 * 2 + 1]));
}
SURGSDK_INLINE Ints widen(const uint8_t* from) {
  return widen_half<0>({{wasm_u16x8_load8x8(from), wasm_u16x8_load8x8(from + 8)}});
}
SURGSDK_INLINE void narrow(uint8_t* to, Ints a) { wasm_v128_store(to, pack(pack(a, a), Shorts{}).part[0]); }
template <int Rows>
SURGSDK_INLINE void store_rows(uint8_t* to, ptrdiff_t pitch, Bytes a) {
  static_assert(Rows == 4);
  SURGSDK_TILE(r, Rows) wasm_v128_store(to + r * pitch, a.part[r]);
}
SURGSDK_INLINE Bytes at_least(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, wasm_u8x16_max); }
SURGSDK_INLINE Bytes at_most(Bytes a, Bytes b) { SURGSDK_PAIRWISE(Bytes, wasm_u8x16_min); }

template <class Strip>
SURGSDK_INLINE void pin(Strip& /*sums*/) {}
