// What each tier's file starts from.
//
// A tier defines the strip types and their operations (scalar.cpp lists them), and then includes
// generic/table.h, which builds the kernels from those. All of it has internal linkage, and the standard
// headers come first, so no code compiled for one instruction set can be shared with another by the linker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/kernels.h"
#include "surgsdk.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define SURGSDK_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SURGSDK_ARM
#endif

#define SURGSDK_PRAGMA(text) _Pragma(#text)

// The instruction set is named in the source, so that no build system has to know which file needs which
// flag.
#if defined(__clang__)
#define SURGSDK_TARGET_BEGIN(features) \
  SURGSDK_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define SURGSDK_TARGET_END SURGSDK_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define SURGSDK_TARGET_BEGIN(features) SURGSDK_PRAGMA(GCC push_options) SURGSDK_PRAGMA(GCC target(features))
#define SURGSDK_TARGET_END SURGSDK_PRAGMA(GCC pop_options)
#else
#define SURGSDK_TARGET_BEGIN(features)
#define SURGSDK_TARGET_END
#endif

// Plain C++ standing in for intrinsics would be huge if it were all inlined and unrolled.
#if defined(SURGSDK_PORTABLE)
#define SURGSDK_INLINE inline
#define SURGSDK_OUTLINE inline
#define SURGSDK_UNROLL
#elif defined(__GNUC__) || defined(__clang__)
#define SURGSDK_INLINE inline __attribute__((always_inline, unused))
#define SURGSDK_OUTLINE inline __attribute__((noinline))
#define SURGSDK_UNROLL SURGSDK_PRAGMA(GCC unroll 16)
#else
#define SURGSDK_INLINE __forceinline
#define SURGSDK_OUTLINE inline __declspec(noinline)
#define SURGSDK_UNROLL
#endif

// A loop over a tile, unrolled so that the tile can live in registers.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SURGSDK_TILE(index, count) SURGSDK_UNROLL for (int index = 0; index < (count); ++index)

// Returns a strip whose part `i` is the expression.
#define SURGSDK_EACH(Strip, ...)                                                \
  Strip result;                                                                 \
  SURGSDK_TILE(i, static_cast<int>(sizeof result.part / sizeof result.part[0])) \
  result.part[i] = (__VA_ARGS__);                                               \
  return result
// Returns the strip that an intrinsic makes of strips `a` and `b`.
#define SURGSDK_PAIRWISE(Strip, intrinsic) SURGSDK_EACH(Strip, intrinsic(a.part[i], b.part[i]))

// GCC reorders a tile's additions, and copies its sums between registers, unless inline assembly holds them
// still.
#if defined(__GNUC__) && !defined(__clang__) && !defined(SURGSDK_PORTABLE)
#define SURGSDK_GCC_ASSEMBLY
#define SURGSDK_PIN(sum) __asm__ volatile("" : "+v"(sum))
#else
#define SURGSDK_PIN(sum) static_cast<void>(sum)
#endif

namespace surgsdk::kernels {

constexpr int32_t kLaneBits[kLanes] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                       0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};

extern const Kernels kScalar;
extern const Kernels kAvx2;
extern const MatrixKernels kAvx2Fours;
extern const Kernels kAvxVnni;
extern const Kernels kAvx512Vnni;
extern const Kernels kNeon;
extern const Kernels kNeonDotprod;
extern const Kernels kWasmSimd;

}  // namespace surgsdk::kernels
