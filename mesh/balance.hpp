#pragma once

#include <cstdint>
#include <span>

#include "mesh/piece.hpp"

namespace kaname::mesh {

/// The weight of the heaviest piece over the mean, with elements as `element_weights` has them. Collective.
double imbalance(const parallel::Communicator& comm, const Piece& piece,
                 std::span<const int> material_weights);

/// Turns any pieces into ones that weigh alike and share few faces, by halving the mesh and the ranks again
/// and again. A plane gives each cut roughly, and METIS redraws it in a band of elements around that plane.
/// A band has about four ranks' share of elements and at most half of those being cut, or `least_band` if
/// that is more. Collective.
Piece balance(const parallel::Communicator& comm, Piece piece, std::span<const int> material_weights,
              std::int64_t least_band = 20'000);

}  // namespace kaname::mesh
