#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mesh/piece.hpp"
#include "parallel/store/file.hpp"

namespace kaname::meshes {

/// Version 1 had 32-bit vertex numbers and no checksum, and that of version 2 left out the texts.
inline const store::Format own_format{"kaname-mesh", 3};

/// Writes the project's own mesh from all ranks' pieces, in the order of their ids. A checksum over all of
/// it vouches that it has passed `mesh::prepare`. Throws OutputError. Collective.
void write_prepared(const parallel::Communicator& comm, const std::filesystem::path& path,
                    const mesh::Piece& piece, const std::string& structures = {});

/// The `structures` that were written with it, on this rank alone; empty for any other file. Throws
/// InputError.
std::string read_structures_text(const std::filesystem::path& path);

/// Reads an even slice of the elements on each rank, with the file's own material names. Gives nothing for a
/// file with no checksum; `read_mesh` reads those. Throws InputError, also for a bad checksum. Collective.
std::optional<mesh::Piece> read_prepared(const parallel::Communicator& comm,
                                         const std::filesystem::path& path);

/// As the `assign_materials` of a whole file, for slices of the file `name`. Collective.
void assign_materials(const parallel::Communicator& comm, mesh::Piece& piece, const std::string& name,
                      const std::vector<std::string>& material_names,
                      const std::map<std::string, std::string>& group_to_material);

}  // namespace kaname::meshes
