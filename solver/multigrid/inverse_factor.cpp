#include "solver/multigrid/inverse_factor.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "parallel/huge_pages.hpp"
#include "precision/host_threads.hpp"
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

/// left^T block right, for lower triangular ones.
std::array<float, 9> scaled_block(const Block& left, const Block& block, const Block& right) {
  Block half{};
  KANAME_UNROLL
  for (int i = 0; i < 9; ++i) {
    KANAME_UNROLL
    for (int k = i % 3; k < 3; ++k) half[i] += block[i / 3 * 3 + k] * right[3 * k + i % 3];
  }
  std::array<float, 9> scaled{};
  KANAME_UNROLL
  for (int i = 0; i < 9; ++i) {
    double sum = 0;
    KANAME_UNROLL
    for (int k = i / 3; k < 3; ++k) sum += left[3 * k + i / 3] * half[3 * k + i % 3];
    scaled[i] = static_cast<float>(sum);
  }
  return scaled;
}

/// F^T A F, among the free nodes.
UnitMatrix scaled_operator(const fem::Body& body, const fem::Level& level, const std::vector<Block>& roots) {
  const fem::DofMap& dof_map = level.dof_map();
  fem::RowAssembler shared_assembler(body, dof_map);
  const auto foreign = foreign_entries(level, shared_assembler);
  std::vector<bool> is_fixed(level.nodes());
  for (int node = 0; node < level.nodes(); ++node) is_fixed[node] = node_is_fixed(body, dof_map, node);
  UnitMatrix matrix;
  matrix.rows.resize(level.nodes());
  matrix.stretches.resize(precision::set_up_threads());
  precision::for_each_stretch("scaled operator", level.nodes(), [&](int thread, int first, int last) {
    fem::RowAssembler assembler = shared_assembler;
    std::vector<SparseEntry>& entries = matrix.stretches[thread];
    // Pages that are never written take no memory, and growing would need it twice.
    entries.reserve(dof_map.element_to_nodes.size() * dof_map.nodes_each * 3 / 5 / matrix.stretches.size());
    parallel::advise_huge_pages(entries.data(), entries.capacity() * sizeof(SparseEntry));
    std::vector<std::size_t> starts{0};
    for (int node = first; node < last; starts.push_back(entries.size()), ++node) {
      if (is_fixed[node]) continue;
      const auto extra = foreign.find(node);
      for (const auto& [column, block] :
           assembler.row(node, extra == foreign.end() ? std::span<const RowEntry>() : extra->second)) {
        if (column != node && !is_fixed[column])
          entries.push_back({column, scaled_block(roots[node], block, roots[column])});
      }
    }
    for (int i = 0; i < last - first; ++i)
      matrix.rows[first + i] = std::span(entries).subspan(starts[i], starts[i + 1] - starts[i]);
  });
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

/// Undoes the scaling of a row's columns, rounds it, and appends it to `entries`. Returns its scale.
double append_row(std::span<const SparseEntry> row, const std::vector<Block>& roots,
                  std::vector<InverseFactor::Entry>& entries) {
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
  for (std::size_t e = 0; e < row.size(); ++e) {
    InverseFactor::Entry& entry = entries.emplace_back(InverseFactor::Entry{row[e].column});
    for (int i = 0; i < 9; ++i)
      entry.block[i] = static_cast<std::int16_t>(std::lrint(blocks[e][i] * (1 / scale)));
  }
  return scale;
}

}  // namespace

InverseFactor::InverseFactor(const fem::Body& body, const fem::Level& level, double least_gain,
                             const std::vector<float>& vertex_to_effort) {
  const fem::DofMap& dof_map = level.dof_map();
  const std::vector<Block> roots = diagonal_roots(level);
  const std::vector<double> shares = stiffness_shares(body, level);
  const std::vector<int> ranks = rank_nodes(body, dof_map, roots);
  UnitMatrix matrix = scaled_operator(body, level, roots);
  std::vector<std::vector<Row>> thread_to_rows(precision::set_up_threads());
  std::vector<std::vector<Entry>> thread_to_entries(thread_to_rows.size());
  precision::for_each_stretch("row search", level.nodes(), [&](int thread, int first, int last) {
    std::vector<Entry>& found = thread_to_entries[thread];
    found.reserve(matrix.stretches[thread].size() / 2);
    RowSearch search(matrix, ranks);
    for (int node = first; node < last; ++node) {
      if (node_is_fixed(body, dof_map, node)) continue;
      const auto [a, b] = dof_map.node_to_vertices[node];
      const double effort = vertex_to_effort.empty() ? 0 : (vertex_to_effort[a] + vertex_to_effort[b]) / 2;
      const auto row = search.row(node, static_cast<float>(least_gain * std::pow(10, -effort)));
      const double scale = append_row(row, roots, found) * std::sqrt(shares[node]);
      thread_to_rows[thread].push_back(
          {std::ssize(found) - std::ssize(row), static_cast<int>(row.size()), static_cast<float>(scale)});
    }
  });
  matrix = {};
  rows = std::move(thread_to_rows[0]);
  entries = std::move(thread_to_entries[0]);
  for (std::size_t thread = 1; thread < thread_to_rows.size(); ++thread) {
    for (const Row& row : thread_to_rows[thread])
      rows.push_back({row.first + std::ssize(entries), row.length, row.scale});
    entries.insert(entries.end(), thread_to_entries[thread].begin(), thread_to_entries[thread].end());
  }
}

}  // namespace kaname::multigrid
