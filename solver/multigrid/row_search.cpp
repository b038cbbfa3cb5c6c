#include "solver/multigrid/row_search.hpp"

#include <algorithm>
#include <cmath>

#include "precision/target.hpp"

namespace kaname::multigrid {
namespace row_search {

/// Candidates are weighed a register at a time. With SVE, GCC 12 miscompiles this on half of one.
constexpr int width = std::max(precision::vector_bytes / 4, 4);
constexpr int max_groups = 160 / width;
using Floats [[gnu::vector_size(width * sizeof(float))]] = float;

/// Added to the diagonal, so that the rounding of the entries leaves no energy negative.
constexpr float shift = 2e-5;

template <class T>
struct Square {
  T of[9];
  T& operator[](int i) { return of[i]; }
  const T& operator[](int i) const { return of[i]; }
};

/// c += sign a b^T.
template <int Sign, class A, class B>
void add_product(Square<A>& c, const Square<A>& a, const Square<B>& b) {
#pragma GCC unroll 27
  for (int i = 0; i < 27; ++i) c[i % 9] += Sign * (a[i % 9 / 3 * 3 + i / 9] * b[i % 3 * 3 + i / 9]);
}

/// a b^T, for a lower triangular b.
template <class A>
Square<A> times_upper(const Square<A>& a, const Square<float>& b) {
  Square<A> c;
#pragma GCC unroll 3
  for (int r = 0; r < 9; r += 3) {
    c[r] = a[r] * b[0];
    c[r + 1] = a[r] * b[3] + a[r + 1] * b[4];
    c[r + 2] = a[r] * b[6] + a[r + 1] * b[7] + a[r + 2] * b[8];
  }
  return c;
}

Square<float> transposed(const Square<float>& a) {
  return {a[0], a[3], a[6], a[1], a[4], a[7], a[2], a[5], a[8]};
}

Square<float> lane_of(const Square<Floats>& a, int l) {
  return {a[0][l], a[1][l], a[2][l], a[3][l], a[4][l], a[5][l], a[6][l], a[7][l], a[8][l]};
}

/// L D L^T of a symmetric block.
template <class T>
struct Factors {
  explicit Factors(const Square<T>& a) {
    const auto reciprocal = [](const T& pivot) { return 1 / (pivot > shift / 2 ? pivot : shift / 2 - T{}); };
    over[0] = reciprocal(a[0]);
    l10 = a[3] * over[0];
    l20 = a[6] * over[0];
    over[1] = reciprocal(a[4] - l10 * a[3]);
    const T rest = a[7] - l20 * a[3];
    l21 = rest * over[1];
    over[2] = reciprocal(a[8] - l20 * a[6] - l21 * rest);
  }

  T l10, l20, l21;
  T over[3];  ///< The inverse of D.
};

/// The inverse of Cholesky's lower factor.
Square<float> inverse_root(const Square<float>& a) {
  const Factors<float> f(a);
  const float s[3] = {std::sqrt(f.over[0]), std::sqrt(f.over[1]), std::sqrt(f.over[2])};
  return {s[0], 0, 0, -f.l10 * s[1], s[1], 0, (f.l10 * f.l21 - f.l20) * s[2], -f.l21 * s[2], s[2]};
}

/// Candidates side by side, with the pivots so far eliminated.
struct Group {
  /// The share of the row's energy that each would take, given that energy's inverse root.
  Floats gains(const Square<float>& root) const {
    const Factors<Floats> f(diagonal);
    const Square<Floats> y = times_upper(coupling, root);
    Floats sum{};
#pragma GCC unroll 3
    for (int c = 0; c < 3; ++c) {
      const Floats second = y[3 + c] - f.l10 * y[c];
      const Floats third = y[6 + c] - f.l20 * y[c] - f.l21 * second;
      sum += y[c] * y[c] * f.over[0] + second * second * f.over[1] + third * third * f.over[2];
    }
    return sum * is_open;
  }

  Floats is_open;
  Square<Floats> diagonal;
  Square<Floats> coupling;  ///< With the row's node.
  Square<Floats> factors[RowSearch::max_neighbours];
};

constexpr Square<float> shifted_identity{1 + shift, 0, 0, 0, 1 + shift, 0, 0, 0, 1 + shift};

struct Work {
  static constexpr int unseen = -1;
  static constexpr int passed_over = -2;

  struct Pivot {
    int candidate;
    Square<float> root;
    Square<float> factor;  ///< Its block in the row's own line of Cholesky's factor.
  };

  int group_count() const { return (candidate_count + width - 1) / width; }

  void add_candidate(int node) {
    Group& group = groups[candidate_count / width];
    if (candidate_count % width == 0) {
      group.is_open = Floats{};
      group.coupling = {};
      for (int i = 0; i < 9; ++i) group.diagonal[i] = shifted_identity[i] - Floats{};
      std::fill_n(group.factors, pivots.size(), Square<Floats>{});
    }
    group.is_open[candidate_count % width] = 1;
    candidates[candidate_count] = node;
    node_to_place[node] = candidate_count++;
  }

  /// Puts a node's column of the matrix into the candidates' `target`. Its neighbours become candidates if
  /// they are tied to it by `least_square`; one that is passed over stays so, as its earlier entries are
  /// lost.
  void spread(int node, int rank, float least_square, const auto& target) {
    for (const auto& [other, block] : matrix.rows[node]) {
      if (node_to_place[other] == unseen) {
        if (node_to_rank[other] >= rank) continue;
        float square = 0;
#pragma GCC unroll 9
        for (const float value : block) square += value * value;
        seen.push_back(other);
        node_to_place[other] = passed_over;
        if (square >= least_square && candidate_count < max_groups * width) add_candidate(other);
      }
      const int place = node_to_place[other];
      if (place < 0) continue;
      Square<Floats>& to = target(groups[place / width]);
#pragma GCC unroll 9
      for (int i = 0; i < 9; ++i) to[i][place % width] = block[i % 3 * 3 + i / 3];
    }
  }

  /// The candidate that gains most and its gain, or -1.
  std::pair<int, float> best(const Square<float>& root, float least_gain) const {
    Floats most = least_gain - Floats{};
    Floats in_group{};
    for (int g = 0; g < group_count(); ++g) {
      const Floats gains = groups[g].gains(root);
      in_group = gains > most ? static_cast<float>(g) - Floats{} : in_group;
      most = gains > most ? gains : most;
    }
    int lane = 0;
    for (int l = 1; l < width; ++l) lane = most[l] > most[lane] ? l : lane;
    const float gain = most[lane];
    return {gain > least_gain ? static_cast<int>(in_group[lane]) * width + lane : -1, gain};
  }

  void eliminate(int candidate, int rank, float least_square) {
    Group& home = groups[candidate / width];
    const int l = candidate % width;
    const std::size_t k = pivots.size();
    const Square<float> root = inverse_root(lane_of(home.diagonal, l));
    const Square<float> factor = times_upper(transposed(lane_of(home.coupling, l)), root);
    pivots.push_back({candidate, root, factor});
    add_product<-1>(energy, factor, factor);
    home.is_open[l] = 0;
    for (int g = 0; g < group_count(); ++g) groups[g].factors[k] = {};
    spread(
        candidates[candidate], rank, least_square, [&](Group & group) -> auto& { return group.factors[k]; });
    for (std::size_t q = 0; q < k; ++q) lines[k][q] = lane_of(home.factors[q], l);
    for (Group& group : std::span(groups).first(group_count())) {
      Square<Floats> column = group.factors[k];
      for (std::size_t q = 0; q < k; ++q) add_product<-1>(column, group.factors[q], lines[k][q]);
      column = times_upper(column, root);
#pragma GCC unroll 9
      for (Floats& value : column.of) value *= group.is_open;
      group.factors[k] = column;
      add_product<-1>(group.diagonal, column, column);
      add_product<-1>(group.coupling, column, factor);
    }
  }

  /// Substitutes back, and scales the row to unit energy.
  void finish(int node) {
    const Square<float> root = inverse_root(energy);
    Square<float> blocks[RowSearch::max_neighbours];
    row.resize(pivots.size() + 1);
    row[0] = {node, std::to_array(root.of)};
    for (int p = static_cast<int>(pivots.size()) - 1; p >= 0; --p) {
      Square<float> sum{};
      add_product<-1>(sum, root, transposed(pivots[p].factor));
      for (std::size_t q = p + 1; q < pivots.size(); ++q)
        add_product<-1>(sum, blocks[q], transposed(lines[q][p]));
      blocks[p] = {};
      add_product<1>(blocks[p], sum, transposed(pivots[p].root));
      row[p + 1] = {candidates[pivots[p].candidate], std::to_array(blocks[p].of)};
    }
  }

  const UnitMatrix& matrix;
  std::vector<int> node_to_rank;
  std::vector<int> node_to_place = std::vector(node_to_rank.size(), unseen);
  std::vector<int> seen;
  int candidates[max_groups * width];
  int candidate_count = 0;
  Group groups[max_groups];
  std::vector<Pivot> pivots;
  Square<float> lines[RowSearch::max_neighbours]
                     [RowSearch::max_neighbours];  ///< Cholesky's factor among the pivots.
  Square<float> energy;
  std::vector<SparseEntry> row;
};

}  // namespace row_search

RowSearch::RowSearch(const UnitMatrix& matrix, std::vector<int> node_to_rank)
    : work_(new row_search::Work{matrix, std::move(node_to_rank)}) {}

RowSearch::~RowSearch() = default;

[[gnu::flatten]] std::span<const SparseEntry> RowSearch::row(int node, float least_gain) {
  // Below this, rows in a thin wall only grow longer.
  const float finest_gain = std::max(0.2F * least_gain, 0.008F);
  // A neighbour's neighbour gains about as much less as the square of their tie.
  constexpr float admission = 0.04F;
  using namespace row_search;
  Work& work = *work_;
  for (const int other : work.seen) work.node_to_place[other] = Work::unseen;
  work.seen.clear();
  work.pivots.clear();
  work.candidate_count = 0;
  work.energy = shifted_identity;
  const int rank = work.node_to_rank[node];
  work.spread(
      node, rank, 0, [](Group & group) -> auto& { return group.coupling; });
  while (work.pivots.size() < max_neighbours) {
    const Square<float> root = inverse_root(work.energy);
    float softness = 0;
    for (const float value : root.of) softness += value * value / 3;
    const float wanted = std::max(least_gain / softness, finest_gain);
    const auto [candidate, gain] = work.best(root, wanted);
    if (candidate < 0) break;
    work.eliminate(candidate, rank, admission * wanted / gain);
  }
  work.finish(node);
  return work.row;
}

}  // namespace kaname::multigrid
