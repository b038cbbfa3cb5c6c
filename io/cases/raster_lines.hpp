#pragma once

#include <algorithm>
#include <cmath>

#include "solver/fem/body.hpp"
#include "solver/fem/verticals.hpp"

/// A raster of vertical lines through a model, in the part's coordinates.
namespace kaname::cases {

inline constexpr int raster = 128;  ///< Lines along x, and along y.

/// Lines are near the middles of the raster's cells, but off the planes and diagonals of a regular grid.
inline constexpr std::array<double, 2> line_offset{0.4993, 0.5011};

inline double raster_coordinate(const mesh::Bounds& bounds, int axis, double position) {
  return raster * (position - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis]) - line_offset[axis];
}

/// Calls `visit(line, material, bottom, top)` wherever a line runs through one of this rank's elements.
void for_each_crossing(const mesh::Part& part, const auto& visit) {
  for (std::size_t element = 0; element < part.mesh.elements.size(); ++element) {
    std::array<Point, 4> corners = part.mesh.corners(element);
    std::array<int, 2> first{raster, raster}, last{-1, -1};
    for (Point& corner : corners) {
      for (int axis = 0; axis < 2; ++axis) {
        corner[axis] = raster_coordinate(part.bounds, axis, corner[axis]);
        first[axis] = std::min(first[axis], static_cast<int>(std::ceil(corner[axis])));
        last[axis] = std::max(last[axis], static_cast<int>(std::floor(corner[axis])));
      }
    }
    const std::array<Point, 4> gradients = fem::Shape(corners).gradients;
    for (int j = first[1]; j <= last[1]; ++j) {
      for (int i = first[0]; i <= last[0]; ++i) {
        const auto [low, high] = fem::crossing_of(corners, gradients, i, j);
        const double bottom = std::max(low, part.bounds.min[2]), top = std::min(high, part.bounds.max[2]);
        if (bottom < top) visit(j * raster + i, part.mesh.element_to_material[element], bottom, top);
      }
    }
  }
}

/// One at the rim is its own neighbour.
inline std::array<int, 4> lines_beside(int line) {
  const int i = line % raster, j = line / raster;
  return {line - (i > 0 ? 1 : 0), line + (i < raster - 1 ? 1 : 0), line - (j > 0 ? raster : 0),
          line + (j < raster - 1 ? raster : 0)};
}

/// Interpolates `of_line(line)` between the four lines round a point.
double between_lines(const mesh::Bounds& bounds, const Point& at, const auto& of_line) {
  const double x = std::clamp(raster_coordinate(bounds, 0, at[0]), 0.0, raster - 1.0);
  const double y = std::clamp(raster_coordinate(bounds, 1, at[1]), 0.0, raster - 1.0);
  const int i = std::min(static_cast<int>(x), raster - 2), j = std::min(static_cast<int>(y), raster - 2);
  const auto along_x = [&](int line) { return std::lerp(of_line(line), of_line(line + 1), x - i); };
  return std::lerp(along_x(j * raster + i), along_x((j + 1) * raster + i), y - j);
}

}  // namespace kaname::cases
