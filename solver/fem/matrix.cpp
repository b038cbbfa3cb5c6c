#include "solver/fem/matrix.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

namespace kaname::fem {
namespace {

/// The corners that a node lies between, as bits.
unsigned corner_bits(int node) {
  if (node < 4) return 1U << node;
  return (1U << mesh::edge_to_corners[node - 4][0]) | (1U << mesh::edge_to_corners[node - 4][1]);
}

/// The mean over an element of the product of two shape functions.
double mean_product(int nodes_each, int a, int b) {
  if (nodes_each == 4) return (a == b ? 2 : 1) / 20.0;
  static constexpr double by_edges_and_common_corners[3][3] = {{1, 6, 0}, {-6, -4, 0}, {8, 16, 32}};
  return 1.0 / 420 *
         by_edges_and_common_corners[(a >= 4 ? 1 : 0) + (b >= 4 ? 1 : 0)]
                                    [std::popcount(corner_bits(a) & corner_bits(b))];
}

}  // namespace

ElementRow::ElementRow(const Shape& shape, const materials::Moduli& moduli, int nodes_each, int node)
    : shape_(shape), moduli_(moduli), nodes_each_(nodes_each), node_(node) {
  const auto weighed = [&](int k) { return shape.volume * shape.gradients[k]; };
  if (nodes_each == 4) {
    integral_ = weighed(node);
  } else if (node < 4) {
    for (int v = 0; v < 4; ++v) moments_[v] = (v == node ? 0.6 : -0.2) * weighed(node);
  } else {
    const auto [i, j] = mesh::edge_to_corners[node - 4];
    integral_ = weighed(i) + weighed(j);
    moments_.fill(0.8 * integral_);
    moments_[i] = moments_[i] + 0.8 * weighed(j);
    moments_[j] = moments_[j] + 0.8 * weighed(i);
  }
}

Block ElementRow::block(int b) const {
  const auto& g = shape_.gradients;
  const auto [i, j] = b < 4 ? std::array{b, b} : mesh::edge_to_corners[b - 4];
  const Point first = nodes_each_ == 4 ? integral_ : b < 4 ? moments_[b] - integral_ : moments_[j];
  Block h{};  // The integral of the two gradients' outer product.
  KANAME_UNROLL
  for (int e = 0; e < 9; ++e)
    h[e] = first[e / 3] * g[i][e % 3] + (b < 4 ? -0.0 : moments_[i][e / 3] * g[j][e % 3]);
  const double lambda = moduli_.varying_bulk - 2 * moduli_.shear / 3;
  const double diagonal = moduli_.shear * (h[0] + h[4] + h[8]) +
                          moduli_.inertia * shape_.volume * mean_product(nodes_each_, node_, b);
  Block k{};
  KANAME_UNROLL
  for (int e = 0; e < 9; ++e)
    k[e] = lambda * h[e] + moduli_.shear * h[e % 3 * 3 + e / 3] + (e % 4 == 0 ? diagonal : -0.0);
  if (moduli_.bulk == moduli_.varying_bulk || (nodes_each_ == 10 && b < 4)) return k;
  const Point mean = (moduli_.bulk - moduli_.varying_bulk) * (b < 4 ? g[b] : g[i] + g[j]);
  KANAME_UNROLL
  for (int e = 0; e < 9; ++e) k[e] += integral_[e / 3] * mean[e % 3];
  return k;
}

Point dashpot_block(const Body& body, const Dashpot& dashpot, int face_nodes, int a, int b) {
  double weight = (a == b ? 2 : 1) / 12.0;
  if (face_nodes == 6) {
    const bool alike = a % 3 == b % 3;
    weight = (a < 3 && b < 3     ? (alike ? 6 : -1)
              : a >= 3 && b >= 3 ? (alike ? 32 : 16)
                                 : (alike ? -4 : 0)) /
             180.0;
  }
  return weight * dashpot.in_step(body.rule);
}

struct RowAssembler::Tables {
  Tables(const Body& body, const DofMap& dof_map)
      : use_starts(dof_map.nodes() + 1), uses(dof_map.element_to_nodes.size()) {
    for (std::size_t e = 0; e < body.mesh.elements.size(); ++e) shapes.emplace_back(body.mesh.corners(e));
    for (const int node : dof_map.element_to_nodes) ++use_starts[node];
    std::partial_sum(use_starts.begin(), use_starts.end(), use_starts.begin());
    for (int e = 0; e < shapes.size(); ++e) {
      for (int a = 0; a < dof_map.nodes_each; ++a) uses[--use_starts[dof_map.nodes_of(e)[a]]] = {e, a};
    }
    for (int d = 0; d < body.dashpots.size(); ++d) {
      const std::vector<int> nodes = dof_map.face_nodes(body.dashpots[d].element, body.dashpots[d].corners);
      for (int a = 0; a < nodes.size(); ++a) node_to_dashpots.emplace(nodes[a], 6 * d + a);
    }
  }

  std::vector<Shape> shapes;
  std::vector<std::int64_t> use_starts;
  std::vector<std::pair<int, int>> uses;  ///< Each node's elements, and its place in them.
  std::unordered_multimap<int, int> node_to_dashpots;
};

RowAssembler::RowAssembler(const Body& body, const DofMap& dof_map)
    : body_(body),
      dof_map_(dof_map),
      tables_(std::make_shared<Tables>(body, dof_map)),
      column_to_entry_(dof_map.nodes(), -1) {}

inline void RowAssembler::add(int column, const Block& block) {
  if (column_to_entry_[column] < 0) {
    column_to_entry_[column] = static_cast<int>(entries_.size());
    entries_.push_back({column, block});
    return;
  }
  Block& sum = entries_[column_to_entry_[column]].block;
  KANAME_UNROLL
  for (int i = 0; i < 9; ++i) sum[i] += block[i];
}

KANAME_FLATTEN std::span<const RowAssembler::Entry> RowAssembler::row(int node,
                                                                      std::span<const Entry> extra) {
  const Tables& tables = *tables_;
  entries_.clear();
  for (std::int64_t use = tables.use_starts[node]; use < tables.use_starts[node + 1]; ++use) {
    const auto [e, a] = tables.uses[use];
    const ElementRow element(tables.shapes[e], body_.moduli[body_.mesh.element_to_material[e]],
                             dof_map_.nodes_each, a);
    KANAME_UNROLL
    for (int b = 0; b < 10; ++b) {
      if (b < dof_map_.nodes_each) add(dof_map_.nodes_of(e)[b], element.block(b));
    }
  }
  for (auto [at, end] = tables.node_to_dashpots.equal_range(node); at != end; ++at) {
    const Dashpot& dashpot = body_.dashpots[at->second / 6];
    const std::vector<int> nodes = dof_map_.face_nodes(dashpot.element, dashpot.corners);
    for (int b = 0; b < nodes.size(); ++b) {
      const Point d = dashpot_block(body_, dashpot, static_cast<int>(nodes.size()), at->second % 6, b);
      add(nodes[b], {d[0], 0, 0, 0, d[1], 0, 0, 0, d[2]});
    }
  }
  for (const Entry& entry : extra) add(entry.column, entry.block);
  for (const Entry& entry : entries_) column_to_entry_[entry.column] = -1;
  return entries_;
}

BlockMatrix assemble(const Body& body, const DofMap& dof_map) {
  RowAssembler assembler(body, dof_map);
  BlockMatrix matrix{.row_starts = {0}};
  std::vector<RowAssembler::Entry> row;
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const auto entries = assembler.row(node);
    row.assign(entries.begin(), entries.end());
    std::ranges::sort(row, {}, &RowAssembler::Entry::column);
    const Axes held = held_axes(body, dof_map, node);
    for (auto& [column, block] : row) {
      const Axes others = held_axes(body, dof_map, column);
      for (int i = 0; i < 9; ++i) {
        if (has_axis(held, i / 3) || has_axis(others, i % 3)) block[i] = column == node && i % 4 == 0 ? 1 : 0;
      }
      matrix.columns.push_back(column);
      matrix.blocks.push_back(block);
    }
    matrix.row_starts.push_back(std::ssize(matrix.columns));
  }
  return matrix;
}

}  // namespace kaname::fem
