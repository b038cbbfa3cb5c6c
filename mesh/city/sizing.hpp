#pragma once

#include "mesh/city/assembly.hpp"
#include "mesh/city/refinement.hpp"

/// How large a city's elements are.
namespace kaname::city {

/// The largest allowed, by label. Throws InputError if they make more elements than one rank meshes.
std::vector<double> label_sizes(const Site& site);

/// What the mesher aims at. The site must outlive it.
SizeField size_field(const Site& site);

}  // namespace kaname::city
