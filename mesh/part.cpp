#include "mesh/part.hpp"

#include <algorithm>
#include <utility>

#include "core/random.hpp"
#include "mesh/geometry.hpp"
#include "mesh/piece.hpp"
#include "mesh/side_stretches.hpp"
#include "mesh/topology.hpp"
#include "parallel/sharing.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kaname::mesh {
namespace {

/// A face that two ranks hold is no outer face, even if a sliver leaves it within a bounding plane.
std::vector<BoundaryFace> find_boundary(const parallel::Communicator& comm, const Part& part) {
  std::vector<BoundaryFace> faces = find_surface(part.mesh, connect(part.mesh), part.bounds).bounding;
  std::vector<parallel::Key> keys;
  for (const BoundaryFace& face : faces) {
    std::array<std::int32_t, 3> vertices = vertices_of(part.mesh, face);
    std::ranges::sort(vertices);
    const std::uint64_t others = Random(part.vertex_ids[vertices[1]], part.vertex_ids[vertices[2]]).bits();
    keys.push_back({part.vertex_ids[vertices[0]], static_cast<std::int64_t>(others)});
  }
  for (const auto& [rank, shared] : parallel::find_shared(comm, keys)) {
    for (const int face : shared) faces[face].element = -1;
  }
  std::erase_if(faces, [](const BoundaryFace& face) { return face.element < 0; });
  return faces;
}

}  // namespace

Part finish(const parallel::Communicator& comm, Piece piece, std::int64_t faces_at_once) {
  const Bounds bounds = bounds_of_all(comm, piece.mesh);
  const Point origin = 0.5 * (bounds.min + bounds.max);
  Part part{.mesh = std::move(piece.mesh),
            .origin = origin,
            .bounds = {bounds.min - origin, bounds.max - origin},
            .vertex_ids = std::move(piece.vertex_ids),
            .element_ids = std::move(piece.element_ids)};
  for (Point& vertex : part.mesh.vertices) vertex = vertex - origin;
  part.faces = find_boundary(comm, part);
  share_out_profiles(comm, part, faces_at_once);
#ifdef __GLIBC__
  malloc_trim(0);  // Or a rank would hold the freed pages of meshes and graphs throughout the run.
#endif
  return part;
}

Part distribute(const parallel::Communicator& comm, Mesh whole, std::span<const int> material_weights) {
  return finish(comm, scatter(comm, std::move(whole), material_weights));
}

}  // namespace kaname::mesh
