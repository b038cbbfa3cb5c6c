#pragma once

#include "precision/half.hpp"
#include "solver/fem/element.hpp"

namespace kaname::fem {

/// `element_product` in half precision, for float lanes V. Each element's displacements, gradients and
/// coefficients are scaled to about 1. Its mean translation, which strains nothing but would use up the
/// 11 bits, is taken out first, and its inertia added back in float.
template <class V, int N>
KANAME_INLINE void half_element_product(const Element<V>& element, const Triple<V> (&u)[N],
                                        Triple<V> (&f)[N]) {
  using precision::abs;
  using precision::max;
  using Half = precision::Half<precision::lane_count<V>>;
  const V tiny = precision::broadcast<V>(1e-30F);
  const auto largest = [](const Triple<V>& t) { return max(max(abs(t[0]), abs(t[1])), abs(t[2])); };
  const auto narrow = [](const Triple<V>& t) { return Triple<Half>{Half(t[0]), Half(t[1]), Half(t[2])}; };

  const Triple<V> mean = sum_of_four(u[0], u[1], u[2], u[3]) * 0.25F;
  V amplitude = tiny;
  for (int n = 0; n < N; ++n) amplitude = max(amplitude, largest(u[n] - mean));
  V steepness = tiny;
  for (const Triple<V>& gradient : element.gradients) steepness = max(steepness, largest(gradient));
  const V square = steepness * steepness;
  // The factor keeps the largest sum that unit inputs can reach under binary16's 65,504.
  const V strength = max(
      16 * max(square * max(max(element.shear, abs(element.lambda)), element.mean_bulk), element.mass), tiny);

  Element<Half> scaled{.shear = Half(element.shear * square / strength),
                       .lambda = Half(element.lambda * square / strength),
                       .mean_bulk = Half(element.mean_bulk * square / strength),
                       .mass = Half(element.mass / strength)};
  for (int k = 0; k < 3; ++k) scaled.gradients[k] = narrow(element.gradients[k] * (1 / steepness));
  Triple<Half> in[N];
  Triple<Half> out[N];
  for (int n = 0; n < N; ++n) in[n] = narrow((u[n] - mean) * (1 / amplitude));
  element_product(scaled, in, out);

  for (int n = 0; n < N; ++n) {
    const float mass_row_sum = N == 4 ? 5 : n < 4 ? -21 : 84;
    const Triple<V> force{out[n][0].to_float(), out[n][1].to_float(), out[n][2].to_float()};
    f[n] = force * (strength * amplitude) + mean * (mass_row_sum * element.mass);
  }
}

}  // namespace kaname::fem
