#pragma once

#include <optional>
#include <tuple>

#include "parallel/halo.hpp"
#include "parallel/profile.hpp"
#include "solver/fem/dof_map.hpp"
#include "solver/fem/element.hpp"
#include "solver/fem/sliced_matrix.hpp"
#include "solver/fem/sweep.hpp"
#include "solver/krylov/vector_space.hpp"

namespace kaname::fem {

/// A symmetric 3 by 3 block for each node.
template <class Real>
struct BlockDiagonal {
  precision::Array<Real> entries;  ///< Each of a Tensor's six for all nodes in turn, `stride` apart.
  std::size_t stride = 0;

  /// The blocks times the items, from `first` on, of a field of W vectors.
  template <int W, class V>
  KANAME_INLINE Triple<V> times(int first, const Triple<V>& r) const {
    constexpr int L = precision::lane_count<V>;
    materials::Tensor<V> b;
    KANAME_UNROLL
    for (int i = 0; i < 6; ++i) {
      b[i] = precision::load<V>(entries.data() + i * stride + first / W);
      if constexpr (W > 1 && L > 1) b[i] = precision::shuffle<L>(b[i], b[i], [](int l) { return l / W; });
    }
    return {b[0] * r[0] + b[3] * r[1] + b[5] * r[2], b[3] * r[0] + b[1] * r[1] + b[4] * r[2],
            b[5] * r[0] + b[4] * r[1] + b[2] * r[2]};
  }
  static constexpr int flop = 15;
  double bytes() const { return 1.0 * entries.size() * sizeof(Real); }
};

/// The numbers of a level in one precision.
template <class Real>
struct ElementData {
  Batched<Real> shapes;  ///< Nine of gradients, then the volume, which is zero in spare slots.
  precision::Array<int> batch_to_material;
  precision::Array<Coefficients<Real>> coefficients;
  Batched<Real> face_moduli;             ///< The dashpots' part in a step's operator, for `face_product`.
  BlockDiagonal<Real> inverse_diagonal;  ///< Zero at fixed nodes.

  /// The elements from `slot` on, in L lanes dealt as for a field of W vectors.
  template <int L, int W = 1>
  KANAME_INLINE Element<precision::Lanes<Real, L>> element(int slot) const {
    const Real* shape = shapes.at(slot);
    precision::prefetch<10 * batch_size * sizeof(Real)>(shape + 40 * batch_size);
    const auto number = [&](int i) { return precision::Deal<L, W>::load_each(shape + i * batch_size); };
    const Coefficients<Real> c = coefficients(batch_to_material(slot / batch_size));
    const auto volume = number(9);
    return {{{number(0), number(1), number(2)},
             {number(3), number(4), number(5)},
             {number(6), number(7), number(8)}},
            c.shear * volume,
            c.lambda * volume,
            c.mean_bulk * volume,
            c.mass * volume};
  }
};

/// A body on 4-node or 10-node elements, ready for kernels.
class Level {
 public:
  /// Collective.
  Level(const parallel::Communicator& comm, const Body& body, Order order)
      : Level(comm, body, DofMap(comm, body, order)) {}
  Level(const parallel::Communicator& comm, const Body& body, DofMap dof_map);

  const parallel::Communicator& comm() const { return comm_; }
  const DofMap& dof_map() const { return dof_map_; }
  int nodes() const { return dof_map_.nodes(); }
  krylov::VectorSpace space() const { return {comm_, nodes(), dof_map_.owned}; }
  int element_count() const { return element_count_; }
  int face_count() const { return face_count_; }
  const TimeRule& rule() const { return rule_; }
  const Sweep& elements() const { return elements_; }
  const Sweep& faces() const { return faces_; }  ///< All in the interface set.

  /// The two parts of `face_moduli`, without the time rule's weights. There are no masses if all are zero.
  const Batched<double>& face_viscosities() const { return face_viscosities_; }
  const std::optional<Batched<double>>& face_masses() const { return face_masses_; }

  /// Has FP32 products use a stored matrix from now on. `body` is the one that the level was made of.
  void assemble(const Body& body) { matrix_.emplace(body, dof_map_); }
  const std::optional<SlicedMatrix>& matrix() const { return matrix_; }

  template <class Real>
  const ElementData<Real>& element_data() const {
    return std::get<ElementData<Real>>(element_data_);
  }

  /// What a sweep reads of the elements, in bytes.
  template <class Real>
  double element_bytes() const {
    return 1.0 * element_count_ * (dof_map_.nodes_each * sizeof(int) + 10 * sizeof(Real));
  }

  /// Has `work(set)` make this rank's part of `sums`, and adds up all ranks'. The interior set and then
  /// `overlap` run while the halo travels. Collective.
  template <class Real, int W>
  void accumulate(const precision::PerColumn<precision::Sums<Real, W>>& sums, precision::Format wire,
                  std::invocable<ElementSet> auto&& work, std::invocable auto&& overlap) const {
    work(ElementSet::interface);
    halo_.sum(sums, wire, [&] {
      parallel::note(parallel::Event::elements);
      work(ElementSet::interior);
      overlap();
    });
  }

  /// Completes sums that each rank has made of its own contributions. Collective.
  template <class Real, int W>
  void complete(const precision::PerColumn<precision::Sums<Real, W>>& sums,
                precision::Format wire = precision::Format::fp64) const {
    halo_.sum(sums, wire, [] {});
    clear_fixed(sums);
  }

  template <class Real, int W>
  void clear_fixed(const precision::PerColumn<precision::Sums<Real, W>>& sums) const {
    const auto fixed = fixed_;
    precision::for_range(
        "clear fixed nodes", 0, static_cast<int>(fixed.size()) * W, KOKKOS_LAMBDA(int i) {
          for (int k = 0; k < sums.count; ++k) sums[k].at(fixed(i / W) / 3 * W + i % W)[fixed(i / W) % 3] = 0;
        });
  }

 private:
  std::vector<double> invert_diagonal(const Body& body) const;

  parallel::Communicator comm_;
  DofMap dof_map_;
  mutable parallel::Halo halo_;
  int element_count_;
  int face_count_;
  TimeRule rule_;
  Sweep elements_;
  Sweep faces_;
  Batched<double> face_viscosities_;
  std::optional<Batched<double>> face_masses_;
  precision::Array<int> fixed_;  ///< Three times a node, plus an axis.
  std::tuple<ElementData<float>, ElementData<double>> element_data_;
  std::optional<SlicedMatrix> matrix_;
};

}  // namespace kaname::fem
