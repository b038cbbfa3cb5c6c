#pragma once

#include <algorithm>
#include <optional>

#include "solver/linear/chebyshev.hpp"
#include "solver/linear/preconditioner.hpp"
#include "solver/linear/region.hpp"
#include "solver/linear/settings.hpp"
#include "solver/linear/transfer.hpp"

namespace kaname::linear {

/// The levels that inner solves work on. They do not depend on the precisions.
struct Hierarchy {
  /// Collective.
  Hierarchy(const fem::Body& body, const fem::Level& quadratic, const std::vector<bool>& vertex_in_region,
            const Settings& settings)
      : fine(quadratic), coarse(fine.comm(), body, fem::Order::linear), transfer(coarse.grid(), fine.grid()) {
    if (settings.design == Design::cycle) smoother.emplace(body, fine);
    if (settings.assemble_coarse) coarse.assemble(body);
    if (fine.comm().sum(std::int64_t{std::ranges::count(vertex_in_region, true)}) == 0) return;
    const fem::Body share = share_out_region(fine.comm(), body, vertex_in_region);
    region.emplace(body, coarse, vertex_in_region, share);
    if (settings.assemble_coarse) region->level.assemble(share);
  }

  const fem::Level& fine;
  fem::Level coarse;
  Transfer transfer;
  std::optional<RegionLevel> region;
  std::optional<Chebyshev> smoother;  ///< For `Design::cycle`.
};

/// The preconditioner of inner solves whose vectors are kept as `Storage`: double, float or Fp21.
template <class Storage>
std::unique_ptr<Preconditioner> make_multilevel(const Hierarchy& hierarchy, const Settings& settings);

}  // namespace kaname::linear
