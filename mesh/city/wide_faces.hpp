#pragma once

#include "mesh/city/libraries.hpp"

namespace kaname::city {

/// Cuts level faces of over `most_corners` in pieces, such as the ground between a city's buildings. Gmsh's
/// time for one face grows with the square of its corners. The complex must have no twins.
void divide_wide_faces(Complex& complex, std::size_t most_corners = 1000);

}  // namespace kaname::city
