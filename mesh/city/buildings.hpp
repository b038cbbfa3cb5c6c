#pragma once

#include "mesh/city/ground.hpp"

namespace kaname::city {

/// What a building stands on: a solid block under its footprint, basements and all.
struct Foundation {
  double bottom = 0;
  int material = 0;
};

/// Applies the map's rule and overrides, and fills in all of `structures` that concerns buildings. Their `vs`
/// is a lower bound. Gives a foundation for each. Throws InputError.
std::vector<Foundation> raise_buildings(const Plan& plan, const Ground& ground, Footprints footprints,
                                        mesh::Structures& structures, std::vector<std::string>& warnings);

/// The least radius of gyration of a footprint's area.
double least_gyration(const Polygon& footprint);

/// How far most of its walls are turned from x and y, anticlockwise and by up to pi / 4. Zero if it is round.
double wall_angle(const Polygon& footprint);

/// From base to roof.
std::vector<mesh::Bounds> building_bounds(const std::vector<mesh::Building>& buildings);

inline constexpr double foundation_vs = 1000;

}  // namespace kaname::city
