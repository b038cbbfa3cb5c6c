#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "precision/target.hpp"

#ifdef KANAME_AVX
#include <immintrin.h>
#endif
#ifdef KANAME_SVE
#include <arm_sve.h>
#endif

#define KANAME_INLINE KOKKOS_FORCEINLINE_FUNCTION
#ifdef __CUDACC__
#define KANAME_FLATTEN
#define KANAME_OUTLINE KANAME_INLINE
#else
/// For a loop around a kernel: inlines all of it, however large the file has grown.
#define KANAME_FLATTEN __attribute__((flatten))
/// For a large function of which kernels share one copy; not on a GPU, where its arguments would spill.
#define KANAME_OUTLINE __attribute__((noinline, flatten))
#endif

/// For a long loop over local arrays, which a GPU can keep in registers only if it is unrolled.
#ifdef __CUDA_ARCH__
#define KANAME_GPU_UNROLL _Pragma("unroll")
#else
#define KANAME_GPU_UNROLL
#endif
#ifdef __CUDACC__
#define KANAME_UNROLL KANAME_GPU_UNROLL
#else
#define KANAME_UNROLL _Pragma("GCC unroll 16")
#endif

namespace kaname::precision {

template <class T>
inline constexpr int native_lanes = gpu_shape ? 1 : vector_bytes / static_cast<int>(sizeof(T));

template <class T, int L>
struct LanesType {
  using Type [[gnu::vector_size(sizeof(T) * L)]] = T;
};
template <class T>
struct LanesType<T, 1> {
  using Type = T;
};

/// L values with the built-in operators acting on each; T itself for one lane.
template <class T, int L = native_lanes<T>>
using Lanes = typename LanesType<T, L>::Type;

template <class V>
concept ManyLanes = !std::is_class_v<V> && requires(V v) {
  v[0];
};

template <class V>
struct ScalarType {
  using Type = V;
};
template <ManyLanes V>
struct ScalarType<V> {
  using Type = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
};
template <class V>
using Scalar = typename ScalarType<V>::Type;

template <class V>
inline constexpr int lane_count = sizeof(V) / sizeof(Scalar<V>);  // NOLINT(bugprone-sizeof-expression)

template <class V>
KANAME_INLINE Scalar<V> lane(const V& v, [[maybe_unused]] int l) {
  if constexpr (ManyLanes<V>) {
    return v[l];
  } else {
    return v;
  }
}

template <class V, class F, int... Ls>
KANAME_INLINE V make_lanes(const F& value_of, std::integer_sequence<int, Ls...> /*lanes*/) {
  return V{static_cast<Scalar<V>>(value_of(Ls))...};
}

/// The lanes `value_of(0)`, `value_of(1)` and so on.
template <class V, class F>
KANAME_INLINE V make_lanes(const F& value_of) {
  return make_lanes<V>(value_of, std::make_integer_sequence<int, lane_count<V>>{});
}

template <class V>
KANAME_INLINE V broadcast(Scalar<V> value) {
  return value - V{};
}

/// Memory needs only the alignment of one value. A GPU needs that of V, and would copy byte by byte.
template <class V>
KANAME_INLINE V load(const void* from) {
#ifdef __CUDA_ARCH__
  return *static_cast<const V*>(from);
#else
  V v;
  memcpy(&v, from, sizeof(V));
  return v;
#endif
}

template <class V>
KANAME_INLINE void store(void* to, const V& v) {
#ifdef __CUDA_ARCH__
  *static_cast<V*>(to) = v;
#else
  memcpy(to, &v, sizeof(V));
#endif
}

/// Ends a stage of a long kernel, whose results wait in memory for the next. With SVE the compiler would
/// otherwise mix the stages, and spill what does not fit in 32 registers many times over.
template <class T>
KANAME_INLINE void end_stage([[maybe_unused]] T& results) {
#ifdef KANAME_SVE
  asm volatile("" : : "r"(&results) : "memory");
#endif
}

/// Asks for memory that a later batch will need. It need not exist. A long stream that is read once a sweep
/// may pass the outer caches by, and leave them to the vectors.
template <int Bytes, bool IsStream = false>
KANAME_INLINE void prefetch([[maybe_unused]] const void* from) {
#ifndef KANAME_CUDA
  KANAME_UNROLL
  for (int i = 0; i < Bytes; i += cache_line_bytes)
    __builtin_prefetch(static_cast<const char*>(from) + i, 0, IsStream && streams_pass_caches ? 0 : 3);
#endif
}

template <class To, class From>
KANAME_INLINE To bit_cast(From v) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &v, sizeof(To));
  return to;
}

/// Converts each lane to T.
template <class T, class V>
KANAME_INLINE Lanes<T, lane_count<V>> convert(const V& v) {
#ifdef KANAME_AVX
  // GCC 12 would convert the two halves apart.
  if constexpr (std::is_same_v<T, double> && std::is_same_v<V, Lanes<float, 4>>) return _mm256_cvtps_pd(v);
#endif
#if defined(KANAME_AVX) && defined(__AVX2__)
  if constexpr (std::is_same_v<T, float> && std::is_same_v<V, Lanes<std::int16_t, 8>>)
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(bit_cast<__m128i>(v)));
#endif
#if defined(KANAME_AVX) && defined(__AVX512F__)
  if constexpr (std::is_same_v<T, float> && std::is_same_v<V, Lanes<std::int16_t, 16>>)
    return _mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(bit_cast<__m256i>(v)));
#endif
  if constexpr (ManyLanes<V>) {
    return __builtin_convertvector(v, Lanes<T, lane_count<V>>);
  } else {
    return static_cast<T>(v);
  }
}

/// A register of Real from as many floats.
template <class Real>
KANAME_INLINE Lanes<Real> load_floats(const float* from) {
#ifdef KANAME_SVE
  if constexpr (std::is_same_v<Real, double>) {
    const svuint64_t bits = svld1uw_u64(svptrue_b8(), reinterpret_cast<const std::uint32_t*>(from));
    return svcvt_f64_x(svptrue_b8(), svreinterpret_f32(bits));
  }
#endif
  return convert<Real>(load<Lanes<float, native_lanes<Real>>>(from));
}

KANAME_INLINE void store_floats(float* to, const Lanes<double>& values) {
#ifdef KANAME_SVE
  svst1w(svptrue_b8(), reinterpret_cast<std::uint32_t*>(to),
         svreinterpret_u64(svcvt_f32_f64_x(svptrue_b8(), values)));
#else
  store(to, convert<float>(values));
#endif
}

#ifndef __CUDACC__  // nvcc garbles the built-in, and has no lanes to shuffle.
template <class V, class F, int... Ls>
KANAME_INLINE auto shuffle(const V& a, const V& b, F /*source*/,
                           std::integer_sequence<int, Ls...> /*lanes*/) {
  return __builtin_shufflevector(a, b, F{}(Ls)...);
}
#endif

/// L lanes, of which lane l is lane `source(l)` of a and b laid end to end. `source` captures nothing.
template <int L, class V, class F>
KANAME_INLINE auto shuffle(const V& a, const V& b, F source) {
  return shuffle(a, b, source, std::make_integer_sequence<int, L>{});
}

template <class V>
KANAME_INLINE V max(const V& a, const V& b) {
  return a > b ? a : b;
}

template <class V>
KANAME_INLINE V abs(const V& v) {
  return max(v, -v);
}

template <class V>
KANAME_INLINE V sqrt(const V& v) {
#ifdef KANAME_AVX
  if constexpr (std::is_same_v<V, Lanes<double, 4>>) return _mm256_sqrt_pd(v);
  if constexpr (std::is_same_v<V, Lanes<float, 8>>) return _mm256_sqrt_ps(v);
#endif
#if defined(KANAME_AVX) && defined(__AVX512F__)
  if constexpr (std::is_same_v<V, Lanes<double, 8>>) return _mm512_maskz_sqrt_pd(0xFF, v);
  if constexpr (std::is_same_v<V, Lanes<float, 16>>) return _mm512_maskz_sqrt_ps(0xFFFF, v);
#endif
  return make_lanes<V>([&](int l) { return std::sqrt(lane(v, l)); });
}

/// Whether a comparison holds in some lane.
template <class Mask>
KANAME_INLINE bool any(const Mask& mask) {
#ifdef KANAME_AVX
  if constexpr (sizeof(Mask) == 32) return _mm256_movemask_ps(bit_cast<__m256>(mask)) != 0;
#endif
  bool found = false;
  KANAME_UNROLL
  for (int l = 0; l < lane_count<Mask>; ++l) found |= lane(mask, l) != 0;
  return found;
}

#ifdef __CUDA_ARCH__
KANAME_INLINE float max(float a, float b) { return fmaxf(a, b); }
KANAME_INLINE float abs(float v) { return fabsf(v); }
#endif

#ifdef KANAME_SVE
/// As the type by which SVE's intrinsics are overloaded.
KANAME_INLINE svfloat32_t sizeless(const Lanes<float>& v) { return v; }
KANAME_INLINE svfloat64_t sizeless(const Lanes<double>& v) { return v; }
KANAME_INLINE svuint32_t sizeless(const Lanes<std::uint32_t>& v) { return v; }
KANAME_INLINE svint32_t sizeless(const Lanes<std::int32_t>& v) { return v; }
KANAME_INLINE svint64_t sizeless(const Lanes<std::int64_t>& v) { return v; }

KANAME_INLINE Lanes<float> max(const Lanes<float>& a, const Lanes<float>& b) {
  return svmax_f32_x(svptrue_b8(), a, b);
}
KANAME_INLINE Lanes<float> abs(const Lanes<float>& v) { return svabs_f32_x(svptrue_b8(), v); }
KANAME_INLINE Lanes<double> sqrt(const Lanes<double>& v) { return svsqrt_f64_x(svptrue_b8(), v); }
KANAME_INLINE Lanes<float> sqrt(const Lanes<float>& v) { return svsqrt_f32_x(svptrue_b8(), v); }
KANAME_INLINE bool any(const Lanes<std::int32_t>& mask) {
  return svptest_any(svptrue_b32(), svcmpne_n_s32(svptrue_b32(), mask, 0));
}
KANAME_INLINE bool any(const Lanes<std::int64_t>& mask) {
  return svptest_any(svptrue_b64(), svcmpne_n_s64(svptrue_b64(), mask, 0));
}
#endif

/// The x, y and z of one node in each lane.
template <class V>
struct Triple {
  V axis[3];

  KANAME_INLINE V& operator[](int c) { return axis[c]; }
  KANAME_INLINE const V& operator[](int c) const { return axis[c]; }
  KANAME_INLINE Triple operator+(const Triple& b) const {
    return {axis[0] + b[0], axis[1] + b[1], axis[2] + b[2]};
  }
  KANAME_INLINE Triple operator-(const Triple& b) const {
    return {axis[0] - b[0], axis[1] - b[1], axis[2] - b[2]};
  }
  template <class Factor>
  KANAME_INLINE Triple operator*(const Factor& s) const {
    return {axis[0] * s, axis[1] * s, axis[2] * s};
  }
};

template <class V>
KANAME_INLINE V dot(const Triple<V>& a, const Triple<V>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T, class V>
KANAME_INLINE Triple<Lanes<T, lane_count<V>>> convert(const Triple<V>& t) {
  return {convert<T>(t[0]), convert<T>(t[1]), convert<T>(t[2])};
}

}  // namespace kaname::precision
