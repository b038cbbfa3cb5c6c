#pragma once

#include "solver/materials/tensor.hpp"

/// A soil law says by how much the deviatoric stress at a point, over G0, falls short of the elastic one. It
/// is a plain struct that kernels copy, with these members, for V a number or lanes of them:
///
///     Needs needs;
///     int depth(total, least);   how many layers must be in use at a strain
///     void trial<WithTangent>(history, increments[Steps], InelasticStress<V> (&changes)[Steps]);
///     Deviator<V> commit(history, increment, total);   moves the history on, and gives the inelastic stress
///     Response<V> read(history, total);
///
/// `trial` takes its steps one after another, and leaves the history alone. The stress must be the gradient
/// of a convex energy. A history offers
///
///     total();                  the strain that was committed last; within `commit`, the new one
///     depth, layer(s);          the layers from `depth` on are not in use, and stand for `total()`
///     keep(s, strain);          stores a layer, and gives it as it was rounded, by at most `rounding`
///     peak(), keep_peak(peak);  one more number
namespace kaname::materials {

/// What a law keeps at each point.
struct Needs {
  bool yields = false;  ///< If not, the material is elastic and the law is never called.
  int layers = 0;
  bool peak = false;
  /// Whether the peak is the share of its effective stress that the point has lost for good. It never falls.
  bool softens = false;
};

/// What is left of the shear modulus of a soil that softens, once it has lost that share.
template <class V>
KANAME_INLINE V softness(const V& lost) {
  return (1 - lost) * precision::sqrt(1 - lost);
}

/// A deviatoric strain in an orthonormal basis, scaled so that its length is the engineering strain of simple
/// shear; or the stress that works on it, which is G times it where elastic.
template <class V>
struct Deviator {
  V of[5];
  KANAME_INLINE V& operator[](int i) { return of[i]; }
  KANAME_INLINE const V& operator[](int i) const { return of[i]; }
  KANAME_INLINE Deviator operator+(const Deviator& b) const {
    return {of[0] + b[0], of[1] + b[1], of[2] + b[2], of[3] + b[3], of[4] + b[4]};
  }
  KANAME_INLINE Deviator operator-(const Deviator& b) const {
    return {of[0] - b[0], of[1] - b[1], of[2] - b[2], of[3] - b[3], of[4] - b[4]};
  }
  template <class Factor>
  KANAME_INLINE Deviator operator*(const Factor& s) const {
    return {of[0] * s, of[1] * s, of[2] * s, of[3] * s, of[4] * s};
  }
};

inline constexpr double root_third = 0.57735026918962576451;

template <class V>
KANAME_INLINE Deviator<V> deviator_of(const Tensor<V>& e) {
  return {e[0] - e[1], precision::Scalar<V>(root_third) * (2 * e[2] - e[0] - e[1]), e[3], e[4], e[5]};
}

template <class V>
KANAME_INLINE Tensor<V> stress_of(const Deviator<V>& s) {
  const V vertical = precision::Scalar<V>(root_third) * s[1];
  return {s[0] - vertical, -s[0] - vertical, 2 * vertical, s[2], s[3], s[4]};
}

template <class V>
KANAME_INLINE V inner(const Deviator<V>& a, const Deviator<V>& b) {
  return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4]);
}

template <class V>
KANAME_INLINE V square_length(const Deviator<V>& d) {
  return inner(d, d);
}

/// By how much yielding lowers the stress at a point below the elastic one, over G0, and the derivative of
/// that by the strain.
template <class V>
struct InelasticStress {
  Deviator<V> stress{};
  V isotropic{};        ///< Belongs to the diagonal of `directional`.
  V directional[15]{};  ///< The upper triangle, row after row.

  KANAME_INLINE void add_outer(const V& weight, const Deviator<V>& strain) {
    int entry = 0;
    KANAME_UNROLL
    for (int i = 0; i < 5; ++i) {
      const V row = weight * strain[i];
      KANAME_UNROLL
      for (int j = i; j < 5; ++j) directional[entry++] += row * strain[j];
    }
  }
};

template <class V>
struct Response {
  Deviator<V> inelastic{};
  V unstored{};       ///< The elastic energy less that which is stored, over G0 / 2.
  V pore_pressure{};  ///< The excess, over the effective stress at rest.
  V peak_pore_pressure{};
};

/// The place of entry (i, j) in `InelasticStress::directional`.
KANAME_INLINE constexpr int tangent_entry(int i, int j) {
  return i > j ? j * (9 - j) / 2 + i : i * (9 - i) / 2 + j;
}

}  // namespace kaname::materials
