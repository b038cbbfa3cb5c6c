#include "mesh/part.hpp"

#include <algorithm>
#include <utility>

#include "mesh/geometry.hpp"
#include "mesh/partition.hpp"
#include "mesh/side_profiles.hpp"
#include "mesh/topology.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kaname::mesh {
namespace {

using parallel::Mail;

struct SentStratum {
  std::int32_t profile;
  Stratum stratum;
};

/// The root's messages: every rank's part, in that rank's own numbering.
struct Post {
  Mail<Point> vertices;
  Mail<std::int64_t> vertex_ids;
  Mail<Tetrahedron> elements;
  Mail<std::int32_t> materials;
  Mail<std::int64_t> element_ids;
  Mail<BoundaryFace> faces;
  Mail<SentStratum> strata;
};

void pack_elements(const Mesh& whole, Post& post) {
  std::vector<int> vertex_to_last_rank(whole.vertices.size(), -1);
  std::vector<std::int32_t> vertex_to_local(whole.vertices.size());
  for (const auto& [rank, element_ids] : post.element_ids) {
    std::vector<std::int64_t>& vertex_ids = post.vertex_ids[rank];
    for (const std::int64_t element : element_ids) {
      for (const std::int32_t vertex : whole.elements[element]) {
        if (std::exchange(vertex_to_last_rank[vertex], rank) != rank) vertex_ids.push_back(vertex);
      }
    }
    std::ranges::sort(vertex_ids);
    std::vector<Point>& vertices = post.vertices[rank];
    for (const std::int64_t vertex : vertex_ids) {
      vertex_to_local[vertex] = static_cast<std::int32_t>(vertices.size());
      vertices.push_back(whole.vertices[vertex]);
    }
    std::vector<Tetrahedron>& elements = post.elements[rank];
    std::vector<std::int32_t>& materials = post.materials[rank];
    for (const std::int64_t element : element_ids) {
      const auto [a, b, c, d] = whole.elements[element];
      elements.push_back({vertex_to_local[a], vertex_to_local[b], vertex_to_local[c], vertex_to_local[d]});
      materials.push_back(whole.element_to_material[element]);
    }
  }
}

/// Renumbers a rank's faces, and packs the profiles that they name.
void pack_faces(int rank, const std::vector<SideProfile>& profiles, Post& post) {
  const std::vector<std::int64_t>& element_ids = post.element_ids[rank];
  std::map<std::int32_t, std::int32_t> profile_to_local;
  for (BoundaryFace& face : post.faces[rank]) {
    face.element =
        static_cast<std::int32_t>(std::ranges::lower_bound(element_ids, face.element) - element_ids.begin());
    if (face.profile < 0) continue;
    const auto [entry, is_new] = profile_to_local.emplace(face.profile, profile_to_local.size());
    if (is_new) {
      for (const Stratum& stratum : profiles[face.profile])
        post.strata[rank].push_back({entry->second, stratum});
    }
    face.profile = entry->second;
  }
}

Post pack(const Mesh& whole, int ranks, std::span<const int> material_weights) {
  const Adjacency adjacency = connect(whole);
  const std::vector<std::int32_t> element_to_rank = partition(whole, adjacency, ranks, material_weights);
  Post post;
  for (std::int64_t element = 0; element < std::ssize(whole.elements); ++element) {
    post.element_ids[element_to_rank[element]].push_back(element);
  }
  pack_elements(whole, post);
  std::vector<BoundaryFace> faces = find_surface(whole, adjacency).bounding;
  const std::vector<SideProfile> profiles = assign_profiles(whole, faces);
  for (const BoundaryFace& face : faces) post.faces[element_to_rank[face.element]].push_back(face);
  for (int rank = 0; rank < ranks; ++rank) pack_faces(rank, profiles, post);
  return post;
}

template <class T>
std::vector<T> deliver(const parallel::Communicator& comm, Mail<T>& mail) {
  return std::move(comm.exchange(std::exchange(mail, {}))[0]);
}

}  // namespace

Part distribute(const parallel::Communicator& comm, Mesh whole, std::span<const int> material_weights) {
  Part part;
  Post post;
  comm.on_root([&] {
    const Bounds bounds = bounds_of(whole);
    part.origin = 0.5 * (bounds.min + bounds.max);
    part.bounds = {bounds.min - part.origin, bounds.max - part.origin};
    part.mesh.material_names = whole.material_names;
    for (Point& vertex : whole.vertices) vertex = vertex - part.origin;
    post = pack(whole, comm.size(), material_weights);
  });
  whole = {};
  comm.broadcast(part.origin);
  comm.broadcast(part.bounds);
  comm.broadcast(part.mesh.material_names);
  part.mesh.vertices = deliver(comm, post.vertices);
  part.mesh.elements = deliver(comm, post.elements);
  part.mesh.element_to_material = deliver(comm, post.materials);
  part.vertex_ids = deliver(comm, post.vertex_ids);
  part.element_ids = deliver(comm, post.element_ids);
  part.faces = deliver(comm, post.faces);
  for (const auto& [profile, stratum] : deliver(comm, post.strata)) {
    part.profiles.resize(profile + 1);
    part.profiles[profile].push_back(stratum);
  }
#ifdef __GLIBC__
  malloc_trim(0);  // Or the root would hold the whole mesh's freed pages throughout the run.
#endif
  return part;
}

}  // namespace kaname::mesh
