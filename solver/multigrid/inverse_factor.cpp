#include "solver/multigrid/inverse_factor.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/huge_pages.hpp"
#include "solver/fem/matrix.hpp"
#include "solver/fem/places.hpp"

namespace kaname::multigrid {
namespace {

using fem::Block;
using RowEntry = fem::RowAssembler::Entry;

/// For each node the lower F for which F F^T is its inverse diagonal block. It is zero along held axes.
std::vector<Block> diagonal_roots(const fem::Level& level) {
  const fem::BlockDiagonal<double>& inverse = level.element_data<double>().inverse_diagonal;
  const std::vector<double> entries = precision::download(inverse.entries);
  std::vector<Block> roots(level.nodes());
  for (int node = 0; node < level.nodes(); ++node) {
    Block& f = roots[node];
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j <= i; ++j) {
        double rest = entries[fem::voigt(i, j) * inverse.stride + node];
        for (int k = 0; k < j; ++k) rest -= f[3 * i + k] * f[3 * j + k];
        f[3 * i + j] = !(i == j ? rest > 0 : f[4 * j] > 0) ? 0 : i == j ? std::sqrt(rest) : rest / f[4 * j];
      }
    }
  }
  return roots;
}

/// What other ranks' elements add to the rows of shared nodes, among the nodes that this rank holds too.
std::unordered_map<int, std::vector<RowEntry>> foreign_entries(const fem::Level& level,
                                                               fem::RowAssembler& assembler) {
  struct Parcel {
    int row;
    RowEntry entry;
  };
  const parallel::PerRank<int>& shared = level.dof_map().shared;
  parallel::PerRank<Parcel> mine;
  std::vector<int> node_to_place(level.nodes(), -1);
  for (const auto& [rank, nodes] : shared) {
    for (int i = 0; i < nodes.size(); ++i) node_to_place[nodes[i]] = i;
    for (int i = 0; i < nodes.size(); ++i) {
      for (const auto& [column, block] : assembler.row(nodes[i])) {
        if (node_to_place[column] >= 0) mine[rank].push_back({i, {node_to_place[column], block}});
      }
    }
    for (const int node : nodes) node_to_place[node] = -1;
  }
  std::unordered_map<int, std::vector<RowEntry>> node_to_entries;
  for (const auto& [rank, parcels] : level.comm().exchange(mine)) {
    const std::vector<int>& nodes = shared.at(rank);
    for (const auto& [row, entry] : parcels)
      node_to_entries[nodes[row]].push_back({nodes[entry.column], entry.block});
  }
  return node_to_entries;
}

/// F^T A F, among the free nodes.
UnitMatrix scaled_operator(const fem::Body& body, const fem::Level& level, const std::vector<Block>& roots) {
  const fem::DofMap& dof_map = level.dof_map();
  fem::RowAssembler assembler(body, dof_map);
  const auto foreign = foreign_entries(level, assembler);
  std::vector<bool> is_fixed(level.nodes());
  for (int node = 0; node < level.nodes(); ++node) is_fixed[node] = node_is_fixed(body, dof_map, node);
  UnitMatrix matrix;
  // Pages that are never written take no memory, and growing would need it twice.
  matrix.entries.reserve(dof_map.element_to_nodes.size() * dof_map.nodes_each * 3 / 5);
  parallel::advise_huge_pages(matrix.entries.data(), matrix.entries.capacity() * sizeof(SparseEntry));
  for (int node = 0; node < level.nodes(); matrix.row_starts.push_back(std::ssize(matrix.entries)), ++node) {
    if (is_fixed[node]) continue;
    const auto extra = foreign.find(node);
    const Block& left = roots[node];
    for (const auto& [column, block] :
         assembler.row(node, extra == foreign.end() ? std::span<const RowEntry>() : extra->second)) {
      if (column == node || is_fixed[column]) continue;
      const Block& right = roots[column];
      Block half{};
      SparseEntry entry{column};
      KANAME_UNROLL
      for (int i = 0; i < 9; ++i) {
        KANAME_UNROLL
        for (int k = i % 3; k < 3; ++k) half[i] += block[i / 3 * 3 + k] * right[3 * k + i % 3];
      }
      KANAME_UNROLL
      for (int i = 0; i < 9; ++i) {
        double sum = 0;
        KANAME_UNROLL
        for (int k = i / 3; k < 3; ++k) sum += left[3 * k + i / 3] * half[3 * k + i % 3];
        entry.block[i] = static_cast<float>(sum);
      }
      matrix.entries.push_back(entry);
    }
  }
  return matrix;
}

/// This rank's share of the stiffness at each node. The ranks that hold a node each give it a row on their
/// own side, weighed by this.
std::vector<double> stiffness_shares(const fem::Body& body, const fem::Level& level) {
  std::vector<double> own(level.nodes());
  for (std::size_t e = 0; e < body.mesh.elements.size(); ++e) {
    const materials::Moduli& moduli = body.moduli[body.mesh.element_to_material[e]];
    for (const int node : level.dof_map().nodes_of(e)) own[node] += moduli.shear;
  }
  const std::vector<double> all = fem::sum_at_nodes(level.comm(), level.dof_map(), own);
  for (int node = 0; node < level.nodes(); ++node) own[node] /= all[node];
  return own;
}

/// The stiffest come last, so that the row of a node in a wall can move all that is tied to it. All ranks
/// that hold two nodes put them in the same order.
std::vector<int> rank_nodes(const fem::Body& body, const fem::DofMap& dof_map,
                            const std::vector<Block>& roots) {
  constexpr double corner_bonus = 3;  // A corner has the most neighbours to choose from.
  std::vector<std::tuple<float, parallel::Key, int>> places;
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const auto [a, b] = dof_map.node_to_vertices[node];
    const double softness =
        std::inner_product(roots[node].begin(), roots[node].end(), roots[node].begin(), 0.0);
    const parallel::Key key = body.node_key(a, b);
    places.emplace_back(std::log((key[0] == key[1] ? corner_bonus : 1) / softness), key, node);
  }
  std::ranges::sort(places);
  std::vector<int> node_to_rank(places.size());
  for (int rank = 0; rank < places.size(); ++rank) node_to_rank[std::get<2>(places[rank])] = rank;
  return node_to_rank;
}

}  // namespace

InverseFactor::InverseFactor(const fem::Body& body, const fem::Level& level, double least_gain) {
  const std::vector<Block> roots = diagonal_roots(level);
  const std::vector<double> shares = stiffness_shares(body, level);
  const UnitMatrix matrix = scaled_operator(body, level, roots);
  entries.reserve(matrix.entries.size() / 2);
  RowSearch search(matrix, rank_nodes(body, level.dof_map(), roots));
  for (int node = 0; node < level.nodes(); ++node) {
    if (node_is_fixed(body, level.dof_map(), node)) continue;
    const std::span<const SparseEntry> row = search.row(node, static_cast<float>(least_gain));
    Block blocks[RowSearch::max_neighbours + 1];
    double largest = 0;
    for (std::size_t e = 0; e < row.size(); ++e) {
      const Block& root = roots[row[e].column];
      KANAME_UNROLL
      for (int i = 0; i < 9; ++i) {
        const float* g = &row[e].block[i / 3 * 3];
        blocks[e][i] = g[0] * root[i % 3 * 3] + g[1] * root[i % 3 * 3 + 1] + g[2] * root[i % 3 * 3 + 2];
        largest = std::max(largest, std::abs(blocks[e][i]));
      }
    }
    const double scale = largest / INT16_MAX;
    rows.push_back({std::ssize(entries), static_cast<int>(row.size()),
                    static_cast<float>(scale * std::sqrt(shares[node]))});
    for (std::size_t e = 0; e < row.size(); ++e) {
      Entry& entry = entries.emplace_back(Entry{row[e].column});
      for (int i = 0; i < 9; ++i)
        entry.block[i] = static_cast<std::int16_t>(std::lrint(blocks[e][i] * (1 / scale)));
    }
  }
}

}  // namespace kaname::multigrid
