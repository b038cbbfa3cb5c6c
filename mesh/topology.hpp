#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"
#include "mesh/part.hpp"

namespace kaname::mesh {

/// Face f lies opposite corner f. Its corners turn anticlockwise as seen from outside.
inline constexpr std::array<std::array<std::int32_t, 3>, 4> face_to_corners{
    {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};

struct Adjacency {
  static constexpr std::int32_t outside = -1;

  std::vector<std::array<std::int32_t, 4>> element_to_neighbours;  ///< By face.
  /// The elements at the first face that has more than two, or two on the same side. Empty in a sound mesh.
  std::vector<std::int32_t> clash;
};

/// Joins elements of positive volume through their faces, in time proportional to their number.
Adjacency connect(const Mesh& mesh);

/// The faces that have an element on one side only, in the order of those elements.
struct Surface {
  std::vector<BoundaryFace> bounding;  ///< In the base and the four sides, with no profiles.
  std::vector<BoundaryFace> free;      ///< All others; only `element` and `corners` have a meaning.
};

Surface find_surface(const Mesh& mesh, const Adjacency& adjacency);
/// Likewise for a piece of a model that has these bounds.
Surface find_surface(const Mesh& mesh, const Adjacency& adjacency, const Bounds& bounds);

std::array<std::int32_t, 3> vertices_of(const Mesh& mesh, const BoundaryFace& face);
std::array<Point, 3> points_of(const Mesh& mesh, const BoundaryFace& face);

/// Numbers the edges of a mesh from 0, in the order of their lower and then their higher vertex.
class Edges {
 public:
  explicit Edges(const Mesh& mesh);
  std::int32_t size() const { return static_cast<std::int32_t>(higher_.size()); }
  /// The edge between two vertices, which must exist.
  std::int32_t between(std::int32_t a, std::int32_t b) const;

 private:
  std::vector<std::int32_t> vertex_to_first_;
  std::vector<std::int32_t> higher_;
};

/// For each of `Edges`, the ids of its ends, the lower first. These ascend if `vertex_ids` do.
std::vector<std::array<std::int64_t, 2>> edge_keys(const Mesh& mesh,
                                                   std::span<const std::int64_t> vertex_ids);

}  // namespace kaname::mesh
