#pragma once

#include "solver/materials/material.hpp"

namespace kaname::terms {

class Laws;

/// Adds the law of a material.
void choose_law(Laws& laws, const materials::Material& material);
using LawChoice = decltype(&choose_law);

}  // namespace kaname::terms
