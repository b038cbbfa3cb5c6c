#pragma once

#include <string>

#include "io/cases/stick_design.hpp"
#include "io/results/json.hpp"
#include "mesh/structures.hpp"

namespace kaname::app {

/// What `check` says of the buildings: counts, and each one that was built or left out.
results::Json buildings_json(const mesh::Structures& structures);
results::Json building_list_json(const mesh::Structures& structures, const cases::StickSpec* sticks);
std::string buildings_text(const mesh::Structures& structures, const cases::StickSpec* sticks);

}  // namespace kaname::app
