#pragma once

#include "mesh/city/libraries.hpp"

namespace kaname::city {

/// The mesh, with the label of each element's cell as its material, and no mirrored element. Throws
/// InputError.
mesh::Mesh label_elements(Filling filling, const Complex& complex);

}  // namespace kaname::city
