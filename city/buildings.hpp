#pragma once

#include "city/ground.hpp"
#include "solver/fem/material.hpp"

namespace kaname::city {

/// What a building stands on: a solid block under its footprint, basements and all.
struct Foundation {
  double bottom = 0;
  int material = 0;
};

/// Applies the map's rule and overrides, and fills in all of `structures` that concerns buildings. Their `vs`
/// is that of a shear beam, which is a lower bound. Gives a foundation for each. Throws InputError.
std::vector<Foundation> raise_buildings(const Plan& plan, const Ground& ground, Footprints footprints,
                                        mesh::Structures& structures, std::vector<std::string>& warnings);

/// The materials that follow a case's own in a mesh with buildings: the built-in one of foundations, and then
/// one for each building.
std::vector<fem::Material> added_materials(const mesh::Structures& structures, const fem::DampingBand& band);

/// Sets each building's `vs` so that its elements, on a fixed base, have its period. Throws InputError.
void tune_periods(const mesh::Mesh& mesh, std::vector<mesh::Building>& buildings);

inline constexpr double building_poisson = 0.2;
inline constexpr double foundation_vs = 1000;

}  // namespace kaname::city
