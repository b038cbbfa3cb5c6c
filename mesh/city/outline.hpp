#pragma once

#include "mesh/city/plan.hpp"

/// The plan of an underground complex. Rings are anticlockwise.
namespace kaname::city {

/// The first corner of an edge that crosses or touches another, if there is one.
std::optional<std::size_t> find_crossing(const Ring& ring);

/// The inner face of a wall along the ring. Nothing if the walls meet, and so part or fill what is inside.
std::optional<Ring> inset(const Ring& ring, double wall);

/// Of unit length.
Point along_longest_edge(const Ring& ring);

/// The points inside the ring of a square grid along its longest edge, evenly about its middle, that are at
/// least `margin` from its edges. It stops once it has more than `most`.
std::vector<Point2> grid_within(const Ring& ring, double spacing, double margin, std::size_t most);

/// A point inside that is about as far from the edges, and from the sides of a model of that size, as any.
Point2 deepest_point(const Ring& ring, const Point2& size);

}  // namespace kaname::city
