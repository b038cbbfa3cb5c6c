#pragma once

#include "precision/lanes.hpp"

#ifdef KANAME_SVE

/// Moves between memory and whole SVE registers. Shuffles are slow here, and structured loads and gathers
/// take their place.
namespace kaname::precision::sve {

/// Whether V is a whole register.
template <class V>
inline constexpr bool fills = sizeof(V) == vector_bytes;

/// An index for each lane of a register of T.
template <class T>
using Indices = Lanes<std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>>;

template <class T>
KANAME_INLINE Indices<T> load_indices(const int* from) {
  if constexpr (sizeof(T) == 8) {
    return svld1sw_s64(svptrue_b8(), from);
  } else {
    return load<Indices<T>>(from);
  }
}

/// The indices `index(0)`, `index(1)` and so on.
template <class T, class F>
KANAME_INLINE Indices<T> make_indices(const F& index) {
  int indices[native_lanes<T>];
  for (int l = 0; l < native_lanes<T>; ++l) indices[l] = static_cast<int>(index(l));
  return load_indices<T>(indices);
}

template <class T>
KANAME_INLINE Lanes<T> gather(const T* from, const Indices<T>& indices) {
  return svld1_gather_index(svptrue_b8(), from, sizeless(indices));
}

/// Lane l gets the first three of the `Stride` values from `Stride * l` on.
template <int Stride, class T>
KANAME_INLINE Triple<Lanes<T>> load_triples(const T* from) {
  if constexpr (Stride == 3) {
    const auto rows = svld3(svptrue_b8(), from);
    return {svget3(rows, 0), svget3(rows, 1), svget3(rows, 2)};
  } else {
    const auto rows = svld4(svptrue_b8(), from);
    return {svget4(rows, 0), svget4(rows, 1), svget4(rows, 2)};
  }
}

/// The reverse; a fourth value is zero.
template <int Stride, class T>
KANAME_INLINE void store_triples(T* to, const Triple<Lanes<T>>& t) {
  if constexpr (Stride == 3) {
    svst3(svptrue_b8(), to, svcreate3(sizeless(t[0]), sizeless(t[1]), sizeless(t[2])));
  } else {
    svst4(svptrue_b8(), to, svcreate4(sizeless(t[0]), sizeless(t[1]), sizeless(t[2]), sizeless(Lanes<T>{})));
  }
}

/// Adds lane l to the four values at `address(l)`, or puts it there, one lane after another: the instruction
/// would lose all but one of the lanes that share an address.
template <class T, bool Adds, class F>
KANAME_INLINE void scatter_triples(const F& address, const Triple<Lanes<T>>& t) {
  constexpr int L = native_lanes<T>;
  constexpr int piece = 16 / sizeof(T);
  using Piece = Lanes<T, piece>;
  T quads[4 * L];
  store_triples<4>(quads, t);
  KANAME_UNROLL
  for (int l = 0; l < L; ++l) {
    T* to = address(l);
    KANAME_UNROLL
    for (int i = 0; i < 4; i += piece) {
      const auto value = load<Piece>(quads + 4 * l + i);
      store(to + i, Adds ? load<Piece>(to + i) + value : value);
    }
  }
}

}  // namespace kaname::precision::sve

#endif
