#pragma once

#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "mesh/structures.hpp"

namespace kaname::cases {

/// Those that need no meshing to be known: the hollow boxes, or what a file from `kaname mesh` holds. On this
/// rank alone. Throws InputError, also if that file was made from another geometry than the case's.
mesh::Structures known_structures(const Case& input);

/// The names of those of the case's layers, or a saved mesh's; none for an imported one. On this rank alone.
std::vector<std::string> layer_materials(const Case& input);

/// Gives all ranks the root's. Collective.
void share(const parallel::Communicator& comm, mesh::Structures& structures);

/// Whether `mesh.file` is a saved mesh that lists its structures, but not the geometry that it was made from.
bool lacks_geometry_record(const Case& input);

/// With the case's geometry, for a saved mesh to keep, and `known_structures` to read back.
std::string structures_text(const Case& input, const mesh::Structures& structures);

/// These two take a `structures_text` that is known to be whole, from a case with no `mesh.file`.
mesh::Structures structures_in(const Case& input, const std::string& text);
std::vector<std::string> geometry_changes_since(const Case& input, const std::string& text);

/// By the mesh's material numbers: the case's materials, and then those that buildings add.
std::vector<materials::Material> mesh_materials(const Case& input, const mesh::Structures& structures);
std::vector<std::string> mesh_material_names(const Case& input, const mesh::Structures& structures);

}  // namespace kaname::cases
