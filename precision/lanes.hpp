#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __AVX__
#include <immintrin.h>
#endif

#define KANAME_INLINE KOKKOS_FORCEINLINE_FUNCTION
/// For a loop around a kernel: inlines all of it, however large the file has grown.
#define KANAME_FLATTEN __attribute__((flatten))
#ifdef __CUDA_ARCH__
#define KANAME_UNROLL _Pragma("unroll")
#else
#define KANAME_UNROLL _Pragma("GCC unroll 16")
#endif

namespace kaname::precision {

/// The size of a SIMD register. Zero means one value a thread, as on a GPU.
#if defined(KANAME_VECTOR_BYTES)
inline constexpr int vector_bytes = KANAME_VECTOR_BYTES;
#elif defined(KOKKOS_ENABLE_CUDA)
inline constexpr int vector_bytes = 0;
#elif defined(__ARM_FEATURE_SVE_BITS) && __ARM_FEATURE_SVE_BITS >= 128
inline constexpr int vector_bytes = __ARM_FEATURE_SVE_BITS / 8;
#elif defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class T>
inline constexpr int native_lanes = vector_bytes == 0 ? 1 : vector_bytes / static_cast<int>(sizeof(T));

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

/// Memory needs only the alignment of one value.
template <class V>
KANAME_INLINE V load(const void* from) {
  V v;
  memcpy(&v, from, sizeof(V));
  return v;
}

template <class V>
KANAME_INLINE void store(void* to, const V& v) {
  memcpy(to, &v, sizeof(V));
}

/// Asks for memory that a later batch will need. It need not exist.
template <int Bytes>
KANAME_INLINE void prefetch([[maybe_unused]] const void* from) {
  if constexpr (vector_bytes > 0) {
    KANAME_UNROLL
    for (int i = 0; i < Bytes; i += 64) __builtin_prefetch(static_cast<const char*>(from) + i);
  }
}

template <class To, class From>
KANAME_INLINE To bit_cast(const From& v) {
  static_assert(sizeof(To) == sizeof(From));
  return load<To>(&v);
}

/// Converts each lane to T.
template <class T, class V>
KANAME_INLINE Lanes<T, lane_count<V>> convert(const V& v) {
#ifdef __AVX__
  // GCC 12 would convert the two halves apart.
  if constexpr (std::is_same_v<T, double> && std::is_same_v<V, Lanes<float, 4>>) return _mm256_cvtps_pd(v);
#endif
  if constexpr (ManyLanes<V>) {
    return __builtin_convertvector(v, Lanes<T, lane_count<V>>);
  } else {
    return static_cast<T>(v);
  }
}

template <class V, class F, int... Ls>
KANAME_INLINE auto shuffle(const V& a, const V& b, F /*source*/,
                           std::integer_sequence<int, Ls...> /*lanes*/) {
  return __builtin_shufflevector(a, b, F{}(Ls)...);
}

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
#ifdef __AVX__
  if constexpr (std::is_same_v<V, Lanes<double, 4>>) return _mm256_sqrt_pd(v);
#endif
#ifdef __AVX512F__
  if constexpr (std::is_same_v<V, Lanes<double, 8>>) return _mm512_maskz_sqrt_pd(0xFF, v);
#endif
  return make_lanes<V>([&](int l) { return std::sqrt(lane(v, l)); });
}

/// Whether a comparison holds in some lane.
template <class Mask>
KANAME_INLINE bool any(const Mask& mask) {
#ifdef __AVX__
  if constexpr (sizeof(Mask) == 32) return _mm256_movemask_ps(bit_cast<__m256>(mask)) != 0;
#endif
  bool found = false;
  KANAME_UNROLL
  for (int l = 0; l < lane_count<Mask>; ++l) found |= lane(mask, l) != 0;
  return found;
}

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
