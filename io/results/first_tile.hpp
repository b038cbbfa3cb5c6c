#pragma once

#include "mesh/part.hpp"

namespace kaname::results {

/// Where the structures lie, in the user's coordinates: all of a model that is not tiled.
inline mesh::Bounds first_tile_of(const mesh::Part& part, const mesh::Structures& structures) {
  mesh::Bounds bounds{part.origin + part.bounds.min, part.origin + part.bounds.max};
  for (const int axis : {0, 1}) {
    if (structures.tile_size[axis] > 0) bounds.max[axis] = bounds.min[axis] + structures.tile_size[axis];
  }
  return bounds;
}

}  // namespace kaname::results
