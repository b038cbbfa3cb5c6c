#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/part.hpp"

/// What lies on vertical lines through a model.
namespace kaname::fem {

/// The least and the greatest z of the line through (x, y) in a tetrahedron, whose barycentric coordinates
/// have these gradients. The first is the greater if the line misses it.
std::array<double, 2> crossing_of(const std::array<Point, 4>& corners, const std::array<Point, 4>& gradients,
                                  double x, double y);

/// A stretch of one material, in the user's coordinates.
struct Stretch {
  int material = 0;
  double top = 0;
  double bottom = 0;
};

/// For each line, what it runs through from the top down; on the root alone. All ranks give the same lines,
/// in the user's coordinates. Collective.
std::vector<std::vector<Stretch>> stretches_on(const parallel::Communicator& comm, const mesh::Part& part,
                                               std::span<const mesh::Point2> lines);

/// The integral of a value of each element, from each point straight down. All ranks give the same points, in
/// the user's coordinates. Collective.
std::vector<double> integrals_below(const parallel::Communicator& comm, const mesh::Part& part,
                                    std::span<const Point> points, std::span<const double> element_to_value);

/// Calls `visit(footing, point)` for each of the points that lies within a footprint, seen from above.
void for_each_over(std::span<const mesh::Footing> footings, std::span<const Point> points,
                   const std::function<void(int, int)>& visit);

}  // namespace kaname::fem
