#include "mesh/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "mesh/part.hpp"

namespace kaname::mesh {

void check_element_count(double count, std::string_view cause) {
  if (count <= max_elements) return;
  throw InputError(
      "{} would have {:.3g} elements, but a mesh may have at most {}. Use larger elements or a smaller "
      "model.",
      cause, count, max_elements);
}

void check_share(double count, int ranks, std::string_view cause) {
  if (count <= static_cast<double>(max_elements) * ranks) return;
  throw InputError(
      "{} would have {:.3g} elements on {} rank{}, but a rank may have at most {}. Use more ranks, larger "
      "elements or a smaller model.",
      cause, count, ranks, ranks > 1 ? "s" : "", max_elements);
}

Bounds bounds_of_points(std::span<const Point> points) {
  Bounds bounds{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (const Point& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.min[axis] = std::min(bounds.min[axis], point[axis]);
      bounds.max[axis] = std::max(bounds.max[axis], point[axis]);
    }
  }
  return bounds;
}

std::vector<int> elements_within(const Part& part, const Bounds& box) {
  std::vector<int> elements;
  for (int e = 0; e < std::ssize(part.mesh.elements); ++e) {
    const Point at = part.origin + centre(part.mesh.corners(e));
    if (std::ranges::min(at - box.min) >= 0 && std::ranges::min(box.max - at) >= 0) elements.push_back(e);
  }
  return elements;
}

double plane_tolerance(const Bounds& bounds) { return 1e-6 * std::ranges::max(bounds.max - bounds.min); }

double Snapper::operator()(double value) {
  double result = value, least = tolerance_;
  auto near = value_to_result_.lower_bound(value);
  if (near != value_to_result_.begin()) --near;
  for (int side = 0; side < 2 && near != value_to_result_.end(); ++side, ++near) {
    if (std::abs(near->first - value) > least) continue;
    least = std::abs(near->first - value);
    result = near->second;
  }
  return value_to_result_.emplace(value, result).first->second;
}

double longest_edge(const std::array<Point, 4>& corners) {
  double square = 0;
  for (const auto& [a, b] : edge_to_corners) {
    square = std::max(square, dot(corners[a] - corners[b], corners[a] - corners[b]));
  }
  return std::sqrt(square);
}

std::string to_text(const Point& point) {
  const auto rounded = [&](int axis) { return std::round(point[axis] * 1e4) / 1e4 + 0.0; };
  return fmt::format("({:.12g}, {:.12g}, {:.12g})", rounded(0), rounded(1), rounded(2));
}

}  // namespace kaname::mesh
