#pragma once

#include <cstdint>

#include "precision/format.hpp"
#include "precision/lanes.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace kaname::precision {

/// The nearest IEEE binary16, ties to even.
KANAME_INLINE std::uint16_t to_half(float value) {
#if defined(__CUDA_ARCH__)
  return __half_as_ushort(__float2half_rn(value));
#elif defined(KANAME_NATIVE_HALF)
  return bit_cast<std::uint16_t>(static_cast<KANAME_NATIVE_HALF>(value));
#else
  const auto bits = bit_cast<std::uint32_t>(value);
  const std::uint32_t sign = (bits >> 16U) & 0x8000U;
  const std::uint32_t size = bits & 0x7FFFFFFFU;
  if (size > 0x7F800000U) return sign | 0x7E00U;
  if (size >= 0x47800000U) return sign | 0x7C00U;
  // Below 2^-14 the spacing is 2^-24, which is that of floats just above one half.
  if (size < 0x38800000U) return sign | (bit_cast<std::uint32_t>(bit_cast<float>(size) + 0.5F) - 0x3F000000U);
  return sign | ((size - 0x38000000U + 0xFFFU + ((size >> 13U) & 1U)) >> 13U);
#endif
}

KANAME_INLINE float from_half(std::uint16_t half) {
#if defined(__CUDA_ARCH__)
  return __half2float(__ushort_as_half(half));
#elif defined(KANAME_NATIVE_HALF)
  return bit_cast<KANAME_NATIVE_HALF>(half);
#else
  const std::uint32_t sign = (half & 0x8000U) << 16U;
  const std::uint32_t size = half & 0x7FFFU;
  if (size < 0x400U)
    return bit_cast<float>(sign | bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F));
  return bit_cast<float>(sign | ((size << 13U) + (size >= 0x7C00U ? 0x70000000U : 0x38000000U)));
#endif
}

/// Floats rounded to the nearest binary16 values.
template <class V>
KANAME_INLINE V round_to_half(const V& v) {
#if defined(KANAME_AVX) && defined(__F16C__)
  if constexpr (lane_count<V> == 4) return _mm_cvtph_ps(_mm_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
  if constexpr (lane_count<V> == 8) return _mm256_cvtph_ps(_mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
#endif
#if defined(KANAME_AVX) && defined(__AVX512F__)
  if constexpr (lane_count<V> == 16) {
    return _mm512_maskz_cvtph_ps(0xFFFF, _mm512_maskz_cvtps_ph(0xFFFF, v, _MM_FROUND_TO_NEAREST_INT));
  }
#endif
  return make_lanes<V>([&](int l) { return from_half(to_half(lane(v, l))); });
}

/// |a - b|, which is one instruction in SVE.
template <class V>
KANAME_INLINE V distance(const V& a, const V& b) {
#ifdef KANAME_SVE
  if constexpr (std::is_same_v<V, Lanes<float>>) return svabd_f32_x(svptrue_b8(), a, b);
#endif
  return abs(a - b);
}

// Each target has a `Half<L>`: two sets of L floats as binary16, which fill the register that one set did.
// It has +, - and *, and `set(i)` widens set 0 or 1.

#if defined(__CUDA_ARCH__)

template <int L>
struct Half {
  __half2 v;

  KANAME_INLINE static Half of(float first, float second) { return {__floats2half2_rn(first, second)}; }
  KANAME_INLINE float set(int i) const { return i == 0 ? __low2float(v) : __high2float(v); }
  KANAME_INLINE Half operator+(const Half& b) const { return {__hadd2(v, b.v)}; }
  KANAME_INLINE Half operator-(const Half& b) const { return {__hsub2(v, b.v)}; }
  KANAME_INLINE Half operator*(const Half& b) const { return {__hmul2(v, b.v)}; }
  KANAME_INLINE friend Half operator*(int a, const Half& b) { return of(a, a) * b; }
};

#elif defined(KANAME_NATIVE_HALF)

template <int L>
struct Half {
  using Floats = Lanes<float, L>;
  using Number = KANAME_NATIVE_HALF;
  Lanes<Number, 2 * L> v;

  KANAME_INLINE static Half of(const Floats& first, const Floats& second) {
    if constexpr (L == 1) {
      return {make_lanes<Lanes<Number, 2>>([&](int l) { return l == 0 ? first : second; })};
#ifdef KANAME_SVE
    } else if constexpr (L == native_lanes<float>) {
      // Conversions fill every other lane, so the sets alternate.
      return {svtrn1(svcvt_f16_f32_x(svptrue_b8(), first), svcvt_f16_f32_x(svptrue_b8(), second))};
#endif
    } else {
      return {convert<Number>(shuffle<2 * L>(first, second, [](int l) { return l; }))};
    }
  }
  KANAME_INLINE Floats set(int i) const {
    if constexpr (L == 1) {
      return v[i];
#ifdef KANAME_SVE
    } else if constexpr (L == native_lanes<float>) {
      return i == 0 ? svcvt_f32_f16_x(svptrue_b8(), v) : svcvt_f32_f16_x(svptrue_b8(), svtrn2_f16(v, v));
#endif
    } else {
      const auto both = convert<float>(v);
      return i == 0 ? shuffle<L>(both, both, [](int l) { return l; })
                    : shuffle<L>(both, both, [](int l) { return L + l; });
    }
  }
  KANAME_INLINE Half operator+(const Half& b) const { return {v + b.v}; }
  KANAME_INLINE Half operator-(const Half& b) const { return {v - b.v}; }
  KANAME_INLINE Half operator*(const Half& b) const { return {v * b.v}; }
  KANAME_INLINE friend Half operator*(int a, const Half& b) {
    return {make_lanes<Lanes<Number, 2 * L>>([a](int) { return static_cast<float>(a); }) * b.v};
  }
};

#else

/// Floats that are rounded after every operation. That gives the bits of binary16 arithmetic, because a float
/// has more than twice its precision.
template <int L>
struct Half {
  using Floats = Lanes<float, L>;
  Floats v[2];

  KANAME_INLINE static Half of(const Floats& first, const Floats& second) {
    return {round_to_half(first), round_to_half(second)};
  }
  KANAME_INLINE Floats set(int i) const { return v[i]; }
  KANAME_INLINE Half operator+(const Half& b) const { return of(v[0] + b.v[0], v[1] + b.v[1]); }
  KANAME_INLINE Half operator-(const Half& b) const { return of(v[0] - b.v[0], v[1] - b.v[1]); }
  KANAME_INLINE Half operator*(const Half& b) const { return of(v[0] * b.v[0], v[1] * b.v[1]); }
  KANAME_INLINE friend Half operator*(int a, const Half& b) {
    return of(static_cast<float>(a) * b.v[0], static_cast<float>(a) * b.v[1]);
  }
};

#endif

}  // namespace kaname::precision
