#pragma once

#include "mesh/structures.hpp"
#include "solver/materials/material.hpp"

namespace kaname::cases {

inline constexpr const char* foundations_name = "buildings' foundations";

/// The materials that follow a case's own in a mesh with buildings: the built-in one of foundations, and then
/// one for each building.
std::vector<materials::Material> added_materials(const mesh::Structures& structures,
                                                 const materials::DampingBand& band);

}  // namespace kaname::cases
