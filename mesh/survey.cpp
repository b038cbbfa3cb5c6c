#include "mesh/survey.hpp"

#include <algorithm>
#include <limits>

#include "mesh/topology.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

using parallel::Communicator;

/// Of the 10-node elements, in the side with the given sign across each axis; 0 stands for neither.
std::int64_t nodes_in_sides(const Communicator& comm, const Part& part, std::array<int, 3> signs) {
  std::vector<parallel::Key> keys;
  for (const BoundaryFace& face : part.faces) {
    if (face.sign != signs[face.axis]) continue;
    for (const std::int32_t a : vertices_of(part.mesh, face)) {
      for (const std::int32_t b : vertices_of(part.mesh, face)) {
        if (a <= b) keys.push_back({part.vertex_ids[a], part.vertex_ids[b]});
      }
    }
  }
  std::ranges::sort(keys);
  return parallel::number_keys(comm, keys).count;
}

void merge_materials(const Communicator& comm, std::vector<MaterialShare>& shares) {
  std::vector<double> sums, largest;
  for (const MaterialShare& share : shares) {
    const auto count = static_cast<double>(share.elements);
    sums.insert(sums.end(), {count, share.volume, count * share.mean_size});
    largest.push_back(share.max_size);
  }
  comm.sum(std::span(sums));
  comm.max(std::span(largest));
  for (std::size_t m = 0; m < shares.size(); ++m) {
    shares[m] = {.elements = static_cast<std::int64_t>(sums[3 * m]),
                 .volume = sums[3 * m + 1],
                 .mean_size = sums[3 * m + 2] / std::max(1.0, sums[3 * m]),
                 .max_size = largest[m]};
  }
}

}  // namespace

Quality survey(const Communicator& comm, const Part& part) {
  const Mesh& mesh = part.mesh;
  Quality quality{.materials = std::vector<MaterialShare>(mesh.material_names.size()),
                  .min_shape = std::numeric_limits<double>::max()};
  if (!mesh.elements.empty()) quality = measure(mesh);
  std::vector<parallel::Key> vertices(part.vertex_ids.size());
  for (std::size_t v = 0; v < vertices.size(); ++v) vertices[v][0] = part.vertex_ids[v];
  quality.nodes = parallel::number_keys(comm, vertices).count +
                  parallel::number_keys(comm, edge_keys(mesh, part.vertex_ids)).count;
  quality.volume = comm.sum(quality.volume);
  quality.poor_elements = comm.sum(quality.poor_elements);
  merge_materials(comm, quality.materials);

  comm.broadcast(quality.worst_position, comm.rank_of_max(-quality.min_shape));
  quality.worst_position = quality.worst_position + part.origin;
  quality.min_shape = comm.min(quality.min_shape);
  std::vector<double> shapes(mesh.elements.size());
  for (std::size_t e = 0; e < shapes.size(); ++e) shapes[e] = shape(mesh.corners(e));
  quality.median_shape = parallel::quantile(comm, shapes, {}, comm.sum(std::int64_t{std::ssize(shapes)}) / 2);
  return quality;
}

void repeat_survey(const Communicator& comm, const Part& part, Counts tiles, Quality& quality) {
  // Joints are upper and lower sides in turn, which are alike unless the tiles are mirrored.
  const auto joints = [&](int axis, int sign) -> std::int64_t {
    return (tiles[axis] - (sign < 0 ? 1 : 0)) / 2;
  };
  const std::int64_t copies = std::int64_t{tiles[0]} * tiles[1];
  quality.nodes *= copies;
  for (const int x : {-1, 1}) {
    const std::int64_t x_side = nodes_in_sides(comm, part, {x, 0, 0});
    quality.nodes -=
        joints(0, x) * tiles[1] * x_side + joints(1, x) * tiles[0] * nodes_in_sides(comm, part, {0, x, 0});
    for (const int y : {-1, 1}) {
      const std::int64_t corner =
          x_side + nodes_in_sides(comm, part, {0, y, 0}) - nodes_in_sides(comm, part, {x, y, 0});
      quality.nodes += joints(0, x) * joints(1, y) * corner;
    }
  }
  quality.volume *= static_cast<double>(copies);
  quality.poor_elements *= copies;
  for (MaterialShare& share : quality.materials) {
    share.elements *= copies;
    share.volume *= static_cast<double>(copies);
  }
}

}  // namespace kaname::mesh
