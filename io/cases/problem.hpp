#pragma once

#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "mesh/piece.hpp"
#include "mesh/quality.hpp"
#include "mesh/structures.hpp"

namespace kaname::cases {

/// How much work an element of each of the case's materials is.
std::vector<int> material_weights(const Case& input);

/// Balances the pieces, unless they nearly are. Collective.
mesh::Piece evened_out(const parallel::Communicator& comm, const Case& input, mesh::Piece piece);

/// This rank's share of the case's mesh, tiled and refined in place. The root gets the warnings, and all
/// ranks get the structures. Throws InputError. Collective.
mesh::Piece make_piece(const parallel::Communicator& comm, const Case& input,
                       std::vector<std::string>& warnings, mesh::Structures* structures = nullptr);

/// The largest element that `mesh.refine_to` leaves in each of the `mesh_materials`; empty without that key.
std::vector<double> refined_sizes(const Case& input, const mesh::Structures& structures);

/// Has the root read the records, and gives each rank its part of the mesh. Adds the same warnings on every
/// rank. If all ranks give `quality`, the whole mesh is measured into it. Throws InputError. Collective.
dynamics::Problem make_problem(const parallel::Communicator& comm, const Case& input,
                               std::vector<std::string>& warnings, mesh::Quality* quality = nullptr,
                               mesh::Structures* structures = nullptr);

/// A mesh that an earlier job made of the case, with the `mesh_materials`.
struct Meshed {
  mesh::Piece piece;
  mesh::Structures structures;  ///< On all ranks.
};

/// The same, with no meshing.
dynamics::Problem make_problem_on(const parallel::Communicator& comm, const Case& input, Meshed meshed,
                                  std::vector<std::string>& warnings);

}  // namespace kaname::cases
