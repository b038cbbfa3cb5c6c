#include "mesh/quality.hpp"

#include <algorithm>

#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::mesh {

double shape(const std::array<Point, 4>& corners) {
  const Point a = corners[1] - corners[0], b = corners[2] - corners[0], c = corners[3] - corners[0];
  const double area =
      (norm(cross(a, b)) + norm(cross(b, c)) + norm(cross(c, a)) + norm(cross(b - a, c - a))) / 2;
  const double volume = std::abs(signed_volume(corners));
  if (volume == 0) return 0;
  const double inradius = 3 * volume / area;
  const double circumradius =
      norm(dot(a, a) * cross(b, c) + dot(b, b) * cross(c, a) + dot(c, c) * cross(a, b)) / (12 * volume);
  return 3 * inradius / circumradius;
}

Quality measure(const Mesh& mesh) {
  Quality quality;
  quality.nodes = std::ssize(mesh.vertices) + Edges(mesh).size();
  quality.materials.resize(mesh.material_names.size());
  std::vector<double> shapes(mesh.elements.size());
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    const std::array<Point, 4> corners = mesh.corners(element);
    const double volume = signed_volume(corners);
    const double size = std::cbrt(6 * volume);
    MaterialShare& share = quality.materials[mesh.element_to_material[element]];
    ++share.elements;
    share.volume += volume;
    share.mean_size += (size - share.mean_size) / static_cast<double>(share.elements);
    share.max_size = std::max(share.max_size, size);
    quality.volume += volume;
    shapes[element] = shape(corners);
    if (shapes[element] < Quality::poor_shape) ++quality.poor_elements;
  }
  const auto worst = std::ranges::min_element(shapes);
  quality.min_shape = *worst;
  quality.worst_position = centre(mesh.corners(worst - shapes.begin()));
  const auto median = shapes.begin() + std::ssize(shapes) / 2;
  std::ranges::nth_element(shapes, median);
  quality.median_shape = *median;
  return quality;
}

}  // namespace kaname::mesh
