#pragma once

#include <array>

#include "ann/network.hpp"

namespace kaname::region {

/// Each gives a number for a vertex, from its features. Only the region's takes the shorter list of those.
struct Networks {
  ann::Network region;  ///< The difficulty.
  ann::Network zone;    ///< The smoothing factor.
  ann::Network rows;    ///< The effort of `multigrid::Placement`.
  ann::Network degree;  ///< Its mean over the region is the decimal logarithm of `region_degree_factor`.
};

/// The names in a file of all but the region's.
inline constexpr std::array<std::pair<const char*, ann::Network Networks::*>, 3> other_networks{
    {{"zone", &Networks::zone}, {"rows", &Networks::rows}, {"degree", &Networks::degree}}};

Networks built_in_networks();

/// Those in a file, and the built-in ones for any but the region's that it lacks, or for an empty path.
/// Throws InputError. Collective.
Networks load_networks(const parallel::Communicator& comm, const std::string& path);

/// Throws OutputError. Collective.
void save_networks(const parallel::Communicator& comm, const std::string& path, const Networks& networks);

}  // namespace kaname::region
