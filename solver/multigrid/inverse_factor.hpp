#pragma once

#include "solver/fem/level.hpp"
#include "solver/multigrid/row_search.hpp"

namespace kaname::multigrid {

/// This rank's rows of a sparse G for which G^T G is near the inverse of a level's operator: one for each
/// free node that it holds, over such nodes.
struct InverseFactor {
  /// A row's block is `scale` times these, which makes it half as long to read as floats.
  struct Entry {
    int column = 0;
    std::array<std::int16_t, 9> block{};
  };
  struct Row {
    std::int64_t first = 0;
    int length = 0;
    float scale = 0;
  };

  /// Rows are longer the lower `least_gain` is; see `RowSearch` and `Placement`. Collective.
  InverseFactor(const fem::Body& body, const fem::Level& level, double least_gain,
                const std::vector<float>& vertex_to_effort = {});

  std::span<const Entry> entries_of(const Row& row) const {
    return std::span(entries).subspan(row.first, row.length);
  }

  std::vector<Row> rows;
  std::vector<Entry> entries;
};

}  // namespace kaname::multigrid
