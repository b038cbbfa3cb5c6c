#pragma once

#include <cstdint>

#include "precision/lanes.hpp"

namespace kaname::precision {

/// Three floats cut to their top 21 bits (sign, 8 of exponent, 12 of fraction) in 64 bits. Each word has
/// one value in its top 21 bits, x or z; y's bits are split below them, the upper 11 under x.
struct alignas(8) Fp21 {
  std::uint32_t words[2];
};

inline constexpr std::uint32_t fp21_bits = 0xFFFFF800U;

/// A float's bits such that the top 21 are the nearest FP21, ties to even; the others are arbitrary.
template <class V>
KANAME_INLINE auto round_to_fp21(const V& value) {
  using Bits = Lanes<std::uint32_t, lane_count<V>>;
  const Bits bits = bit_cast<Bits>(value);
  // Rounding a NaN could carry into its sign, or leave an infinity.
  const auto is_number = value == value;  // NOLINT(misc-redundant-expression)
  return is_number ? bits + 0x3FFU + ((bits >> 11U) & 1U) : ~Bits{};
}

template <class V, class Bits>
KANAME_INLINE void pack_fp21(const Triple<V>& value, Bits& first, Bits& second) {
  const Bits y = round_to_fp21(value[1]);
  first = (round_to_fp21(value[0]) & fp21_bits) | (y >> 21U);
  second = (round_to_fp21(value[2]) & fp21_bits) | ((y >> 11U) & 0x3FFU);
}

template <class Bits>
KANAME_INLINE auto unpack_fp21(const Bits& first, const Bits& second) {
  using V = Lanes<float, lane_count<Bits>>;
  return Triple<V>{bit_cast<V>(first & fp21_bits), bit_cast<V>((first << 21U) | ((second & 0x3FFU) << 11U)),
                   bit_cast<V>(second & fp21_bits)};
}

}  // namespace kaname::precision
