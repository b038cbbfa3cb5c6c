#pragma once

#include "solver/terms/solid.hpp"

/// What the soil's kernels share: moving between an element's corners, its Gauss points and their memory.
namespace kaname::terms {

using Doubles = precision::Lanes<double>;

/// Gauss point q has the barycentric coordinate `gauss_near` for corner q and `gauss_far` for the others.
inline constexpr double gauss_far = 0.13819660112501051518;
inline constexpr double gauss_near = 1 - 3 * gauss_far;

/// Operations of `point_strains` and `subtract_inelastic` together.
inline constexpr int point_transfer_flop = 204;

/// Interpolates corner values to the Gauss points. The matrix is symmetric, so it also integrates back.
template <class V>
KANAME_INLINE void mix_points(materials::Deviator<V> (&d)[4]) {
  using Real = precision::Scalar<V>;
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) {
    const V far = Real(gauss_far) * fem::sum_of_four(d[0][i], d[1][i], d[2][i], d[3][i]);
    KANAME_UNROLL
    for (int q = 0; q < 4; ++q) d[q][i] = Real(gauss_near - gauss_far) * d[q][i] + far;
  }
}

template <class V>
KANAME_INLINE void point_strains(const materials::Tensor<V> (&corners)[4],
                                 materials::Deviator<V> (&points)[4]) {
  KANAME_UNROLL
  for (int v = 0; v < 4; ++v) points[v] = materials::deviator_of(corners[v]);
  mix_points(points);
}

/// Takes the Gauss points' inelastic stress, which it overwrites, out of weighted stresses.
template <class V>
KANAME_INLINE void subtract_inelastic(const fem::Element<V>& element, materials::Deviator<V> (&inelastic)[4],
                                      materials::Tensor<V> (&t)[4]) {
  mix_points(inelastic);
  const V weight = 5 * element.shear;  // G0 V / 4
  KANAME_UNROLL
  for (int v = 0; v < 4; ++v) {
    const materials::Tensor<V> stress = materials::stress_of(inelastic[v]);
    KANAME_UNROLL
    for (int i = 0; i < 6; ++i) t[v][i] -= weight * stress[i];
  }
}

KANAME_INLINE Doubles load_floats(const float* from, int i) {
  return precision::load_floats<double>(from + i * SoilMemory::stride);
}

KANAME_INLINE void store_floats(float* to, int i, const Doubles& values) {
  precision::store_floats(to + i * SoilMemory::stride, values);
}

KANAME_INLINE materials::Deviator<Doubles> load_strain(const float* from) {
  return {load_floats(from, 0), load_floats(from, 1), load_floats(from, 2), load_floats(from, 3),
          load_floats(from, 4)};
}

KANAME_INLINE void store_strain(float* to, const materials::Deviator<Doubles>& strain) {
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) store_floats(to, i, strain[i]);
}

/// One Gauss point of each of a pack's elements, as a law sees it.
struct PackHistory {
  static constexpr double rounding = 0x1p-23;

  KANAME_INLINE PackHistory(const SoilMemory& memory, const SoilMemory::Pack& pack, int slot, int point)
      : strains(memory.strain(pack, -1, point)),
        peaks(pack.needs.peak ? memory.peak(slot, point) : nullptr),
        layers(pack.needs.layers),
        depth(pack.depth) {}

  KANAME_INLINE float* at(int layer) const { return strains + (layer + 1) * SoilMemory::strain_floats; }
  KANAME_INLINE materials::Deviator<Doubles> total() const { return load_strain(strains); }
  KANAME_INLINE materials::Deviator<Doubles> layer(int s) const {
    // The next pack's history starts where one more layer would.
    precision::prefetch<sizeof(float) * SoilMemory::strain_floats / 4, true>(at(layers + s));
    return load_strain(s < depth ? at(s) : strains);
  }
  KANAME_INLINE materials::Deviator<Doubles> keep(int s, const materials::Deviator<Doubles>& strain) const {
    store_strain(at(s), strain);
    return load_strain(at(s));
  }
  KANAME_INLINE Doubles peak() const { return load_floats(peaks, 0); }
  KANAME_INLINE void keep_peak(const Doubles& value) const { store_floats(peaks, 0, value); }

  float* strains;
  float* peaks;
  int layers;
  int depth;
};

/// The state that gravity left at one Gauss point of each of a pack's elements.
struct PackRest {
  using Strain = materials::Deviator<Doubles>;

  KANAME_INLINE PackRest(const SoilMemory& memory, int slot, int point)
      : first(memory.rest(slot, point, 0)) {}

  KANAME_INLINE Doubles at(int i) const {
    return precision::load_floats<double>(first + i * fem::batch_size);
  }
  KANAME_INLINE Strain strain() const { return {at(0), at(1), at(2), at(3), at(4)}; }
  KANAME_INLINE Strain stress() const { return {at(5), at(6), at(7), at(8), at(9)}; }

  KANAME_INLINE void keep(const Strain& total, const materials::Response<Doubles>& response) const {
    for (int i = 0; i < SoilMemory::rest_floats; ++i) {
      precision::store_floats(first + i * fem::batch_size, i < 5    ? total[i]
                                                           : i < 10 ? total[i - 5] - response.inelastic[i - 5]
                                                                    : response.unstored);
    }
  }

  /// The change of inelastic stress since then. One that is only the rounding of the history is none, so that
  /// a model at rest has no load.
  KANAME_INLINE Strain change_to(const Strain& inelastic) const {
    const Strain change = inelastic - (strain() - stress());
    return change * (square_length(change) < 0x1p-42 * square_length(stress()) ? Doubles{} : 1 - Doubles{});
  }

  /// A response, as counted from then. Its energy leaves out the work of the stress at rest, which gravity
  /// does.
  KANAME_INLINE void subtract_from(materials::Response<Doubles>& response, const Strain& since) const {
    response.inelastic = change_to(response.inelastic);
    response.unstored -= at(10);
    for (int i = 0; i < 5; ++i) response.unstored -= 2 * (at(i) - at(5 + i)) * since[i];
  }

  float* first;
};

/// The mean share of effective stress that the points of a law that softens have lost.
template <class Real>
KANAME_INLINE precision::Lanes<Real> lost_share(const SoilMemory& memory, int slot) {
  const auto at = [&](int point) { return precision::load_floats<Real>(memory.peak(slot, point)); };
  return Real(0.25) * fem::sum_of_four(at(0), at(1), at(2), at(3));
}

/// Lowers the cap on the varying bulk modulus with the shear modulus, or liquefied sand would lock.
template <class V>
KANAME_INLINE void relax_bulk(const SoilMemory& memory, int slot, fem::Element<V>& element) {
  using Real = precision::Scalar<V>;
  const V cap = Real(materials::bulk_cap) * materials::softness(lost_share<Real>(memory, slot));
  const V excess = precision::max(element.lambda + (Real(2.0 / 3) - cap) * element.shear, V{});
  element.lambda -= excess;
  element.mean_bulk += Real(20.0 / 16) * excess;
}

/// The floats that fill a register at two points in turn.
template <class F>
KANAME_INLINE auto join_points(const F& at_point) {
  return precision::join<precision::native_lanes<float>>(at_point);
}

/// Two Gauss points side by side in FP32, for a law to try. Only where there are lanes.
template <class Floats>
struct PairHistory {
  using Half = precision::Lanes<precision::Scalar<Floats>, SoilMemory::lanes>;

  KANAME_INLINE static materials::Deviator<Floats> load_pair(const float* from) {
    materials::Deviator<Floats> strain;
    KANAME_UNROLL
    for (int i = 0; i < 5; ++i)
      strain[i] =
          join_points([&](int q) { return precision::load<Half>(from + (5 * q + i) * SoilMemory::stride); });
    return strain;
  }
  KANAME_INLINE materials::Deviator<Floats> total() const { return load_pair(first.strains); }
  KANAME_INLINE materials::Deviator<Floats> layer(int s) const {
    precision::prefetch<sizeof(float) * SoilMemory::strain_floats / 2, true>(first.at(first.layers + s));
    return load_pair(s < depth ? first.at(s) : first.strains);
  }
  KANAME_INLINE Floats peak() const {
    return join_points([&](int q) { return precision::load<Half>(first.peaks + q * fem::batch_size); });
  }

  PackHistory first;
  int depth = first.depth;
};

template <class Real, class V>
KANAME_INLINE void gather_nodes(const precision::Field<Real>& field, const int* nodes,
                                precision::Triple<V> (&u)[10]) {
  for (int n = 0; n < 10; ++n)
    u[n] = field.template gather<precision::lane_count<V>>(nodes + n * fem::batch_size);
}

KANAME_INLINE void strains_of(const fem::Element<Doubles>& element,
                              const precision::Field<double>& displacement, const int* nodes,
                              materials::Tensor<Doubles> (&strain)[4]) {
  precision::Triple<Doubles> u[10];
  gather_nodes(displacement, nodes, u);
  fem::corner_strains(element, u, strain);
}

template <class Real, class V>
KANAME_INLINE void scatter_nodes(const precision::Triple<V> (&f)[10], const int* nodes,
                                 const precision::Sums<Real>& sums) {
  for (int n = 0; n < 10; ++n) sums.add(nodes + n * fem::batch_size, f[n]);
}

}  // namespace kaname::terms
