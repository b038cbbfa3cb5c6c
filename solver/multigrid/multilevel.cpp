#include "solver/multigrid/multilevel.hpp"

#include <algorithm>

namespace kaname::multigrid {
namespace {

bool any_rank_has(const parallel::Communicator& comm, const std::vector<bool>& is_chosen) {
  return comm.sum(std::int64_t{std::ranges::count(is_chosen, true)}) > 0;
}

}  // namespace

Hierarchy::Hierarchy(const fem::Body& body, const fem::Level& quadratic, const Settings& settings,
                     const Placement& placement)
    : fine(quadratic),
      coarse(fine.comm(), body, fem::Order::linear),
      transfer(coarse.dof_map(), fine.dof_map()),
      region_degree_factor(placement.region_degree_factor) {
  const std::vector<bool>& vertex_in_region = placement.vertex_in_region;
  const std::vector<bool>& vertex_in_zone = placement.vertex_in_zone;
  const bool is_cycle = settings.design == Design::cycle;
  if (is_cycle) {
    smoothed_fine.emplace(body, fine, placement);
    smoothed_coarse.emplace(body, coarse, Placement{vertex_in_region});
    corner_product.emplace(coarse, fine);
    if (any_rank_has(fine.comm(), vertex_in_zone))
      zone.emplace(body, fine, vertex_in_zone, share_out_region(fine.comm(), body, vertex_in_zone));
  }
  if (settings.assemble_coarse) coarse.assemble(body);
  if (!any_rank_has(fine.comm(), vertex_in_region)) return;
  const fem::Body share = share_out_region(fine.comm(), body, vertex_in_region);
  RegionLevel& made = is_cycle ? smoothed_region.emplace(body, coarse, vertex_in_region, share).region
                               : region.emplace(body, coarse, vertex_in_region, share);
  if (settings.assemble_coarse) made.level.assemble(share);
}

}  // namespace kaname::multigrid
