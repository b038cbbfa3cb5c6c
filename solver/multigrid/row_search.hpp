#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace kaname::multigrid {

namespace row_search {
struct Work;
}

/// A 3 by 3 block, row after row, of a sparse matrix.
struct SparseEntry {
  int column = 0;
  std::array<float, 9> block{};
};

/// A positive definite matrix whose diagonal blocks are the identity, and are left out.
struct UnitMatrix {
  std::vector<std::span<const SparseEntry>> rows;
  std::vector<std::vector<SparseEntry>> stretches;  ///< Where those lie.
};

/// Finds the rows of a sparse G for which G A G^T is near the identity. A node's row is the motion of least
/// energy in which that node moves by a unit, and only a few others move at all. Those are chosen one at a
/// time, each for how far it lowers the energy, by a Cholesky factorisation that picks its pivots.
class RowSearch {
 public:
  static constexpr int max_neighbours = 32;

  /// A row takes only nodes of a lower rank than its own, so that G is triangular.
  RowSearch(const UnitMatrix& matrix, std::vector<int> node_to_rank);
  ~RowSearch();

  /// The node's own block comes first. The search ends when no node would take `least_gain` of the energy
  /// that is left, summed over the three axes. That bar falls with the energy, so rows are long where the
  /// operator is badly conditioned. Valid until the next call.
  std::span<const SparseEntry> row(int node, float least_gain);

 private:
  std::unique_ptr<row_search::Work> work_;
};

}  // namespace kaname::multigrid
