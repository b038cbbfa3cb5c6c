#include "ann/batched.hpp"

#include <Kokkos_Core.hpp>
#include <cmath>

namespace kaname::ann {
namespace {

using Teams = Kokkos::TeamPolicy<>;

KOKKOS_INLINE_FUNCTION double* address(const Matrices& m, int entry, int row, int column) {
  return m.data + entry * m.entry_stride + row * m.row_stride + column * m.column_stride;
}

template <int Tile>
struct Product {
  Matrices a, b, c;

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, c.rows), [&](int row) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, (c.columns + Tile - 1) / Tile),
                           [&](int tile) { compute(team.league_rank(), row, tile * Tile); });
    });
  }

  // Each result is one chain of fused operations in the order of k, whatever the split.
  KOKKOS_FUNCTION void compute(int entry, int row, int first) const {
    const double* left = address(a, entry, row, 0);
    const double* right[Tile];
    for (int t = 0; t < Tile; ++t) right[t] = address(b, entry, 0, first + t < c.columns ? first + t : first);
    double sums[Tile] = {};
    for (int k = 0; k < a.columns; ++k) {
      for (int t = 0; t < Tile; ++t)
        sums[t] = fma(left[k * a.column_stride], right[t][k * b.row_stride], sums[t]);
    }
    for (int t = 0; t < Tile && first + t < c.columns; ++t) *address(c, entry, row, first + t) = sums[t];
  }
};

}  // namespace

std::vector<Split> possible_splits() {
  constexpr bool on_host =
      Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
  std::vector<Split> splits;
  for (int lanes = 1; lanes <= (on_host ? 1 : 32); lanes *= 4) {
    const int most = Teams(1, 1, lanes).team_size_max(Product<8>{}, Kokkos::ParallelForTag());
    for (int threads = 1; threads <= std::min(most, 32); threads *= 2) {
      for (const int tile : {1, 4, 8}) splits.push_back({threads, lanes, tile});
    }
  }
  return splits;
}

void multiply(int entries, const Matrices& a, const Matrices& b, const Matrices& c, const Split& split) {
  if (entries == 0) return;
  const Teams teams(entries, split.threads, split.lanes);
  const auto launch = [&](const auto& product) { Kokkos::parallel_for("batched product", teams, product); };
  if (split.tile == 8) return launch(Product<8>{a, b, c});
  if (split.tile == 4) return launch(Product<4>{a, b, c});
  launch(Product<1>{a, b, c});
}

}  // namespace kaname::ann
