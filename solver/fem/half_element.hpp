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

/// Scales an element's gradients and coefficients to about 1. Returns what its forces then lack.
template <class V>
KANAME_INLINE V normalise(Element<V>& element) {
  using precision::abs;
  using precision::max;
  const auto largest = [](const Triple<V>& t) { return max(max(abs(t[0]), abs(t[1])), abs(t[2])); };
  const auto& g = element.gradients;
  const auto steepness = PowerOfTwo<V>::above(max(max(largest(g[0]), largest(g[1])), largest(g[2])));
  const V square = steepness.value * steepness.value;
  // The factor keeps the largest sum that unit inputs can reach under binary16's 65,504.
  const auto strength = PowerOfTwo<V>::above(
      16 * max(square * max(max(element.shear, abs(element.lambda)), element.mean_bulk), element.mass));
  const V weight = square * strength.inverse;
  element = {{g[0] * steepness.inverse, g[1] * steepness.inverse, g[2] * steepness.inverse},
             element.shear * weight,
             element.lambda * weight,
             element.mean_bulk * weight,
             element.mass * strength.inverse};
  return strength.value;
}

/// An element's displacements are `amplitude` times `shift` plus values of about 1. The shift is their mean
/// translation, which strains nothing but would use up the 11 bits.
template <class V>
struct Spread {
  PowerOfTwo<V> amplitude;
  Triple<V> shift;

  template <int N>
  KANAME_INLINE static Spread of(const Triple<V> (&u)[N]) {
    const Triple<V> mean = sum_of_four(u[0], u[1], u[2], u[3]) * 0.25F;
    V farthest{};
    KANAME_GPU_UNROLL
    for (int n = 0; n < N; ++n) {
      KANAME_UNROLL
      for (int c = 0; c < 3; ++c) farthest = precision::max(farthest, precision::distance(u[n][c], mean[c]));
    }
    const auto amplitude = PowerOfTwo<V>::above(farthest);
    return {amplitude, mean * amplitude.inverse};
  }
};

/// `element_product` in half precision, of two elements in each of the float lanes V, or of the first with
/// both sets of values. It overwrites the elements, and replaces the displacements with the forces.
template <bool OneElement, class V, int N>
KANAME_OUTLINE void half_element_product(Element<V> (&elements)[2], Triple<V> (&values)[2][N]) {
  using Half = precision::Half<precision::lane_count<V>>;
  const auto narrow = [](const Triple<V>& a, const Triple<V>& b) {
    return Triple<Half>{Half::of(a[0], b[0]), Half::of(a[1], b[1]), Half::of(a[2], b[2])};
  };
  const V first_strength = normalise(elements[0]);
  const V strengths[2] = {first_strength, OneElement ? first_strength : normalise(elements[1])};
  const Element<V>& a = elements[0];
  const Element<V>& b = elements[OneElement ? 0 : 1];
  const Element<Half> both{{narrow(a.gradients[0], b.gradients[0]), narrow(a.gradients[1], b.gradients[1]),
                            narrow(a.gradients[2], b.gradients[2])},
                           Half::of(a.shear, b.shear),
                           Half::of(a.lambda, b.lambda),
                           Half::of(a.mean_bulk, b.mean_bulk),
                           Half::of(a.mass, b.mass)};
  const Spread<V> spreads[2] = {Spread<V>::of(values[0]), Spread<V>::of(values[1])};
  precision::end_stage(values);
  Triple<Half> u[N];
  Triple<Half> f[N];
  KANAME_GPU_UNROLL
  for (int n = 0; n < N; ++n) {
    u[n] = narrow(values[0][n] * spreads[0].amplitude.inverse - spreads[0].shift,
                  values[1][n] * spreads[1].amplitude.inverse - spreads[1].shift);
  }
  precision::end_stage(u);
  element_product(both, u, f);

  const V scales[2] = {strengths[0] * spreads[0].amplitude.value, strengths[1] * spreads[1].amplitude.value};
  const Triple<V> inertias[2] = {spreads[0].shift * (a.mass * scales[0]),
                                 spreads[1].shift * (b.mass * scales[1])};
  // The shift's inertia is added by the row sums of the mass pattern.
  const auto widen = [&](int first, int end, float row_sum) {
    const Triple<V> added[2] = {inertias[0] * row_sum, inertias[1] * row_sum};
    KANAME_GPU_UNROLL
    for (int n = first; n < end; ++n) {
      const Triple<Half> force = f[n];
      KANAME_UNROLL
      for (int i = 0; i < 2; ++i)
        values[i][n] = Triple<V>{force[0].set(i), force[1].set(i), force[2].set(i)} * scales[i] + added[i];
    }
  };
  widen(0, 4, N == 4 ? 5.0F : -21.0F);
  widen(4, N, 84.0F);
}

}  // namespace kaname::fem
