#pragma once

#include "solver/multigrid/inverse_factor.hpp"

namespace kaname::multigrid {

/// B = G^T G, with a row of G in each lane. A row is read once, for both products.
class SparseInverse {
 public:
  SparseInverse(const fem::Level& level, const InverseFactor& factor);

  /// out = B in, for an `out` that is zero. Collective.
  template <class In, class Out>
  void apply_to_zeros(const In& in, const Out& out, precision::Format wire) const {
    const parallel::Phase phase(level_.dof_map().nodes_each == 4 ? "tet4 smoother" : "tet10 smoother");
    const auto add = [&](fem::ElementSet set) { add_rows(set, in, out); };
    level_.accumulate(precision::PerColumn<Out>{{out}, 1}, wire, add, [] {});
    parallel::count_work(
        36 * In::width * block_count_,
        (sizeof(int) + 9.0 * sizeof(std::int16_t)) * columns_.size() + in.bytes() + 3 * out.bytes());
  }

  template <class In, class Out>
  void add_rows(fem::ElementSet set, const In& in, const Out& out) const {
    using Real = typename In::Real;
    using Vector = precision::Triple<precision::Lanes<Real>>;
    constexpr int L = precision::native_lanes<Real>;
    constexpr int batch = fem::batch_size;
    using Deal = precision::Deal<L, In::width>;
    const std::int64_t* starts = starts_.data();
    const float* scales = scales_.data();
    const int* columns = columns_.data();
    const std::int16_t* blocks = blocks_.data();
    rows_.run<Deal::elements>(
        "sparse inverse", set, KOKKOS_LAMBDA(int slot) {
          const std::int64_t first = starts[slot / batch];
          const std::int64_t end = starts[slot / batch + 1];
          const auto entry = [&](std::int64_t j, int k) {
            return precision::convert<Real>(Deal::load_each(blocks + 9 * j + k * batch + slot % batch));
          };
          const auto scale = precision::convert<Real>(Deal::load_each(scales + slot));
          for (int vector = 0; vector < In::width; vector += Deal::vectors) {
            Vector y{};
            for (std::int64_t j = first; j < end; j += batch) {
              precision::prefetch<9 * batch * sizeof(std::int16_t), true>(blocks + 9 * (j + 16 * batch));
              KANAME_UNROLL
              for (int e = 0; e < Deal::elements; ++e)
                precision::prefetch<1>(out.at(std::ptrdiff_t{columns[j + slot % batch + e]} * In::width));
              const Vector x = in.template gather<L>(columns + j + slot % batch, vector);
              KANAME_UNROLL
              for (int k = 0; k < 9; ++k) y[k / 3] += entry(j, k) * x[k % 3];
            }
            y = y * scale * scale;
            for (std::int64_t j = first; j < end; j += batch) {
              precision::prefetch<batch * sizeof(int), true>(columns + j + 32 * batch);
              Vector z;
              KANAME_UNROLL
              for (int c = 0; c < 3; ++c)
                z[c] = entry(j, c) * y[0] + entry(j, 3 + c) * y[1] + entry(j, 6 + c) * y[2];
              out.add(columns + j + slot % batch, z, vector);
            }
          }
        });
  }

 private:
  const fem::Level& level_;
  fem::Sweep rows_;
  precision::Array<std::int64_t> starts_;  ///< Of each batch of rows, among the columns.
  precision::Array<float> scales_;
  precision::Array<int> columns_;  ///< A spare place repeats its row's own node, with a block of zeros.
  precision::Array<std::int16_t> blocks_;
  double block_count_;
};

}  // namespace kaname::multigrid
