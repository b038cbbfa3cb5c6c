#pragma once

#include "solver/fem/soil.hpp"

/// What the soil's kernels share: moving between an element's corners, its Gauss points and their memory.
namespace kaname::fem {

using Doubles = precision::Lanes<double>;

/// Gauss point q has the barycentric coordinate `gauss_near` for corner q and `gauss_far` for the others.
inline constexpr double gauss_far = 0.13819660112501051518;
inline constexpr double gauss_near = 1 - 3 * gauss_far;

/// Operations of `point_strains` and `subtract_relief` together.
inline constexpr int point_transfer_flop = 204;

/// Interpolates corner values to the Gauss points. The matrix is symmetric, so it also integrates back.
KANAME_INLINE void mix_points(Deviator<Doubles> (&d)[4]) {
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) {
    const Doubles far = gauss_far * sum_of_four(d[0][i], d[1][i], d[2][i], d[3][i]);
    KANAME_UNROLL
    for (int q = 0; q < 4; ++q) d[q][i] = (gauss_near - gauss_far) * d[q][i] + far;
  }
}

KANAME_INLINE void point_strains(const Tensor<Doubles> (&corners)[4], Deviator<Doubles> (&points)[4]) {
  KANAME_UNROLL
  for (int v = 0; v < 4; ++v) points[v] = deviator_of(corners[v]);
  mix_points(points);
}

/// Takes the Gauss points' stress relief, which it overwrites, out of weighted stresses.
KANAME_INLINE void subtract_relief(const Element<Doubles>& element, Deviator<Doubles> (&relief)[4],
                                   Tensor<Doubles> (&t)[4]) {
  mix_points(relief);
  const Doubles weight = 5 * element.shear;  // G0 V / 4
  KANAME_UNROLL
  for (int v = 0; v < 4; ++v) {
    const Tensor<Doubles> stress = stress_of(relief[v]);
    KANAME_UNROLL
    for (int i = 0; i < 6; ++i) t[v][i] -= weight * stress[i];
  }
}

KANAME_INLINE Doubles load_floats(const float* from, int i) {
  return precision::load_floats<double>(from + i * SoilMemory::lanes);
}

KANAME_INLINE void store_floats(float* to, int i, const Doubles& values) {
  precision::store_floats(to + i * SoilMemory::lanes, values);
}

KANAME_INLINE Deviator<Doubles> load_strain(const float* from) {
  return {load_floats(from, 0), load_floats(from, 1), load_floats(from, 2), load_floats(from, 3),
          load_floats(from, 4)};
}

KANAME_INLINE void store_strain(float* to, const Deviator<Doubles>& strain) {
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) store_floats(to, i, strain[i]);
}

KANAME_INLINE void gather_nodes(const precision::Field<double>& field, const int* nodes,
                                Triple<Doubles> (&u)[10]) {
  for (int n = 0; n < 10; ++n) u[n] = field.gather<SoilMemory::lanes>(nodes + n * batch_size);
}

KANAME_INLINE void scatter_nodes(const Triple<Doubles> (&f)[10], const int* nodes,
                                 const precision::Sums<double>& sums) {
  for (int n = 0; n < 10; ++n) sums.add(nodes + n * batch_size, f[n]);
}

}  // namespace kaname::fem
