#pragma once

#include <vector>

#include "solver/fem/element.hpp"
#include "solver/fem/material.hpp"

/// Iwan's model of hysteresis: elastic, perfectly plastic von Mises springs in parallel, which share the
/// deviatoric strain. They give Masing's loops along any direction, with no record of reversals.
namespace kaname::fem {

struct Spring {
  double share = 0;   ///< Of the small-strain shear modulus.
  double radius = 0;  ///< The engineering shear strain at which it yields.
};

/// Springs follow a backbone up to this strain, at which a soil's strength is read off.
inline constexpr double max_fitted_strain = 0.1;

/// Secant G/G0 on a material's backbone curve.
double modulus_ratio(const Material& material, double strain);

/// The strain past which a material's curve is extrapolated or no longer fitted; infinite if it is elastic.
double trusted_strain(const Material& material);

/// `material.springs` springs that follow the backbone, by ascending radius; none if the material is elastic.
/// What their shares leave of 1 never yields.
std::vector<Spring> fit_springs(const Material& material);

/// One spring for each corner of a table's backbone: the least concave stress that no point exceeds. It is
/// straight between corners, and level after the last.
std::vector<Spring> corner_springs(const std::vector<CurvePoint>& curve);

/// What springs do in a steady cycle of simple shear.
struct Cycle {
  double ratio = 1;    ///< Secant G/G0.
  double damping = 0;  ///< Of the loop alone.
};
Cycle cycle_of(const std::vector<Spring>& springs, double amplitude);

/// A deviatoric strain in an orthonormal basis, scaled so that its length is the engineering strain of simple
/// shear; or the stress that works on it, which is G times it where elastic.
template <class V>
struct Deviator {
  V of[5];
  KANAME_INLINE V& operator[](int i) { return of[i]; }
  KANAME_INLINE const V& operator[](int i) const { return of[i]; }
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
KANAME_INLINE V square_length(const Deviator<V>& d) {
  return (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) + (d[3] * d[3] + d[4] * d[4]);
}

/// By how much yielding lowers the stress at a point below the elastic one, over G0, and the derivative of
/// that by the strain.
template <class V>
struct Relief {
  Deviator<V> stress{};
  V isotropic{};        ///< Belongs to the diagonal of `directional`.
  V directional[15]{};  ///< The upper triangle, row after row.
};

/// Strains a spring by `increment`, returns it to its yield surface, and adds the effect to `relief`.
/// False if it yielded in no lane.
template <bool WithTangent, class V>
KANAME_INLINE bool strain_spring(const Spring& spring, const Deviator<V>& increment, Deviator<V>& strain,
                                 Relief<V>& relief) {
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) strain[i] += increment[i];
  const V square = square_length(strain);
  const auto yields = square > spring.radius * spring.radius;
  if (!precision::any(yields)) return false;

  const V inverse_length = yields ? 1 / precision::sqrt(square) : V{};
  const V kept = yields ? spring.radius * inverse_length : 1 - V{};
  const V lost = spring.share - spring.share * kept;
  if constexpr (WithTangent) {
    const V weight = spring.share * kept * (inverse_length * inverse_length);
    relief.isotropic += lost;
    int entry = 0;
    KANAME_UNROLL
    for (int i = 0; i < 5; ++i) {
      const V row = weight * strain[i];
      KANAME_UNROLL
      for (int j = i; j < 5; ++j) relief.directional[entry++] += row * strain[j];
    }
  }
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) {
    relief.stress[i] += lost * strain[i];
    strain[i] *= kept;
  }
  return true;
}

/// The place of entry (i, j) in `Relief::directional`.
KANAME_INLINE constexpr int relief_entry(int i, int j) {
  return i > j ? j * (9 - j) / 2 + i : i * (9 - i) / 2 + j;
}

}  // namespace kaname::fem
