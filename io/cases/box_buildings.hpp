#pragma once

#include "io/cases/case.hpp"
#include "mesh/structures.hpp"

namespace kaname::cases {

/// The boxes that rise from flat ground, each with a rough period on a fixed base.
std::vector<mesh::Building> box_buildings(const Case& input, const mesh::Structures& structures);

/// Those that are sticks get their sticks' heights and periods.
std::vector<mesh::Building> as_modelled(std::vector<mesh::Building> buildings,
                                        const dynamics::Problem& problem);

}  // namespace kaname::cases
