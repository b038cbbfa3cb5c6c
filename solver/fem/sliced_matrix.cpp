#include "solver/fem/sliced_matrix.hpp"

#include <algorithm>

#include "solver/fem/matrix.hpp"

namespace kaname::fem {
namespace {

using Row = std::vector<RowAssembler::Entry>;

/// With nothing along held axes. Held columns stay, as a subdomain is held at values other than zero.
std::vector<Row> free_rows(const Body& body, const DofMap& dof_map) {
  RowAssembler assembler(body, dof_map);
  std::vector<Row> rows(dof_map.nodes() + 1);
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const Axes held = held_axes(body, dof_map, node);
    if (held == all_axes) continue;
    const auto entries = assembler.row(node);
    rows[node].assign(entries.begin(), entries.end());
    std::ranges::sort(rows[node], {}, &RowAssembler::Entry::column);
    for (RowAssembler::Entry& entry : rows[node]) {
      for (int i = 0; i < 9; ++i) entry.block[i] = has_axis(held, i / 3) ? 0 : entry.block[i];
    }
  }
  return rows;
}

}  // namespace

SlicedMatrix::SlicedMatrix(const Body& body, const DofMap& dof_map) {
  const std::vector<Row> entries = free_rows(body, dof_map);
  const auto length = [&](int row) { return entries[row].size(); };
  std::vector<ElementSet> node_to_set(dof_map.nodes(), ElementSet::interior);
  for (const auto& [rank, nodes] : dof_map.shared) {
    for (const int node : nodes) node_to_set[node] = ElementSet::interface;
  }

  std::vector<int> rows;
  for (const ElementSet set : {ElementSet::interface, ElementSet::interior}) {
    const auto first = static_cast<int>(rows.size());
    for (int node = 0; node < dof_map.nodes(); ++node) {
      if (node_to_set[node] == set) rows.push_back(node);
    }
    // A batch is as long as its longest row, so rows near each other are grouped by length.
    constexpr std::size_t window = 256;
    for (std::size_t i = first; i < rows.size(); i += window) {
      std::ranges::stable_sort(std::span(rows).subspan(i, std::min(window, rows.size() - i)), std::greater(),
                               length);
    }
    while (rows.size() % batch_size != 0) rows.push_back(dof_map.nodes());
    zones_[static_cast<int>(set)] = {first, static_cast<int>(rows.size())};
  }

  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<float> blocks;
  for (std::size_t first = 0; first < rows.size(); first += batch_size) {
    for (std::size_t j = 0; j < length(rows[first]); ++j) {
      for (const int row : std::span(rows).subspan(first, batch_size)) {
        const bool spare = j >= length(row);
        columns.push_back(spare ? dof_map.nodes() : entries[row][j].column);
        std::ranges::copy(spare ? Block{} : entries[row][j].block, std::back_inserter(blocks));
        block_count_ += spare ? 0 : 1;
      }
    }
    starts.push_back(static_cast<int>(columns.size()));
  }
  rows_ = precision::upload("matrix rows", rows);
  starts_ = precision::upload("matrix starts", starts);
  columns_ = precision::upload("matrix columns", columns);
  blocks_ = {"matrix blocks", blocks, 9};
}

}  // namespace kaname::fem
