#pragma once

#include <filesystem>

#include "io/meshes/mesh_file.hpp"

namespace kaname::meshes {

/// The readers behind `read_mesh`. Their groups may be empty, unsorted or list an element twice.
MeshFile read_gmsh(const std::filesystem::path& path);
MeshFile read_abaqus(const std::filesystem::path& path);
MeshFile read_frontistr(const std::filesystem::path& path);
MeshFile read_own_mesh(const std::filesystem::path& path);

}  // namespace kaname::meshes
