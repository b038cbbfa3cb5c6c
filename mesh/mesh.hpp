#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/point.hpp"

namespace kaname::mesh {

/// Four corners, in an order of positive volume. Elements are straight-sided, so the six other nodes
/// of a 10-node tetrahedron are the midpoints of its edges and are never stored.
using Tetrahedron = std::array<std::int32_t, 4>;

/// The corners of edge nodes 4 to 9, in the order of VTK's quadratic tetrahedron.
inline constexpr std::array<std::array<int, 2>, 6> edge_to_corners{
    {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};

struct Bounds {
  Point min{};
  Point max{};
};

/// Tetrahedra and their materials: a whole model in an importer or generator, or one rank's share of it.
struct Mesh {
  std::vector<Point> vertices;
  std::vector<Tetrahedron> elements;
  std::vector<std::int32_t> element_to_material;  ///< Indices into `material_names`.
  std::vector<std::string> material_names;

  std::array<Point, 4> corners(std::size_t element) const {
    const Tetrahedron& t = elements[element];
    return {vertices[t[0]], vertices[t[1]], vertices[t[2]], vertices[t[3]]};
  }
};

inline double signed_volume(const std::array<Point, 4>& c) {
  return dot(cross(c[1] - c[0], c[2] - c[0]), c[3] - c[0]) / 6;
}

}  // namespace kaname::mesh
