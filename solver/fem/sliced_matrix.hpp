#pragma once

#include "precision/field.hpp"
#include "solver/fem/dof_map.hpp"
#include "solver/fem/sweep.hpp"

namespace kaname::fem {

/// One rank's part of a level's operator, assembled in FP32 with a row in each lane. On 4-node elements it is
/// small enough to stay in cache, and faster than the element product because it scatters nothing.
class SlicedMatrix {
 public:
  SlicedMatrix(const Body& body, const DofMap& dof_map);

  /// out = A in, on the rows of shared nodes or on the others; zero along held axes.
  template <class In, int W>
  void multiply(ElementSet set, const In& in, const precision::Sums<float, W>& out) const {
    constexpr int L = precision::native_lanes<float>;
    using Deal = precision::Deal<L, W>;
    const Sweep::Range rows = zones_[static_cast<int>(set)];
    precision::for_range(
        "assembled product", rows.first / Deal::elements, rows.last / Deal::elements,
        KANAME_MEMBER_LAMBDA(int i) KANAME_FLATTEN {
          const int row = i * Deal::elements;
          const int end = starts_(row / batch_size + 1);
          for (int vector = 0; vector < W; vector += Deal::vectors) {
            precision::Triple<precision::Lanes<float>> sum{};
            for (int entry = starts_(row / batch_size) + row % batch_size; entry < end; entry += batch_size) {
              const auto x = in.template gather<L>(&columns_(entry), vector);
              const float* block = blocks_.at(entry);
              KANAME_UNROLL
              for (int k = 0; k < 9; ++k) sum[k / 3] += Deal::load_each(block + k * batch_size) * x[k % 3];
            }
            out.put(&rows_(row), sum, vector);
          }
        });
  }

  double block_count() const { return block_count_; }
  double bytes() const { return 1.0 * columns_.size() * (sizeof(int) + 9 * sizeof(float)); }

 private:
  Sweep::Range zones_[2];
  precision::Array<int> rows_;    ///< Spare lanes name the first node of the padding, like spare columns.
  precision::Array<int> starts_;  ///< Of each batch of rows, among the entries.
  precision::Array<int> columns_;
  Batched<float> blocks_;
  double block_count_ = 0;
};

}  // namespace kaname::fem
