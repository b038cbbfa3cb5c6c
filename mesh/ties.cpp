#include "mesh/ties.hpp"

#include <algorithm>
#include <map>

#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"
#include "parallel/numbering.hpp"

namespace kaname::mesh {
namespace {

/// The model, and what each of its four sides would make, drawn through it.
constexpr int bodies = 5;

/// By material and body: the centre's three coordinates over the model's extent, and 1, each times the
/// volume.
std::vector<double> body_moments(const parallel::Communicator& comm, const Part& part) {
  const Mesh& mesh = part.mesh;
  const Point extent = part.bounds.max - part.bounds.min;
  std::vector<double> moments(mesh.material_names.size() * bodies * 4);
  const auto add = [&](int element, int body, double volume, const Point& at) {
    double* sums = &moments[(mesh.element_to_material[element] * bodies + body) * 4];
    for (int c = 0; c < 3; ++c) sums[c] += volume * at[c] / extent[c];
    sums[3] += volume;
  };
  for (int e = 0; e < std::ssize(mesh.elements); ++e)
    add(e, 0, signed_volume(mesh.corners(e)), centre(mesh.corners(e)));
  for (const BoundaryFace& face : part.faces) {
    if (face.axis == 2) continue;
    const std::array<Point, 3> p = points_of(mesh, face);
    Point at = centre(p);
    at[face.axis] = 0;
    add(face.element, 1 + 2 * face.axis + (face.sign > 0 ? 1 : 0),
        norm(cross(p[1] - p[0], p[2] - p[0])) / 2 * extent[face.axis], at);
  }
  comm.sum(moments);
  return moments;
}

/// By how much a material's volume or centre differs at most between one body and some others.
double departure(const std::vector<double>& moments, int from, std::initializer_list<int> others) {
  double most = 0;
  for (std::size_t first = 0; first < moments.size(); first += bodies * 4) {
    const double* sums = &moments[first];
    for (const int other : others) {
      for (int i = 0; sums[3] > 0 && i < 4; ++i)
        most = std::max(most, std::abs(sums[4 * other + i] - sums[4 * from + i]) / sums[3]);
    }
  }
  return most;
}

struct SideFace {
  std::array<std::int64_t, 3> ids;
  std::array<Point, 3> points;
  std::int32_t axis, sign;
};

struct TiedVertex {
  std::int64_t id;
  Images images;
};

/// Gives the vertices of the upper sides their images, or tells of a face with no match.
std::optional<Point> match_faces(const std::vector<SideFace>& faces, double tolerance,
                                 std::map<std::int64_t, Images>& id_to_images) {
  using Place = std::array<double, 2>;
  Snapper snap(tolerance);
  const auto place_of = [&](const SideFace& face, int k) {
    return Place{snap(face.points[k][1 - face.axis]), snap(face.points[k][2])};
  };
  std::map<std::pair<int, std::array<Place, 3>>, std::vector<const SideFace*>> places_to_faces;
  for (const SideFace& face : faces) {
    std::array places{place_of(face, 0), place_of(face, 1), place_of(face, 2)};
    std::ranges::sort(places);
    places_to_faces[{face.axis, places}].push_back(&face);
  }
  for (const auto& [places, pair] : places_to_faces) {
    if (pair.size() != 2) return centre(pair[0]->points);
    const auto [lower, upper] = std::ranges::minmax(pair, {}, &SideFace::sign);
    for (int i = 0; i < 9; ++i) {
      if (place_of(*upper, i / 3) != place_of(*lower, i % 3)) continue;
      id_to_images.try_emplace(upper->ids[i / 3], no_images).first->second[upper->axis] = lower->ids[i % 3];
    }
  }
  for (auto& [id, images] : id_to_images) {
    if (images[0] >= 0 && images[1] >= 0) images[2] = id_to_images.at(images[0])[1];
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> repeating_axis(const parallel::Communicator& comm, const Part& part) {
  constexpr double rounding = 1e-5, faceting = 0.02;
  const std::vector<double> moments = body_moments(comm, part);
  const std::array along{departure(moments, 0, {1, 2}), departure(moments, 0, {3, 4})};
  const Point extent = part.bounds.max - part.bounds.min;
  for (const int axis : {0, 1}) {
    if (along[1 - axis] > rounding && along[axis] < faceting * along[1 - axis]) return axis;
    double depth = 0;
    for (std::size_t i = 4 * (1 + 2 * axis) + 3; i < moments.size(); i += bodies * 4)
      depth += moments[i] / (extent[0] * extent[1]);
    if (is_slice(part.bounds, axis, depth) && departure(moments, 1, {2, 3, 4}) > rounding) return axis;
  }
  return std::nullopt;
}

bool is_slice(const Bounds& bounds, int axis, double depth) {
  const Point extent = bounds.max - bounds.min;
  return extent[axis] <= std::min(extent[1 - axis] / 2, depth);
}

std::optional<Point> tie_sides(const parallel::Communicator& comm, Part& part, std::array<bool, 2> is_tied) {
  if (!is_tied[0] && !is_tied[1]) return std::nullopt;
  parallel::PerRank<SideFace> faces;
  for (const BoundaryFace& face : part.faces) {
    if (face.axis == 2 || !is_tied[face.axis]) continue;
    const auto [a, b, c] = vertices_of(part.mesh, face);
    const std::vector<std::int64_t>& ids = part.vertex_ids;
    faces[0].push_back({{ids[a], ids[b], ids[c]}, points_of(part.mesh, face), face.axis, face.sign});
  }
  std::map<std::int64_t, Images> id_to_images;
  std::optional<Point> unmatched =
      match_faces(parallel::concatenate(comm.exchange(faces)), plane_tolerance(part.bounds), id_to_images);
  comm.broadcast(unmatched);
  if (unmatched) return part.origin + *unmatched;

  // A rank may hold a vertex of a side and none of its faces.
  std::vector<TiedVertex> tied;
  tied.reserve(id_to_images.size());
  for (const auto& [id, images] : id_to_images) tied.push_back({id, images});
  comm.broadcast(tied);
  part.vertex_images.assign(part.vertex_ids.size(), no_images);
  for (std::size_t v = 0; v < part.vertex_ids.size(); ++v) {
    const auto found = std::ranges::lower_bound(tied, part.vertex_ids[v], {}, &TiedVertex::id);
    if (found != tied.end() && found->id == part.vertex_ids[v]) part.vertex_images[v] = found->images;
  }
  return std::nullopt;
}

Piece with_mirror_image(const parallel::Communicator& comm, const Part& part, int axis) {
  Piece piece{part.mesh, part.vertex_ids, part.element_ids};
  Mesh& mesh = piece.mesh;
  const double mirror = part.bounds.max[axis];
  std::vector<std::int32_t> vertex_to_image(mesh.vertices.size());
  std::vector<parallel::Key> copied;
  for (std::int32_t v = 0; v < std::ssize(vertex_to_image); ++v) {
    Point image = mesh.vertices[v];
    const bool is_in_mirror = mirror - image[axis] <= plane_tolerance(part.bounds);
    vertex_to_image[v] = is_in_mirror ? v : static_cast<std::int32_t>(mesh.vertices.size());
    if (is_in_mirror) continue;
    image[axis] = 2 * mirror - image[axis];
    mesh.vertices.push_back(image);
    copied.push_back({part.vertex_ids[v], 0});
  }
  for (Point& vertex : mesh.vertices) vertex = vertex + part.origin;
  const std::int64_t vertices = parallel::end_of_ids(comm, part.vertex_ids);
  for (const std::int64_t number : parallel::number_keys(comm, copied).numbers)
    piece.vertex_ids.push_back(vertices + number);
  const std::int64_t elements = parallel::end_of_ids(comm, part.element_ids);
  for (std::size_t e = 0; e < part.element_ids.size(); ++e) {
    const auto [a, b, c, d] = part.mesh.elements[e];
    mesh.elements.push_back({vertex_to_image[b], vertex_to_image[a], vertex_to_image[c], vertex_to_image[d]});
    mesh.element_to_material.push_back(part.mesh.element_to_material[e]);
    piece.element_ids.push_back(elements + part.element_ids[e]);
  }
  return piece;
}

}  // namespace kaname::mesh
