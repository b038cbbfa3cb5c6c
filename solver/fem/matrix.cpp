#include "solver/fem/matrix.hpp"

#include <algorithm>
#include <bit>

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
  constexpr double by_edges_and_common_corners[3][3] = {{1, 6, 0}, {-6, -4, 0}, {8, 16, 32}};
  return by_edges_and_common_corners[(a >= 4 ? 1 : 0) + (b >= 4 ? 1 : 0)]
                                    [std::popcount(corner_bits(a) & corner_bits(b))] /
         420;
}

BlockMatrix pattern(const DofMap& dof_map, const std::vector<bool>& wanted) {
  std::vector<std::vector<int>> node_to_elements(dof_map.nodes());
  for (std::size_t i = 0; i < dof_map.element_to_nodes.size(); ++i) {
    if (wanted[dof_map.element_to_nodes[i]])
      node_to_elements[dof_map.element_to_nodes[i]].push_back(static_cast<int>(i / dof_map.nodes_each));
  }
  BlockMatrix matrix{.row_starts = {0}};
  std::vector<int> row;
  for (const std::vector<int>& elements : node_to_elements) {
    row.clear();
    for (const int e : elements) std::ranges::copy(dof_map.nodes_of(e), std::back_inserter(row));
    std::erase_if(row, [&](int node) { return !wanted[node]; });
    std::ranges::sort(row);
    std::ranges::unique_copy(row, std::back_inserter(matrix.columns));
    matrix.row_starts.push_back(static_cast<std::int64_t>(matrix.columns.size()));
  }
  matrix.blocks.resize(matrix.columns.size());
  return matrix;
}

}  // namespace

ElementMatrix::ElementMatrix(const Body& body, int element, int nodes_each)
    : moduli_(body.moduli[body.mesh.element_to_material[element]]), nodes_each_(nodes_each) {
  const Shape shape(body.mesh.corners(element));
  volume_ = shape.volume;
  const auto& g = shape.gradients;
  for (int n = 0; n < nodes_each; ++n) {
    for (int v = 0; v < 4; ++v) {
      if (n < 4) {
        gradients_[n][v] = (nodes_each == 4 ? 1 : n == v ? 3 : -1) * g[n];
      } else if (const auto [i, j] = mesh::edge_to_corners[n - 4]; v == i || v == j) {
        gradients_[n][v] = 4 * g[i + j - v];
      }
      gradients_[n][4] = gradients_[n][4] + gradients_[n][v];
    }
  }
}

Block ElementMatrix::block(int a, int b) const {
  Block h{};  // The integral of the outer product of the two gradients.
  for (int v = 0; v < 5; ++v) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) h[3 * i + j] += volume_ / 20 * gradients_[a][v][i] * gradients_[b][v][j];
    }
  }
  const double lambda = moduli_.varying_bulk - 2 * moduli_.shear / 3;
  const double mean_bulk = (moduli_.bulk - moduli_.varying_bulk) * volume_ / 16;
  Block k{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      k[3 * i + j] = lambda * h[3 * i + j] + moduli_.shear * h[3 * j + i] +
                     mean_bulk * gradients_[a][4][i] * gradients_[b][4][j];
    }
    k[4 * i] +=
        moduli_.shear * (h[0] + h[4] + h[8]) + moduli_.inertia * volume_ * mean_product(nodes_each_, a, b);
  }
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
  return body.rule.damping_weight() * weight * dashpot.viscosity;
}

const Block* BlockMatrix::find(int row, int column) const {
  const auto last = columns.begin() + row_starts[row + 1];
  const auto at = std::lower_bound(columns.begin() + row_starts[row], last, column);
  return at != last && *at == column ? &blocks[at - columns.begin()] : nullptr;
}

BlockMatrix assemble(const Body& body, const DofMap& dof_map) {
  return assemble(body, dof_map, std::vector(dof_map.nodes(), true));
}

BlockMatrix assemble(const Body& body, const DofMap& dof_map, const std::vector<bool>& node_is_wanted) {
  BlockMatrix matrix = pattern(dof_map, node_is_wanted);
  const auto add = [&](int row, int column, const auto& make_block) {
    if (!node_is_wanted[row] || !node_is_wanted[column]) return;
    const Block block = make_block();
    Block& entry = matrix.blocks[matrix.find(row, column) - matrix.blocks.data()];
    const Axes of_row = held_axes(body, dof_map, row), of_column = held_axes(body, dof_map, column);
    for (int i = 0; i < 9; ++i) {
      const bool is_held = has_axis(of_row, i / 3) || has_axis(of_column, i % 3);
      entry[i] = !is_held ? entry[i] + block[i] : row == column && i % 4 == 0 ? 1 : 0;
    }
  };
  for (const int e : dof_map.slot_to_element) {
    if (e < 0 || std::ranges::none_of(dof_map.nodes_of(e), [&](int node) { return node_is_wanted[node]; }))
      continue;
    const ElementMatrix element(body, e, dof_map.nodes_each);
    const std::span<const int> nodes = dof_map.nodes_of(e);
    for (int a = 0; a < nodes.size(); ++a) {
      for (int b = 0; b < nodes.size(); ++b) add(nodes[a], nodes[b], [&] { return element.block(a, b); });
    }
  }
  for (const Dashpot& dashpot : body.dashpots) {
    const std::vector<int> nodes = dof_map.face_nodes(dashpot.element, dashpot.corners);
    const auto count = static_cast<int>(nodes.size());
    for (int a = 0; a < count; ++a) {
      for (int b = 0; b < count; ++b) {
        const Point d = dashpot_block(body, dashpot, count, a, b);
        add(nodes[a], nodes[b], [&] { return Block{d[0], 0, 0, 0, d[1], 0, 0, 0, d[2]}; });
      }
    }
  }
  return matrix;
}

}  // namespace kaname::fem
