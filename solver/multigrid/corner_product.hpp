#pragma once

#include "solver/fem/level.hpp"

namespace kaname::multigrid {

/// The forces of a 10-node element at its corners, if its edge nodes pass half of theirs to each end. They
/// need only the mean strain, which the edge nodes alone decide.
template <class V>
KANAME_INLINE void corner_forces(const fem::Element<V>& element, const precision::Triple<V> (&u)[10],
                                 precision::Triple<V> (&f)[4]) {
  using Real = precision::Scalar<V>;
  using fem::edge_node;
  precision::Triple<V> around[4];
  KANAME_UNROLL
  for (int k = 0; k < 4; ++k)
    around[k] = u[edge_node(k, (k + 1) % 4)] + u[edge_node(k, (k + 2) % 4)] + u[edge_node(k, (k + 3) % 4)];
  // A 4-node element whose corners move by `around` has the mean strain, and the first term of the inertia.
  const V inertia = 14 * element.mass;
  fem::element_product(fem::Element<V>{{element.gradients[0], element.gradients[1], element.gradients[2]},
                                       20 * element.shear,
                                       20 * element.lambda + 16 * element.mean_bulk,
                                       V{},
                                       inertia},
                       around, f);
  const precision::Triple<V> all =
      (around[0] + around[1]) + (around[2] + around[3]) + (u[0] + u[1]) + (u[2] + u[3]);
  KANAME_UNROLL
  for (int k = 0; k < 4; ++k) f[k] = f[k] + (u[k] - all) * (Real{0.5} * inertia);
}

/// The same for a dashpot's face, in the units of `face_product`.
template <class V>
KANAME_INLINE void corner_forces(const precision::Triple<V> (&u)[6], precision::Triple<V> (&f)[3]) {
  precision::Triple<V> all[6];
  fem::face_product(u, all);
  KANAME_UNROLL
  for (int k = 0; k < 3; ++k)
    f[k] = all[k] + (all[3 + (k + 1) % 3] + all[3 + (k + 2) % 3]) * precision::Scalar<V>{0.5};
}

/// P^T A, for the interpolation P of `Transfer`, at less than half the cost of A.
class CornerProduct {
 public:
  CornerProduct(const fem::Level& coarse, const fem::Level& fine);

  /// Takes this rank's part of P^T A x from `sums`.
  template <class Field, class Sums>
  void subtract(const Field& x, const Sums& sums) const {
    using Real = typename Field::Real;
    using Forces = precision::Triple<precision::Lanes<Real>>;
    constexpr int L = precision::native_lanes<Real>;
    constexpr int W = Field::width;
    constexpr int batch = fem::batch_size;
    using Deal = precision::Deal<L, W>;
    const parallel::Phase phase("corner product");
    const fem::ElementData<Real> data = fine_.element_data<Real>();
    const fem::Batched<int> element_nodes = fine_.elements().nodes();
    const fem::Batched<int> element_corners = element_corners_;
    const auto elements = KOKKOS_LAMBDA(int slot) {
      const int* nodes = element_nodes.at(slot);
      precision::prefetch<10 * batch * sizeof(int)>(nodes + 40 * batch);
      const auto element = data.template element<L, W>(slot);
      for (int vector = 0; vector < W; vector += Deal::vectors) {
        Forces u[10], f[4];
        for (int n = 0; n < 10; ++n) u[n] = x.template gather<L>(nodes + n * batch, vector);
        corner_forces(element, u, f);
        for (int k = 0; k < 4; ++k) sums.add(element_corners.at(slot, k), f[k] * Real{-1}, vector);
      }
    };
    for (const fem::ElementSet zone : {fem::ElementSet::interface, fem::ElementSet::interior})
      fine_.elements().template run<Deal::elements>("corner product", zone, elements);

    const fem::Batched<int> face_nodes = fine_.faces().nodes();
    const fem::Batched<int> face_corners = face_corners_;
    fine_.faces().template run<Deal::elements>(
        "corner dashpots", fem::ElementSet::interface, KOKKOS_LAMBDA(int slot) {
          for (int vector = 0; vector < W; vector += Deal::vectors) {
            Forces u[6], f[3];
            for (int n = 0; n < 6; ++n) u[n] = x.template gather<L>(face_nodes.at(slot, n), vector);
            corner_forces(u, f);
            for (int k = 0; k < 3; ++k) {
              for (int c = 0; c < 3; ++c) f[k][c] *= -Deal::load_each(data.face_moduli.at(slot, c));
              sums.add(face_corners.at(slot, k), f[k], vector);
            }
          }
        });
    parallel::count_work(W * (270.0 * fine_.element_count() + 140.0 * fine_.face_count()),
                         fine_.template element_bytes<Real>() + 4.0 * sizeof(int) * fine_.element_count() +
                             x.bytes() + 2 * sums.bytes());
  }

 private:
  const fem::Level& fine_;
  fem::Batched<int> element_corners_;  ///< As nodes of the coarse level, by the fine level's slots.
  fem::Batched<int> face_corners_;
};

}  // namespace kaname::multigrid
