#pragma once

#include "mesh/piece.hpp"

namespace kaname::mesh {

/// Splits each element of a prepared mesh in eight, along the shortest diagonal of its inner octahedron.
/// Element e becomes 8e to 8e + 7. Throws InputError past `max_elements`.
Mesh refine(const Mesh& mesh);

/// Likewise, each rank its own piece, with the ids that refining the whole mesh would give. Collective.
Piece refine(const parallel::Communicator& comm, const Piece& piece);

}  // namespace kaname::mesh
