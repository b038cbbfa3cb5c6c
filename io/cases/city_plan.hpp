#pragma once

#include "io/cases/tables.hpp"
#include "mesh/city/plan.hpp"

namespace kaname::cases {

/// The tables that only Gmsh can mesh.
inline constexpr std::array<std::string_view, 4> city_tables{"buildings", "tunnel", "station", "pile"};

/// Whether the case holds anything but flat layers and boxes.
bool is_city(const keys::Section& top, const keys::Section& ground);

/// `layout` has the size, the boxes, the materials and any layers from a profile.
city::Plan read_plan(const keys::Section& top, const keys::Section& ground, const mesh::Layout& layout,
                     const Case& input);

/// Adds the piles, tunnels and stations to a plan that has its size.
void read_works(const keys::Section& top, const Case& input, city::Plan& plan);

city::Point2 point_in_plan(const keys::Section& section, std::string_view key);

/// The `id` of an override.
std::string building_id(const keys::Section& section);

}  // namespace kaname::cases
