#include "solver/observers/surface.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "mesh/topology.hpp"
#include "solver/dynamics/state.hpp"

namespace kaname::observers {
namespace {

/// Faces that have no element on their other side, on any rank.
std::vector<mesh::BoundaryFace> outer_faces(const dynamics::Model& model) {
  const mesh::Part& part = model.problem.part;
  mesh::Adjacency adjacency = mesh::connect(part.mesh);
  for (const mesh::BoundaryFace& face : part.faces) {
    const int opposite = 6 - face.corners[0] - face.corners[1] - face.corners[2];
    if (face.axis == 2) adjacency.element_to_neighbours[face.element][opposite] = face.element;
  }
  std::vector<mesh::BoundaryFace> faces;
  std::vector<parallel::Key> keys;
  for (int e = 0; e < std::ssize(part.mesh.elements); ++e) {
    for (int f = 0; f < 4; ++f) {
      if (adjacency.element_to_neighbours[e][f] != mesh::Adjacency::outside) continue;
      const mesh::BoundaryFace& face = faces.emplace_back(mesh::BoundaryFace{e, mesh::face_to_corners[f]});
      std::array<std::int64_t, 3> ids{};
      std::ranges::transform(mesh::vertices_of(part.mesh, face), ids.begin(),
                             [&](int v) { return part.vertex_ids[v]; });
      std::ranges::sort(ids);
      keys.push_back({ids[0], static_cast<std::int64_t>(Random(ids[1], ids[2]).bits() >> 1)});
    }
  }
  for (const auto& [rank, shared] : parallel::find_shared(model.level.comm(), keys)) {
    for (const int face : shared) faces[face].element = -1;
  }
  std::erase_if(faces, [](const mesh::BoundaryFace& face) { return face.element < 0; });
  return faces;
}

}  // namespace

Surface::Surface(const dynamics::State& state) {
  const dynamics::Model& model = state.model;
  for (const mesh::BoundaryFace& face : outer_faces(model)) {
    const std::vector<int> n = model.places.dof_map().face_nodes(face.element, face.corners);
    face_to_nodes.insert(face_to_nodes.end(), {n[0], n[1], n[2], n[5], n[3], n[4]});
    face_to_material.push_back(model.problem.part.mesh.element_to_material[face.element]);
  }
  gather(state, face_to_nodes);
}

}  // namespace kaname::observers
