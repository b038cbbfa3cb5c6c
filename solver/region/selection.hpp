#pragma once

#include <cstdint>
#include <vector>

#include "parallel/communicator.hpp"
#include "solver/fem/body.hpp"
#include "solver/fem/level.hpp"
#include "solver/multigrid/placement.hpp"
#include "solver/multigrid/settings.hpp"
#include "solver/region/features.hpp"
#include "solver/region/networks.hpp"

namespace kaname::region {

/// One rank's part of the region and the zone.
struct Selection {
  multigrid::Placement placement;
  std::vector<std::int32_t> element_in_region;  ///< 1 if a corner is chosen, else 0.
  std::vector<float> element_difficulty;        ///< The largest at its corners; empty for `Region::none`.
  double fraction = 0;                          ///< Of the elements of all ranks.
};

/// Those that `Region::rule` takes. Collective.
std::vector<bool> rule_vertices(const Neighbourhood& around);

/// Whether the settings leave anything to the networks.
bool uses_networks(const multigrid::Settings& settings);

/// Chooses as `settings.region`, `region_fraction`, `zone` and `rows` say. Throws InputError for a bad
/// network. Collective.
Selection select(const parallel::Communicator& comm, const fem::Body& body,
                 const multigrid::Settings& settings);

/// The same with given networks, for one who tries many. Collective.
Selection select(const Neighbourhood& around, const Features& features, const Networks& networks,
                 const multigrid::Settings& settings);

/// Chooses all the vertices that are one node of the level if any of them is chosen. Collective.
Selection tied_alike(const fem::Level& level, Selection selection);

}  // namespace kaname::region
