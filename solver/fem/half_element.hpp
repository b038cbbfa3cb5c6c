#pragma once

#include "precision/half.hpp"
#include "solver/fem/element.hpp"

namespace kaname::fem {

/// The least power of two that no lane exceeds, and its reciprocal. Scaling by them needs no division.
template <class V>
struct PowerOfTwo {
  V value, inverse;

  KANAME_INLINE static PowerOfTwo above(const V& size) {
    using Bits = precision::Lanes<std::uint32_t, precision::lane_count<V>>;
    const Bits bits =
        (precision::bit_cast<Bits>(precision::max(size, precision::broadcast<V>(1e-30F))) + 0x7FFFFFU) &
        0x7F800000U;
    return {precision::bit_cast<V>(bits), precision::bit_cast<V>(0x7F000000U - bits)};
  }
};

/// What turns the forces of a normalised element into the true ones.
template <class V>
struct Normalisation {
  V scale;
  Triple<V> inertia;  ///< Of the mean translation, for a unit row sum of the mass pattern.
};

/// Scales an element's displacements, gradients and coefficients to about 1. Its mean translation, which
/// strains nothing but would use up the 11 bits, is taken out first.
template <class V, int N>
KANAME_INLINE Normalisation<V> normalise(Element<V>& element, Triple<V> (&u)[N]) {
  using precision::abs;
  using precision::max;
  const auto largest = [](const Triple<V>& t) { return max(max(abs(t[0]), abs(t[1])), abs(t[2])); };
  const Triple<V> mean = sum_of_four(u[0], u[1], u[2], u[3]) * 0.25F;
  V farthest{};
  KANAME_UNROLL
  for (int n = 0; n < N; ++n) farthest = max(farthest, largest(u[n] - mean));
  const auto amplitude = PowerOfTwo<V>::above(farthest);
  KANAME_UNROLL
  for (int n = 0; n < N; ++n) u[n] = (u[n] - mean) * amplitude.inverse;

  const auto& g = element.gradients;
  const auto steepness = PowerOfTwo<V>::above(max(max(largest(g[0]), largest(g[1])), largest(g[2])));
  const V square = steepness.value * steepness.value;
  // The factor keeps the largest sum that unit inputs can reach under binary16's 65,504.
  const auto strength = PowerOfTwo<V>::above(
      16 * max(square * max(max(element.shear, abs(element.lambda)), element.mean_bulk), element.mass));
  const Normalisation<V> undo{strength.value * amplitude.value, mean * element.mass};
  const V weight = square * strength.inverse;
  element = {{g[0] * steepness.inverse, g[1] * steepness.inverse, g[2] * steepness.inverse},
             element.shear * weight,
             element.lambda * weight,
             element.mean_bulk * weight,
             element.mass * strength.inverse};
  return undo;
}

/// `element_product` in half precision, of two elements in each of the float lanes V. It overwrites the
/// elements, and replaces the displacements with the forces.
template <class V, int N>
KANAME_OUTLINE void half_element_product(Element<V> (&elements)[2], Triple<V> (&values)[2][N]) {
  using Half = precision::Half<precision::lane_count<V>>;
  const auto narrow = [](const Triple<V>& a, const Triple<V>& b) {
    return Triple<Half>{Half::of(a[0], b[0]), Half::of(a[1], b[1]), Half::of(a[2], b[2])};
  };
  Normalisation<V> undo[2];
  KANAME_GPU_UNROLL
  for (int i = 0; i < 2; ++i) undo[i] = normalise(elements[i], values[i]);
  const Element<V>& a = elements[0];
  const Element<V>& b = elements[1];
  const Element<Half> both{{narrow(a.gradients[0], b.gradients[0]), narrow(a.gradients[1], b.gradients[1]),
                            narrow(a.gradients[2], b.gradients[2])},
                           Half::of(a.shear, b.shear),
                           Half::of(a.lambda, b.lambda),
                           Half::of(a.mean_bulk, b.mean_bulk),
                           Half::of(a.mass, b.mass)};
  Triple<Half> u[N];
  Triple<Half> f[N];
  for (int n = 0; n < N; ++n) u[n] = narrow(values[0][n], values[1][n]);
  element_product(both, u, f);

  KANAME_GPU_UNROLL
  for (int n = 0; n < N; ++n) {
    const float mass_row_sum = N == 4 ? 5 : n < 4 ? -21 : 84;
    KANAME_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Triple<V> force{f[n][0].set(i), f[n][1].set(i), f[n][2].set(i)};
      values[i][n] = force * undo[i].scale + undo[i].inertia * mass_row_sum;
    }
  }
}

}  // namespace kaname::fem
