#pragma once

/// What the kernels are compiled for. The build defines KANAME_CUDA in all files if Kokkos runs on a GPU.
namespace kaname::precision {

/// The size of a SIMD register. Zero means one value a thread, as on a GPU.
#if defined(KANAME_CUDA)
inline constexpr int vector_bytes = 0;
#elif defined(KANAME_VECTOR_BYTES)
inline constexpr int vector_bytes = KANAME_VECTOR_BYTES;
#elif __ARM_FEATURE_SVE_BITS == 256 || __ARM_FEATURE_SVE_BITS == 512
#define KANAME_SVE
inline constexpr int vector_bytes = __ARM_FEATURE_SVE_BITS / 8;
#elif defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

#if defined(__AVX__) && !defined(KANAME_CUDA)
#define KANAME_AVX
#endif

/// SVE has 512 bits only on A64FX.
#if __ARM_FEATURE_SVE_BITS == 512
inline constexpr int cache_line_bytes = 256;
#else
inline constexpr int cache_line_bytes = 64;
#endif

/// Whether a long stream should be fetched past the outer caches. On Intel's servers that halves its speed.
/// Only AMD has SSE4a.
#if defined(__x86_64__) && !defined(__SSE4A__)
inline constexpr bool streams_pass_caches = false;
#else
inline constexpr bool streams_pass_caches = true;
#endif

/// Whether kernels are launched as on a GPU: a thread for each element or node, adding atomically.
inline constexpr bool gpu_shape = vector_bytes == 0;

#if defined(__AVX512FP16__) && !defined(KANAME_CUDA)
#define KANAME_NATIVE_HALF _Float16
#elif defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC) && !defined(KANAME_CUDA)
#define KANAME_NATIVE_HALF __fp16
#endif

/// Whether the target computes in half precision; elsewhere each operation is emulated.
#if defined(KANAME_NATIVE_HALF) || defined(KANAME_CUDA)
inline constexpr bool half_is_native = true;
#else
inline constexpr bool half_is_native = false;
#endif

}  // namespace kaname::precision
