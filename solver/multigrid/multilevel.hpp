#pragma once

#include <optional>

#include "solver/krylov/preconditioner.hpp"
#include "solver/multigrid/corner_product.hpp"
#include "solver/multigrid/settings.hpp"
#include "solver/multigrid/smoothed_subdomain.hpp"
#include "solver/multigrid/transfer.hpp"

namespace kaname::multigrid {

/// The levels that inner solves work on. They do not depend on the precisions.
struct Hierarchy {
  /// Collective.
  Hierarchy(const fem::Body& body, const fem::Level& quadratic, const Settings& settings,
            const Placement& placement);

  const fem::Level& fine;
  fem::Level coarse;
  Transfer transfer;
  std::optional<RegionLevel> region;  ///< For `Design::cascade`; the rest is for `Design::cycle`.
  std::optional<SmoothedLevel> smoothed_fine;
  std::optional<SmoothedLevel> smoothed_coarse;
  std::optional<SmoothedSubdomain> smoothed_region;
  double region_degree_factor;
  std::optional<CornerProduct> corner_product;
  std::optional<SmoothedSubdomain> zone;
};

/// The preconditioner of inner solves whose vectors are kept as `Storage`: double, float or Fp21.
template <class Storage>
std::unique_ptr<krylov::Preconditioner> make_multilevel(const Hierarchy& hierarchy, const Settings& settings);

}  // namespace kaname::multigrid
