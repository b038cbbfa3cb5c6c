#pragma once

#include <cstdint>

#include "precision/format.hpp"
#include "precision/lanes.hpp"

namespace kaname::precision {

/// The nearest IEEE binary16, ties to even.
KANAME_INLINE std::uint16_t to_half(float value) {
  const auto bits = bit_cast<std::uint32_t>(value);
  const std::uint32_t sign = (bits >> 16U) & 0x8000U;
  const std::uint32_t size = bits & 0x7FFFFFFFU;
  if (size > 0x7F800000U) return sign | 0x7E00U;
  if (size >= 0x47800000U) return sign | 0x7C00U;
  // Below 2^-14 the spacing is 2^-24, which is that of floats just above one half.
  if (size < 0x38800000U) return sign | (bit_cast<std::uint32_t>(bit_cast<float>(size) + 0.5F) - 0x3F000000U);
  return sign | ((size - 0x38000000U + 0xFFFU + ((size >> 13U) & 1U)) >> 13U);
}

KANAME_INLINE float from_half(std::uint16_t half) {
  const std::uint32_t sign = (half & 0x8000U) << 16U;
  const std::uint32_t size = half & 0x7FFFU;
  if (size < 0x400U)
    return bit_cast<float>(sign | bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F));
  return bit_cast<float>(sign | ((size << 13U) + (size >= 0x7C00U ? 0x70000000U : 0x38000000U)));
}

/// Floats rounded to the nearest binary16 values.
template <class V>
KANAME_INLINE V round_to_half(const V& v) {
#ifdef __F16C__
  if constexpr (lane_count<V> == 4) return _mm_cvtph_ps(_mm_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
  if constexpr (lane_count<V> == 8) return _mm256_cvtph_ps(_mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
#endif
#ifdef __AVX512F__
  if constexpr (lane_count<V> == 16) {
    return _mm512_maskz_cvtph_ps(0xFFFF, _mm512_maskz_cvtps_ph(0xFFFF, v, _MM_FROUND_TO_NEAREST_INT));
  }
#endif
  return make_lanes<V>([&](int l) { return from_half(to_half(lane(v, l))); });
}

/// L binary16 values. Where the processor cannot compute in them, they are floats rounded after every
/// operation, which gives the same bits: a float has more than twice their precision.
template <int L>
class Half {
 public:
  Half() = default;
  KANAME_INLINE explicit Half(const Lanes<float, L>& v) : v_(rounded(convert<Held>(v))) {}
  KANAME_INLINE Lanes<float, L> to_float() const { return convert<float>(v_); }

  KANAME_INLINE friend Half operator+(const Half& a, const Half& b) { return result(a.v_ + b.v_); }
  KANAME_INLINE friend Half operator-(const Half& a, const Half& b) { return result(a.v_ - b.v_); }
  KANAME_INLINE friend Half operator*(const Half& a, const Half& b) { return result(a.v_ * b.v_); }
  KANAME_INLINE friend Half operator*(int a, const Half& b) { return result(static_cast<Held>(a) * b.v_); }

 private:
#ifdef KANAME_NATIVE_HALF
  using Held = KANAME_NATIVE_HALF;
#else
  using Held = float;
#endif
  using V = Lanes<Held, L>;

  KANAME_INLINE static V rounded(const V& v) {
    if constexpr (half_is_native) {
      return v;
    } else {
      return round_to_half(v);
    }
  }
  KANAME_INLINE static Half result(const V& v) {
    Half half;
    half.v_ = rounded(v);
    return half;
  }

  V v_;
};

}  // namespace kaname::precision
