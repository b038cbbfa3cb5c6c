#include "mesh/city/labels.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "mesh/curve.hpp"
#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::city {
namespace {

/// Puts neighbours near each other in memory, which all later passes gain from.
void sort_along_curve(Filling& filling) {
  const mesh::Mesh unsorted = std::exchange(filling.mesh, {});
  const mesh::Curve curve(unsorted.vertices);
  std::vector<std::pair<std::uint64_t, int>> order(unsorted.elements.size());
  for (int e = 0; e < order.size(); ++e) order[e] = {curve.position(mesh::centre(unsorted.corners(e))), e};
  std::ranges::sort(order);
  std::vector<int> old_to_new(unsorted.vertices.size(), -1);
  for (const auto& [position, e] : order) {
    for (int& vertex : filling.mesh.elements.emplace_back(unsorted.elements[e])) {
      if (old_to_new[vertex] < 0) {
        old_to_new[vertex] = static_cast<int>(filling.mesh.vertices.size());
        filling.mesh.vertices.push_back(unsorted.vertices[vertex]);
      }
      vertex = old_to_new[vertex];
    }
  }
  for (auto& [corners, face] : filling.triangles) {
    for (int& vertex : corners) vertex = old_to_new[vertex];
  }
  std::erase_if(filling.triangles,
                [](const Filling::Triangle& one) { return std::ranges::min(one.first) < 0; });
}

/// Gathers the elements that no face of the complex parts.
class Flood {
 public:
  explicit Flood(Filling& filling)
      : mesh_(filling.mesh),
        triangles_(filling.triangles),
        adjacency_(mesh::connect(mesh_)),
        is_on_face_(mesh_.vertices.size()),
        is_reached_(mesh_.elements.size()) {
    for (auto& [corners, face] : triangles_) {
      std::ranges::sort(corners);
      for (const int vertex : corners) is_on_face_[vertex] = true;
    }
    std::ranges::sort(triangles_);
  }

  /// The elements, and the faces around them; none if an earlier flood has reached `first`.
  std::pair<std::vector<int>, std::vector<int>> from(int first) {
    std::vector<int> elements, faces;
    const auto reach = [&](int element) {
      if (element != mesh::Adjacency::outside && !is_reached_[element])
        is_reached_[elements.emplace_back(element)] = true;
    };
    reach(first);
    for (std::size_t next = 0; next < elements.size(); ++next) {
      for (int side = 0; side < 4; ++side) {
        const int face = face_at(elements[next], side);
        face >= 0 ? faces.push_back(face) : reach(adjacency_.element_to_neighbours[elements[next]][side]);
      }
    }
    std::ranges::sort(faces);
    faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
    return {elements, faces};
  }

 private:
  int face_at(int element, int side) const {
    std::array<int, 3> corners = mesh::vertices_of(mesh_, {element, mesh::face_to_corners[side]});
    if (!std::ranges::all_of(corners, [&](int vertex) { return is_on_face_[vertex]; })) return -1;
    std::ranges::sort(corners);
    const auto found = std::ranges::lower_bound(triangles_, corners, {}, &Filling::Triangle::first);
    return found != triangles_.end() && found->first == corners ? found->second : -1;
  }

  const mesh::Mesh& mesh_;
  std::vector<Filling::Triangle>& triangles_;
  mesh::Adjacency adjacency_;
  std::vector<bool> is_on_face_, is_reached_;
};

}  // namespace

mesh::Mesh label_elements(Filling filling, const Complex& complex) {
  sort_along_curve(filling);
  mesh::Mesh& mesh = filling.mesh;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    if (mesh::signed_volume(mesh.corners(e)) < 0) std::swap(mesh.elements[e][0], mesh.elements[e][1]);
  }
  std::map<std::vector<int>, int> faces_to_label;
  for (Complex::Cell cell : complex.cells) {
    std::ranges::sort(cell.faces);
    faces_to_label[std::move(cell.faces)] = cell.label;
  }
  mesh.element_to_material.resize(mesh.elements.size());
  Flood flood(filling);
  for (int first = 0; first < mesh.elements.size(); ++first) {
    const auto [elements, faces] = flood.from(first);
    if (elements.empty()) continue;
    const auto cell = faces_to_label.find(faces);
    if (cell == faces_to_label.end()) {
      throw InputError(
          "Gmsh could not keep the faces of the solid at {}. Look for structures that just touch or graze "
          "each other, and part them or let them overlap.",
          mesh::to_text(mesh::centre(mesh.corners(first))));
    }
    for (const int element : elements) mesh.element_to_material[element] = cell->second;
  }
  return std::move(mesh);
}

}  // namespace kaname::city
