#pragma once

#include "precision/lanes.hpp"
#include "precision/sve.hpp"

/// Moves between memory, which keeps a node's x, y and z together, and lanes, which keep one axis together.
namespace kaname::precision {

/// Joins `piece(0)`, `piece(1)` and so on, which have equally many lanes, into L lanes.
template <int L, class F>
KANAME_INLINE auto join(const F& piece, int first = 0) {
  constexpr int piece_lanes = lane_count<decltype(piece(0))>;
  if constexpr (L == piece_lanes) {
    return piece(first);
  } else {
    const auto low = join<L / 2>(piece, first);
    const auto high = join<L / 2>(piece, first + L / 2 / piece_lanes);
#ifdef KANAME_AVX
    // An insertion straight from memory needs no shuffle unit.
    if constexpr (sizeof(low) == 16) {
      return bit_cast<Lanes<Scalar<decltype(piece(0))>, L>>(
          _mm256_insertf128_ps(_mm256_castps128_ps256(bit_cast<__m128>(low)), bit_cast<__m128>(high), 1));
    }
#endif
    return shuffle<L>(low, high, [](int l) { return l; });
  }
}

/// Calls `use(i, piece)` for each run of P lanes.
template <int P, class V, class F>
KANAME_INLINE void split(const V& v, const F& use, int first = 0) {
  constexpr int half = lane_count<V> / 2;
  if constexpr (lane_count<V> == P) {
    use(first, v);
#ifdef KANAME_AVX
  } else if constexpr (std::is_same_v<V, Lanes<float, 8>> && P == 4) {
    // GCC 12 would permute the whole register, which takes three times as long.
    use(first, _mm256_castps256_ps128(v));
    use(first + 1, _mm256_extractf128_ps(v, 1));
#endif
  } else {
    split<P>(shuffle<half>(v, v, [](int l) { return l; }), use, first);
    split<P>(shuffle<half>(v, v, [](int l) { return l + lane_count<V> / 2; }), use, first + half / P);
  }
}

/// Transposes the 4 by 4 matrix that each run of four lanes makes across the rows.
template <class V>
KANAME_INLINE void transpose_quads(V (&rows)[4]) {
  constexpr int L = lane_count<V>;
  constexpr auto low = [](int l) { return l / 4 * 4 + l % 4 / 2 + l % 2 * L; };
  constexpr auto high = [](int l) { return l / 4 * 4 + l % 4 / 2 + l % 2 * L + 2; };
  constexpr auto front = [](int l) { return l / 4 * 4 + l % 2 + l % 4 / 2 * L; };
  constexpr auto back = [](int l) { return l / 4 * 4 + l % 2 + l % 4 / 2 * L + 2; };
  if constexpr (sizeof(Scalar<V>) == 8) {
    // Pairs of doubles fill 128 bits, so only the second stage crosses such a boundary.
    constexpr auto even = [](int l) { return l / 2 * 2 + l % 2 * L; };
    constexpr auto odd = [](int l) { return l / 2 * 2 + l % 2 * L + 1; };
    const V t[4] = {shuffle<L>(rows[0], rows[1], even), shuffle<L>(rows[0], rows[1], odd),
                    shuffle<L>(rows[2], rows[3], even), shuffle<L>(rows[2], rows[3], odd)};
    rows[0] = shuffle<L>(t[0], t[2], front);
    rows[1] = shuffle<L>(t[1], t[3], front);
    rows[2] = shuffle<L>(t[0], t[2], back);
    rows[3] = shuffle<L>(t[1], t[3], back);
  } else {
    const V t[4] = {shuffle<L>(rows[0], rows[1], low), shuffle<L>(rows[0], rows[1], high),
                    shuffle<L>(rows[2], rows[3], low), shuffle<L>(rows[2], rows[3], high)};
    rows[0] = shuffle<L>(t[0], t[2], front);
    rows[1] = shuffle<L>(t[0], t[2], back);
    rows[2] = shuffle<L>(t[1], t[3], front);
    rows[3] = shuffle<L>(t[1], t[3], back);
  }
}

/// Lane l gets the three values at `address(l)`, where a fourth must be readable.
template <class V, class F>
KANAME_INLINE Triple<V> gather_triples(const F& address) {
  constexpr int L = lane_count<V>;
  if constexpr (L % 4 == 0) {
    V rows[4];
    KANAME_UNROLL
    for (int i = 0; i < 4; ++i) {
      rows[i] = join<L>([&](int quad) { return load<Lanes<Scalar<V>, 4>>(address(4 * quad + i)); });
    }
    transpose_quads(rows);
    return {rows[0], rows[1], rows[2]};
  } else {
    const auto axis = [&](int c) { return make_lanes<V>([&](int l) { return address(l)[c]; }); };
    return {axis(0), axis(1), axis(2)};
  }
}

// Value 3 n + c of three registers in a row lies in lane (3 n + c) % L, which differs for every n. So an
// axis is two blends and one permutation away.
template <int C, class V>
KANAME_INLINE V pick_axis(const V& a, const V& b, const V& c) {
  constexpr int L = lane_count<V>;
  const V ab = shuffle<L>(a, b, [](int l) { return (L + l) % 3 == C ? L + l : l; });
  const V abc = shuffle<L>(ab, c, [](int l) { return (2 * L + l) % 3 == C ? L + l : l; });
  return shuffle<L>(abc, abc, [](int n) { return (3 * n + C) % L; });
}

template <int C, class V>
KANAME_INLINE V place_axis(const V& axis) {
  constexpr int L = lane_count<V>;
  return shuffle<L>(axis, axis, [](int l) {
    return (l + (l % 3 == C ? 0 : (L + l) % 3 == C ? L : 2 * L)) / 3;
  });
}

template <int R, class V>
KANAME_INLINE V blend_axes(const Triple<V>& placed) {
  constexpr int L = lane_count<V>;
  const V xy = shuffle<L>(placed[0], placed[1], [](int l) { return (R * L + l) % 3 == 1 ? L + l : l; });
  return shuffle<L>(xy, placed[2], [](int l) { return (R * L + l) % 3 == 2 ? L + l : l; });
}

/// The lanes get consecutive triples.
template <class V>
KANAME_INLINE Triple<V> load_triples(const Scalar<V>* from) {
  constexpr int L = lane_count<V>;
#ifdef KANAME_SVE
  if constexpr (sve::fills<V>) return sve::load_triples<3>(from);
#endif
  const V a = load<V>(from);
  const V b = load<V>(from + L);
  const V c = load<V>(from + 2 * L);
  if constexpr (L == 1) {
    return {a, b, c};
  } else {
    return {pick_axis<0>(a, b, c), pick_axis<1>(a, b, c), pick_axis<2>(a, b, c)};
  }
}

template <class V>
KANAME_INLINE void store_triples(Scalar<V>* to, const Triple<V>& t) {
  constexpr int L = lane_count<V>;
  if constexpr (L == 1) {
    store(to, t);
#ifdef KANAME_SVE
  } else if constexpr (sve::fills<V>) {
    sve::store_triples<3>(to, t);
#endif
  } else {
    const Triple<V> placed{place_axis<0>(t[0]), place_axis<1>(t[1]), place_axis<2>(t[2])};
    store(to, blend_axes<0>(placed));
    store(to + L, blend_axes<1>(placed));
    store(to + 2 * L, blend_axes<2>(placed));
  }
}

}  // namespace kaname::precision
