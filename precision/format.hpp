#pragma once

#include <array>
#include <string_view>

namespace kaname::precision {

/// Number formats, from the widest to the narrowest.
enum class Format { fp64, fp32, fp21, fp16 };

inline constexpr std::array<std::string_view, 4> format_names{"fp64", "fp32", "fp21", "fp16"};

constexpr std::string_view name(Format format) { return format_names[static_cast<int>(format)]; }

/// Whether the target computes in half precision; elsewhere each operation is emulated.
#if defined(__AVX512FP16__) || defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
#ifdef __aarch64__
#define KANAME_NATIVE_HALF __fp16
#else
#define KANAME_NATIVE_HALF _Float16
#endif
inline constexpr bool half_is_native = true;
#else
inline constexpr bool half_is_native = false;
#endif

}  // namespace kaname::precision
