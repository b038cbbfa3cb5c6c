#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.hpp"

namespace kaname::mesh {

/// An element's size is the edge of the cube that six elements of its volume fill: the generator's cell size.
struct MaterialShare {
  std::int64_t elements = 0;
  double volume = 0;
  double mean_size = 0;
  double max_size = 0;
};

/// Shape is 3 x inradius / circumradius: 1 for a regular tetrahedron and 0 for a flat one.
struct Quality {
  static constexpr double poor_shape = 0.1;

  std::int64_t elements() const {
    std::int64_t count = 0;
    for (const MaterialShare& share : materials) count += share.elements;
    return count;
  }

  std::int64_t nodes = 0;  ///< Of the 10-node elements: vertices and edges.
  double volume = 0;
  std::vector<MaterialShare> materials;  ///< One for each of the mesh's material names.
  double min_shape = 0;
  double median_shape = 0;
  std::int64_t poor_elements = 0;  ///< Those below `poor_shape`.
  Point worst_position{};          ///< The centre of the element of `min_shape`.
};

double shape(const std::array<Point, 4>& corners);

/// Measures a mesh that has passed `prepare`.
Quality measure(const Mesh& mesh);

}  // namespace kaname::mesh
