#pragma once

#include <span>
#include <vector>

#include "mesh/part.hpp"

namespace kaname::mesh {

/// Reads the ground on vertical lines about one element apart along each side of a prepared mesh, and gives
/// each side face among `faces` the profile of the nearest line. Equal profiles are returned once. A void on
/// a line takes the material below it. Under uneven ground a face may reach above its profile's top.
std::vector<SideProfile> assign_profiles(const Mesh& mesh, std::span<BoundaryFace> faces);

}  // namespace kaname::mesh
