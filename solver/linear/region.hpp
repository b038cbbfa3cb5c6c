#pragma once

#include <vector>

#include "parallel/relay.hpp"
#include "solver/fem/level.hpp"

namespace kaname::linear {

/// The elements that touch a chosen vertex, with all other vertices fixed, in equal shares for all ranks.
/// Copies of a shared vertex must be chosen alike. Collective.
fem::Body share_out_region(const parallel::Communicator& comm, const fem::Body& body,
                           const std::vector<bool>& vertex_is_chosen);

/// The part of the corner mesh that is solved harder, on a partition of its own.
struct RegionLevel {
  /// `coarse` is the linear level of `body`, and `region` what `share_out_region` made of it. Collective.
  RegionLevel(const fem::Body& body, const fem::Level& coarse, const std::vector<bool>& vertex_is_chosen,
              const fem::Body& region);

  fem::Level level;
  mutable parallel::Relay from_coarse;
  mutable parallel::Relay to_coarse;
};

}  // namespace kaname::linear
