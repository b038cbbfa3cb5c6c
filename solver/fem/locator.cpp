#include "solver/fem/locator.hpp"

#include <algorithm>

#include "mesh/geometry.hpp"
#include "solver/fem/body.hpp"

namespace kaname::fem {
namespace {

constexpr double barycentric_slack = 2e-6;

/// With room for the slack.
mesh::Bounds element_bounds(const std::array<Point, 4>& corners) {
  mesh::Bounds bounds;
  for (int c = 0; c < 3; ++c) {
    const auto [low, high] = std::minmax({corners[0][c], corners[1][c], corners[2][c], corners[3][c]});
    bounds.min[c] = low - 3 * barycentric_slack * (high - low);
    bounds.max[c] = high + 3 * barycentric_slack * (high - low);
  }
  return bounds;
}

bool bounds_touch(const mesh::Bounds& a, const mesh::Bounds& b) {
  return std::ranges::min(a.max - b.min) >= 0 && std::ranges::min(b.max - a.min) >= 0;
}

}  // namespace

template <class Visit>
void Locator::for_cells(const mesh::Bounds& box, const Visit& visit) const {
  const auto cell_of = [&](const Point& at, int c) {
    return static_cast<std::size_t>(std::clamp((at[c] - whole_.min[c]) / cell_, 0.0, counts_[c] - 1.0));
  };
  for (std::size_t j = cell_of(box.min, 1); j <= cell_of(box.max, 1); ++j) {
    for (std::size_t i = cell_of(box.min, 0); i <= cell_of(box.max, 0); ++i) visit(j * counts_[0] + i);
  }
}

// With cells of the elements' root mean square size, an element lies in about four, however they are graded.
Locator::Locator(const mesh::Mesh& mesh) : mesh_(mesh), cell_to_elements_(1) {
  const auto elements = static_cast<int>(mesh.elements.size());
  if (elements == 0) return;
  double squares = 0;
  for (int e = 0; e < elements; ++e) {
    const auto [min, max] = element_bounds(mesh.corners(e));
    squares += (max[0] - min[0]) * (max[1] - min[1]);
  }
  whole_ = mesh::bounds_of(mesh);
  const Point size = whole_.max - whole_.min;
  cell_ = std::sqrt(std::max(squares, size[0] * size[1]) / elements);
  for (int c = 0; c < 2; ++c) counts_[c] = 1 + static_cast<int>(size[c] / cell_);
  cell_to_elements_.resize(std::size_t{1} * counts_[0] * counts_[1]);
  for (int e = 0; e < elements; ++e) {
    for_cells(element_bounds(mesh.corners(e)),
              [&](std::size_t cell) { cell_to_elements_[cell].push_back(e); });
  }
}

std::vector<int> Locator::near(const mesh::Bounds& box) const {
  std::vector<int> found;
  const Point margin{cell_, cell_, cell_};
  if (!bounds_touch(box, {whole_.min - margin, whole_.max + margin})) return found;
  for_cells(box, [&](std::size_t cell) {
    for (const int e : cell_to_elements_[cell]) {
      if (bounds_touch(box, element_bounds(mesh_.corners(e)))) found.push_back(e);
    }
  });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Located locate(const parallel::Communicator& comm, const mesh::Mesh& mesh, std::span<const Point> points) {
  if (points.empty()) return {};
  const Locator locator(mesh);
  Located located;
  std::vector<double> counts(points.size());
  for (int p = 0; p < std::ssize(points); ++p) {
    for (const int element : locator.near({points[p], points[p]})) {
      const std::array<Point, 4> corners = mesh.corners(element);
      const Shape shape(corners);
      Hit hit{.point = p, .element = element};
      for (int k = 0; k < 4; ++k) hit.barycentric[k] = 1 + dot(shape.gradients[k], points[p] - corners[k]);
      if (std::ranges::min(hit.barycentric) < -barycentric_slack) continue;
      located.hits.push_back(hit);
      ++counts[p];
    }
  }
  comm.sum(counts);
  for (Hit& hit : located.hits) hit.share = 1 / counts[hit.point];
  for (const double count : counts) located.point_is_inside.push_back(count > 0);
  return located;
}

}  // namespace kaname::fem
