#pragma once

#include <cfenv>
#include <cstdint>

namespace surgsdk {

// Hosts change rounding, flush denormals and unmask traps. This gives one call the standard mode, and then
// gives the host its own back.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(__aarch64__) && defined(__linux__)
  // Android's C library and GNU's spell FE_DFL_ENV differently, and one's headers may build for the other.
  StandardFloatMode() {
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(control_), "=r"(flags_) : : "memory");
    if (control_ != 0) __asm__ volatile("msr fpcr, xzr" : : : "memory");
  }
  ~StandardFloatMode() {
    if (control_ != 0) __asm__ volatile("msr fpcr, %0" : : "r"(control_) : "memory");
    __asm__ volatile("msr fpsr, %0" : : "r"(flags_) : "memory");
  }

 private:
  uint64_t control_ = 0;
  uint64_t flags_ = 0;
#else
  StandardFloatMode() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
#endif
};

}  // namespace surgsdk
