#include "solver/multigrid/sparse_inverse.hpp"

#include <algorithm>

namespace kaname::multigrid {

using fem::batch_size;
using Row = InverseFactor::Row;

SparseInverse::SparseInverse(const fem::Level& level, const InverseFactor& factor)
    : level_(level), block_count_(static_cast<double>(factor.entries.size())) {
  std::vector<bool> is_shared(level.nodes());
  for (const auto& [rank, nodes] : level.dof_map().shared) {
    for (const int node : nodes) is_shared[node] = true;
  }
  std::vector<Row> rows;
  int interface_slots = 0;
  for (const bool at_interface : {true, false}) {
    const std::size_t first = interface_slots = static_cast<int>(rows.size());
    std::ranges::copy_if(factor.rows, std::back_inserter(rows), [&](const Row& row) {
      return at_interface == std::ranges::any_of(factor.entries_of(row),
                                                 [&](const auto& e) -> bool { return is_shared[e.column]; });
    });
    // A batch is as long as its longest row, so rows near each other are grouped by length.
    constexpr std::size_t window = 64 * batch_size;
    for (std::size_t i = first; i < rows.size(); i += window)
      std::ranges::stable_sort(std::span(rows).subspan(i, std::min(window, rows.size() - i)), std::greater(),
                               &Row::length);
    while (rows.size() % batch_size != 0) rows.push_back({rows.back().first});
  }

  std::vector<std::int64_t> starts{0};
  for (std::size_t first = 0; first < rows.size(); first += batch_size)
    starts.push_back(starts.back() + std::int64_t{rows[first].length} * batch_size);
  std::vector<float> scales(rows.size());
  std::vector<int> columns(starts.back());
  std::vector<std::int16_t> blocks(9 * columns.size());
  fem::Batches batches;
  for (std::size_t slot = 0; slot < rows.size(); ++slot) {
    const Row& row = rows[slot];
    const std::int64_t first = starts[slot / batch_size], end = starts[slot / batch_size + 1];
    const std::size_t lane = slot % batch_size;
    if (lane == 0) batches.push_back(std::span(columns).subspan(first, end - first));
    scales[slot] = row.scale;
    for (std::int64_t e = 0, j = first; j < end; ++e, j += batch_size) {
      const InverseFactor::Entry& entry = factor.entries[row.first + (e < row.length ? e : 0)];
      columns[j + lane] = entry.column;
      for (int k = 0; e < row.length && k < 9; ++k) blocks[9 * j + k * batch_size + lane] = entry.block[k];
    }
  }
  rows_ = fem::Sweep(batches, interface_slots);
  starts_ = precision::upload("inverse starts", starts);
  scales_ = precision::upload("inverse scales", scales);
  columns_ = precision::upload("inverse columns", columns);
  blocks_ = precision::upload("inverse blocks", blocks);
}

}  // namespace kaname::multigrid
