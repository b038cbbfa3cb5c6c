#pragma once

#include <string>
#include <vector>

#include "io/results/json.hpp"
#include "solver/fem/material.hpp"

namespace kaname::app {

/// The strengths, moduli and damping that the springs of yielding soils give, by the soil's name.
results::Json soils_json(const std::vector<fem::Material>& soils);

/// The same as a table, after a blank line; nothing if there is no soil.
std::string soils_text(const std::vector<fem::Material>& soils);

}  // namespace kaname::app
