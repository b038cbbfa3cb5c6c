#include "mesh/topology.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "mesh/geometry.hpp"

namespace kaname::mesh {
namespace {

/// Items filed under vertices by a counting sort.
template <class Item>
class Buckets {
 public:
  /// `list(put)` calls `put(vertex, item)` for every item, and is run twice.
  template <class List>
  Buckets(std::size_t vertices, List list) : first_(vertices + 1) {
    list([&](std::int32_t vertex, const Item&) { ++first_[vertex]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    items_.resize(first_.back());
    list([&](std::int32_t vertex, const Item& item) { items_[--first_[vertex]] = item; });
  }
  std::span<Item> operator[](std::size_t vertex) {
    return {items_.data() + first_[vertex], items_.data() + first_[vertex + 1]};
  }

 private:
  std::vector<std::int32_t> first_;
  std::vector<Item> items_;
};

/// A face of one element, filed under its lowest vertex.
struct HalfFace {
  std::int32_t middle;
  std::int32_t highest;
  std::uint32_t element : 29;
  std::uint32_t face : 2;
  std::uint32_t ascends : 1;  ///< Whether its vertices ascend anticlockwise; its twin's must not.

  std::int64_t key() const { return std::int64_t{middle} << 32 | highest; }
};
static_assert(max_elements < 1 << 29);

Buckets<HalfFace> file_faces(const Mesh& mesh) {
  const auto list = [&](auto put) {
    for (std::uint32_t element = 0; element < mesh.elements.size(); ++element) {
      const Tetrahedron& vertices = mesh.elements[element];
      for (std::uint32_t face = 0; face < 4; ++face) {
        const auto [i, j, k] = face_to_corners[face];
        const std::int32_t a = vertices[i], b = vertices[j], c = vertices[k];
        const std::int32_t lowest = std::min({a, b, c}), highest = std::max({a, b, c});
        const bool ascends = (a < b) + (b < c) + (c < a) == 2;
        put(lowest, HalfFace{a ^ b ^ c ^ lowest ^ highest, highest, element, face, ascends});
      }
    }
  };
  return {mesh.vertices.size(), list};
}

void join(std::span<const HalfFace> twins, Adjacency& adjacency) {
  if (twins.size() == 2 && twins[0].ascends != twins[1].ascends) {
    adjacency.element_to_neighbours[twins[0].element][twins[0].face] = twins[1].element;
    adjacency.element_to_neighbours[twins[1].element][twins[1].face] = twins[0].element;
  } else if (twins.size() > 1 && adjacency.clash.empty()) {
    for (const HalfFace& twin : twins) adjacency.clash.push_back(twin.element);
    std::ranges::sort(adjacency.clash);
  }
}

/// Sets the face's axis and sign if it lies in the base or a side.
bool find_plane(const std::array<Point, 3>& points, const Bounds& bounds, BoundaryFace& face) {
  const double tolerance = plane_tolerance(bounds);
  for (const auto& plane : {std::pair{2, -1}, {0, -1}, {0, 1}, {1, -1}, {1, 1}}) {
    std::tie(face.axis, face.sign) = plane;
    const double level = (face.sign < 0 ? bounds.min : bounds.max)[face.axis];
    const auto in_plane = [&](const Point& point) { return std::abs(point[face.axis] - level) <= tolerance; };
    if (std::ranges::all_of(points, in_plane)) return true;
  }
  return false;
}

}  // namespace

Adjacency connect(const Mesh& mesh) {
  constexpr std::int32_t outside = Adjacency::outside;
  Adjacency adjacency;
  adjacency.element_to_neighbours.assign(mesh.elements.size(), {outside, outside, outside, outside});
  Buckets<HalfFace> vertex_to_faces = file_faces(mesh);
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const std::span<HalfFace> faces = vertex_to_faces[vertex];
    std::sort(faces.begin(), faces.end(),
              [](const HalfFace& a, const HalfFace& b) { return a.key() < b.key(); });
    for (std::size_t first = 0, end = 0; first < faces.size(); first = end) {
      while (end < faces.size() && faces[end].key() == faces[first].key()) ++end;
      join(faces.subspan(first, end - first), adjacency);
    }
  }
  return adjacency;
}

Surface find_surface(const Mesh& mesh, const Adjacency& adjacency) {
  return find_surface(mesh, adjacency, bounds_of(mesh));
}

Surface find_surface(const Mesh& mesh, const Adjacency& adjacency, const Bounds& bounds) {
  Surface surface;
  for (std::int32_t element = 0; element < mesh.elements.size(); ++element) {
    for (int f = 0; f < 4; ++f) {
      if (adjacency.element_to_neighbours[element][f] != Adjacency::outside) continue;
      BoundaryFace face{element, face_to_corners[f]};
      const bool bounding = find_plane(points_of(mesh, face), bounds, face);
      (bounding ? surface.bounding : surface.free).push_back(face);
    }
  }
  return surface;
}

std::array<std::int32_t, 3> vertices_of(const Mesh& mesh, const BoundaryFace& face) {
  const Tetrahedron& vertices = mesh.elements[face.element];
  return {vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]};
}

std::array<Point, 3> points_of(const Mesh& mesh, const BoundaryFace& face) {
  const auto [a, b, c] = vertices_of(mesh, face);
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

Edges::Edges(const Mesh& mesh) : vertex_to_first_{0} {
  Buckets<std::int32_t> vertex_to_higher(mesh.vertices.size(), [&](auto put) {
    for (const Tetrahedron& t : mesh.elements) {
      for (const auto& [a, b] : edge_to_corners) put(std::min(t[a], t[b]), std::max(t[a], t[b]));
    }
  });
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const std::span<std::int32_t> ends = vertex_to_higher[vertex];
    std::sort(ends.begin(), ends.end());
    higher_.insert(higher_.end(), ends.begin(), std::unique(ends.begin(), ends.end()));
    vertex_to_first_.push_back(size());
  }
}

std::int32_t Edges::between(std::int32_t a, std::int32_t b) const {
  if (a > b) std::swap(a, b);
  const auto all = higher_.begin();
  return static_cast<std::int32_t>(
      std::lower_bound(all + vertex_to_first_[a], all + vertex_to_first_[a + 1], b) - all);
}

std::vector<std::array<std::int64_t, 2>> edge_keys(const Mesh& mesh,
                                                   std::span<const std::int64_t> vertex_ids) {
  const Edges edges(mesh);
  std::vector<std::array<std::int64_t, 2>> keys(edges.size());
  for (const Tetrahedron& t : mesh.elements) {
    for (const auto& [a, b] : edge_to_corners)
      keys[edges.between(t[a], t[b])] = {vertex_ids[std::min(t[a], t[b])], vertex_ids[std::max(t[a], t[b])]};
  }
  return keys;
}

}  // namespace kaname::mesh
