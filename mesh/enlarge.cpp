#include "mesh/enlarge.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {
namespace {

/// Children as nodes of the 10-node parent, all of positive volume.
using Children = std::array<Tetrahedron, 4>;
constexpr Children corner_children{{{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}}};
/// Each set surrounds the diagonal between its first two nodes.
constexpr std::array<Children, 3> inner_children{{
    {{{4, 9, 5, 6}, {4, 9, 6, 7}, {4, 9, 7, 8}, {4, 9, 8, 5}}},
    {{{5, 7, 6, 4}, {5, 7, 9, 6}, {5, 7, 8, 9}, {5, 7, 4, 8}}},
    {{{6, 8, 4, 5}, {6, 8, 5, 9}, {6, 8, 9, 7}, {6, 8, 7, 4}}},
}};

const Children& around_shortest_diagonal(const std::vector<Point>& vertices,
                                         const std::array<std::int32_t, 10>& nodes) {
  const auto length = [&](const Children& set) {
    return norm(vertices[nodes[set[0][0]]] - vertices[nodes[set[0][1]]]);
  };
  const Children* best = inner_children.data();
  for (const Children& set : inner_children) {
    // The margin keeps rounding from breaking ties, so that a moved mesh is split alike.
    if (length(set) < (1 - 1e-6) * length(*best)) best = &set;
  }
  return *best;
}

/// For each vertex in the upper side along `axis`, its image in the lower side; -1 for other vertices.
std::vector<std::int32_t> match_sides(const Mesh& mesh, int axis) {
  using Place = std::array<double, 2>;
  Snapper snap(plane_tolerance(bounds_of(mesh)));
  const auto place_of = [&](std::int32_t vertex) {
    return Place{snap(mesh.vertices[vertex][1 - axis]), snap(mesh.vertices[vertex][2])};
  };
  std::map<std::array<Place, 3>, std::vector<BoundaryFace>> places_to_faces;
  for (const BoundaryFace& face : find_surface(mesh, connect(mesh)).bounding) {
    if (face.axis != axis) continue;
    std::array<Place, 3> places{};
    std::ranges::transform(vertices_of(mesh, face), places.begin(), place_of);
    std::ranges::sort(places);
    places_to_faces[places].push_back(face);
  }
  std::vector<std::int32_t> upper_to_lower(mesh.vertices.size(), -1);
  for (const auto& [places, faces] : places_to_faces) {
    if (faces.size() != 2) {
      throw InputError(
          "the mesh cannot be tiled in {0}: the side face at {1} has no match in the opposite side. Make the "
          "model and its mesh periodic in {0}, or leave out mesh.tile.",
          "xy"[axis], to_text(centre(points_of(mesh, faces[0]))));
    }
    const int upper_face = faces[0].sign > 0 ? 0 : 1;
    for (const std::int32_t upper : vertices_of(mesh, faces[upper_face])) {
      for (const std::int32_t lower : vertices_of(mesh, faces[1 - upper_face])) {
        if (place_of(upper) == place_of(lower)) upper_to_lower[upper] = lower;
      }
    }
  }
  return upper_to_lower;
}

Mesh repeat(const Mesh& mesh, int axis, int copies) {
  if (copies == 1) return mesh;
  const std::vector<std::int32_t> upper_to_lower = match_sides(mesh, axis);
  const Bounds bounds = bounds_of(mesh);
  Mesh row{.material_names = mesh.material_names};
  row.elements.reserve(mesh.elements.size() * copies);
  std::vector<std::int32_t> vertex_to_copy(mesh.vertices.size(), -1);
  for (int copy = 0; copy < copies; ++copy) {
    const std::vector<std::int32_t> previous = vertex_to_copy;
    std::ranges::fill(vertex_to_copy, -1);
    for (std::size_t upper = 0; upper < previous.size(); ++upper) {
      if (upper_to_lower[upper] >= 0) vertex_to_copy[upper_to_lower[upper]] = previous[upper];
    }
    for (std::size_t vertex = 0; vertex < previous.size(); ++vertex) {
      if (vertex_to_copy[vertex] >= 0) continue;
      vertex_to_copy[vertex] = static_cast<std::int32_t>(row.vertices.size());
      row.vertices.emplace_back(mesh.vertices[vertex])[axis] += copy * (bounds.max[axis] - bounds.min[axis]);
    }
    for (const auto& [a, b, c, d] : mesh.elements) {
      row.elements.push_back({vertex_to_copy[a], vertex_to_copy[b], vertex_to_copy[c], vertex_to_copy[d]});
    }
    std::ranges::copy(mesh.element_to_material, std::back_inserter(row.element_to_material));
  }
  return row;
}

}  // namespace

Mesh refine(const Mesh& mesh) {
  check_element_count(8.0 * static_cast<double>(mesh.elements.size()), "the refined mesh");
  const Edges edges(mesh);
  const auto first_midpoint = static_cast<std::int32_t>(mesh.vertices.size());
  Mesh fine{.vertices = mesh.vertices, .material_names = mesh.material_names};
  fine.vertices.resize(first_midpoint + edges.size());
  fine.elements.reserve(8 * mesh.elements.size());
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    std::array<std::int32_t, 10> nodes{};
    std::ranges::copy(mesh.elements[element], nodes.begin());
    for (int edge = 0; edge < 6; ++edge) {
      const std::int32_t a = nodes[edge_to_corners[edge][0]], b = nodes[edge_to_corners[edge][1]];
      nodes[4 + edge] = first_midpoint + edges.between(a, b);
      fine.vertices[nodes[4 + edge]] = 0.5 * (mesh.vertices[a] + mesh.vertices[b]);
    }
    for (const Children& children : {corner_children, around_shortest_diagonal(fine.vertices, nodes)}) {
      for (const auto& [a, b, c, d] : children)
        fine.elements.push_back({nodes[a], nodes[b], nodes[c], nodes[d]});
    }
    fine.element_to_material.resize(fine.elements.size(), mesh.element_to_material[element]);
  }
  return fine;
}

Mesh tile(const Mesh& mesh, int nx, int ny) {
  if (nx < 1 || ny < 1)
    throw InputError("mesh.tile is [{}, {}], but both counts must be at least 1.", nx, ny);
  check_element_count(static_cast<double>(mesh.elements.size()) * nx * ny, "the tiled mesh");
  return repeat(repeat(mesh, 0, nx), 1, ny);
}

}  // namespace kaname::mesh
