#pragma once

#include "io/cases/case.hpp"
#include "mesh/piece.hpp"
#include "mesh/structures.hpp"

/// Putting sticks in place of the buildings' elements. All throws InputError, and is collective.
namespace kaname::cases {

/// A mesh has the elements of its buildings, so that it serves either model. This takes them out.
mesh::Piece without_buildings(const parallel::Communicator& comm, const Case& input,
                              const mesh::Structures& structures, mesh::Piece piece);

/// The buildings of `output.foundations`, ascending. Not collective.
std::vector<int> watched_buildings(const Case& input, const mesh::Structures& structures);

/// Gives the problem its sticks and its part their footings, in all tiles, and those of watched solids.
void add_footings(const parallel::Communicator& comm, const Case& input, const mesh::Structures& structures,
                  dynamics::Problem& problem, std::vector<std::string>& warnings);

}  // namespace kaname::cases
