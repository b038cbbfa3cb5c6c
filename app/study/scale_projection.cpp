#include "app/study/scale_projection.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/tiling.hpp"

namespace kaname::study {
namespace {

/// Among them, the GPUs of the published runs on Piz Daint and Summit, and nearly all ranks of Fugaku.
constexpr std::array projected_ranks{256, 4096, 4608, 24'576, 600'000};

double most_flop_of_a_rank(const ScaleRow& row) {
  return row.record.flop / row.run.ranks * row.record.imbalance;
}

}  // namespace

// Counts come from the largest run, as oversubscription leaves them true. An operation's processor time comes
// from the largest whose ranks did not share caches by taking turns. A rank in the midst of a large model has
// four sides. Nothing overlaps.
std::vector<Projected> project(const std::vector<ScaleRow>& rows, const Interconnect& interconnect) {
  if (rows.empty() || rows.back().run.ranks == 1) return {};
  const ScaleRow& timed = *std::find_if(rows.rbegin(), rows.rend() - 1,
                                        [](const ScaleRow& row) { return !row.record.oversubscribed(); });
  const ScaleRun& run = rows.back().run;
  const ScaleRecord& counts = rows.back().record;
  const mesh::Counts grid = mesh::rank_grid(run.tiles, run.ranks).value_or(mesh::Counts{3, 3});
  const int sides = std::min(grid[0] - 1, 2) + std::min(grid[1] - 1, 2);
  const double work = timed.record.processor_seconds *
                      std::max(1.0, most_flop_of_a_rank(rows.back()) / most_flop_of_a_rank(timed));
  const double halos =
      counts.exchanges * interconnect.latency + 4 * counts.most_halo_bytes / sides / interconnect.bandwidth;
  // More ranks are no faster than fewer were, where those had the machine to themselves.
  const double measured =
      timed.record.oversubscribed() || timed.record.is_disturbed() ? 0 : timed.record.seconds;
  const double alone = std::min(rows[0].record.processor_seconds, timed.record.processor_seconds);
  std::vector<Projected> projection;
  for (const int ranks : projected_ranks) {
    if (ranks <= timed.run.ranks) continue;
    const double seconds = std::max(
        measured, work + halos + counts.reductions * std::ceil(std::log2(ranks)) * interconnect.latency);
    projection.push_back(
        {run.preset, ranks, std::round(counts.dofs / run.ranks * ranks), seconds, alone / seconds});
  }
  return projection;
}

}  // namespace kaname::study
