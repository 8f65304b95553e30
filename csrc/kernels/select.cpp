// Asks the CPU, and the system, which tiers can run.
#include "kernels/tier.h"

#if defined(SURGSDK_X86) && defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#elif defined(SURGSDK_X86)
#include <cpuid.h>
#elif defined(SURGSDK_ARM) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(SURGSDK_ARM) && defined(_WIN32)
#include <windows.h>
#elif defined(SURGSDK_ARM) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace surgsdk::kernels {
namespace {

#ifdef SURGSDK_X86

struct Registers {
  uint32_t a, b, c, d;
};

#if defined(_MSC_VER) && !defined(__clang__)
Registers identify(int leaf, int subleaf) {
  int words[4];
  __cpuidex(words, leaf, subleaf);
  return {uint32_t(words[0]), uint32_t(words[1]), uint32_t(words[2]), uint32_t(words[3])};
}

uint32_t saved_state() { return static_cast<uint32_t>(_xgetbv(0)); }
#else
Registers identify(int leaf, int subleaf) {
  Registers words{};
  __cpuid_count(leaf, subleaf, words.a, words.b, words.c, words.d);
  return words;
}

uint32_t saved_state() {
  uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}
#endif

bool has(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

const Kernels& fastest(int cap) {
  constexpr uint32_t kXsaveAndAvx = 1U << 27 | 1U << 28;
  constexpr uint32_t kYmmState = 0x06;
  constexpr uint32_t kZmmState = 0xe6;
  constexpr uint32_t kAvx2Bit = 1U << 5;
  constexpr uint32_t kAvx512FAndBw = 1U << 16 | 1U << 30;
  constexpr uint32_t kAvx512VnniBit = 1U << 11;
  constexpr uint32_t kAvxVnniBit = 1U << 4;

  if (cap < SURGSDK_TIER_AVX2 || identify(0, 0).a < 7 || !has(identify(1, 0).c, kXsaveAndAvx)) return kScalar;
  // The system, too, must support the wide registers, or it would lose them at each task switch.
  const uint32_t state = saved_state();
  const Registers features = identify(7, 0);
  if (!has(state, kYmmState) || !has(features.b, kAvx2Bit)) return kScalar;
  if (cap >= SURGSDK_TIER_AVX512_VNNI && has(state, kZmmState) && has(features.b, kAvx512FAndBw) &&
      has(features.c, kAvx512VnniBit)) {
    return kAvx512Vnni;
  }
  if (cap >= SURGSDK_TIER_AVX_VNNI && features.a >= 1 && has(identify(7, 1).a, kAvxVnniBit)) return kAvxVnni;
  return kAvx2;
}

#elif defined(SURGSDK_ARM)

bool has_dotprod() {
#if defined(__APPLE__)
  int present = 0;
  size_t size = sizeof present;
  return sysctlbyname("hw.optional.arm.FEAT_DotProd", &present, &size, nullptr, 0) == 0 && present != 0;
#elif defined(_WIN32)
  return IsProcessorFeaturePresent(PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE) != 0;
#elif defined(__linux__)
  constexpr unsigned long kAsimdDotBit = 1UL << 20;
  return (getauxval(AT_HWCAP) & kAsimdDotBit) != 0;
#else
  return false;
#endif
}

const Kernels& fastest(int cap) {
  if (cap >= SURGSDK_TIER_NEON_DOTPROD && has_dotprod()) return kNeonDotprod;
  return cap >= SURGSDK_TIER_NEON ? kNeon : kScalar;
}

#elif defined(__wasm_simd128__)

// An engine without SIMD refuses the whole module, so there is nothing to ask.
const Kernels& fastest(int cap) { return cap >= SURGSDK_TIER_WASM_SIMD ? kWasmSimd : kScalar; }

#else

const Kernels& fastest(int /*cap*/) { return kScalar; }

#endif

}  // namespace

const Kernels& select(int max_tier) { return fastest(max_tier == SURGSDK_TIER_BEST ? INT32_MAX : max_tier); }

}  // namespace surgsdk::kernels
