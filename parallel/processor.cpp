// Stops a program that was built for another processor, before it meets an instruction that this one lacks.
// Nothing here may use such an instruction, so it calls only the C library.

#include "parallel/processor.hpp"

#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"

#if defined(__x86_64__)
#define KANAME_ANY_PROCESSOR __attribute__((target("arch=x86-64")))
#elif defined(__aarch64__)
#include <sys/auxv.h>
#include <sys/prctl.h>
#define KANAME_ANY_PROCESSOR __attribute__((target("general-regs-only")))
#else
#define KANAME_ANY_PROCESSOR
#endif

namespace kaname::parallel {
namespace {

[[maybe_unused]] KANAME_ANY_PROCESSOR void require_feature(bool is_present, const char* feature) {
  if (is_present) return;
  std::fprintf(stderr,
               "kaname: error: this program was built for a processor with %s, which this one lacks. Build "
               "it on this machine, or set KANAME_ARCH_FLAGS for it.\n",
               feature);
  std::_Exit(static_cast<int>(ExitStatus::other));
}

}  // namespace

#define KANAME_REQUIRE_X86(feature) require_feature(__builtin_cpu_supports(feature), feature)

// The priority puts it before the constructors of all static objects.
__attribute__((constructor(101))) KANAME_ANY_PROCESSOR void check_processor() {
#ifdef __x86_64__
  __builtin_cpu_init();
#endif
#ifdef __SSE4_2__
  KANAME_REQUIRE_X86("sse4.2");
#endif
#ifdef __AVX__
  KANAME_REQUIRE_X86("avx");
#endif
#ifdef __AVX2__
  KANAME_REQUIRE_X86("avx2");
#endif
#ifdef __FMA__
  KANAME_REQUIRE_X86("fma");
#endif
#ifdef __BMI2__
  KANAME_REQUIRE_X86("bmi2");
#endif
#ifdef __AVX512F__
  KANAME_REQUIRE_X86("avx512f");
#endif
#ifdef __AVX512VL__
  KANAME_REQUIRE_X86("avx512vl");
#endif
#ifdef __AVX512VBMI2__
  KANAME_REQUIRE_X86("avx512vbmi2");
#endif
#ifdef __AVX512FP16__
  KANAME_REQUIRE_X86("avx512fp16");
#endif
#ifdef __ARM_FEATURE_ATOMICS
  require_feature((getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0, "Armv8.1 atomics");
#endif
#ifdef __ARM_FEATURE_FP16_VECTOR_ARITHMETIC
  require_feature((getauxval(AT_HWCAP) & HWCAP_ASIMDHP) != 0, "FP16 arithmetic");
#endif
#ifdef __ARM_FEATURE_SVE
  require_feature((getauxval(AT_HWCAP) & HWCAP_SVE) != 0, "SVE");
#endif
#ifdef __ARM_FEATURE_SVE2
  require_feature((getauxval(AT_HWCAP2) & HWCAP2_SVE2) != 0, "SVE2");
#endif
#if __ARM_FEATURE_SVE_BITS > 0
  // With another length the instructions would run, and give wrong numbers.
  require_feature(8 * (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) == __ARM_FEATURE_SVE_BITS,
                  __ARM_FEATURE_SVE_BITS == 512 ? "512-bit SVE" : "another length of SVE register");
#endif
}

}  // namespace kaname::parallel
