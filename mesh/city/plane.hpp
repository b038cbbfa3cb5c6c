#pragma once

#include <algorithm>
#include <cmath>

#include "mesh/city/plan.hpp"

/// Geometry in plan.
namespace kaname::city {

inline Point at_level(const Point2& point, double z) { return {point[0], point[1], z}; }
inline Point2 in_plan(const Point& point) { return {point[0], point[1]}; }
inline double distance(const Point2& a, const Point2& b) { return std::hypot(a[0] - b[0], a[1] - b[1]); }
inline Point2 between(const Point2& a, const Point2& b, double share) {
  return {std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share)};
}

/// Positive if anticlockwise.
inline double signed_area(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    const Point first = at_level(ring[0], 0);
    twice += cross(at_level(ring[i], 0) - first, at_level(ring[i + 1], 0) - first)[2];
  }
  return twice / 2;
}

inline double area(const Polygon& polygon) {
  double sum = 0;
  for (const Ring& ring : polygon) sum += signed_area(ring);
  return sum;
}

inline bool encloses(const Ring& ring, const Point2& point) {
  bool inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point2 &a = ring[i], &b = ring[(i + 1) % ring.size()];
    if ((a[1] <= point[1]) == (b[1] <= point[1])) continue;
    if (between(a, b, (point[1] - a[1]) / (b[1] - a[1]))[0] > point[0]) inside = !inside;
  }
  return inside;
}

inline bool encloses(const Polygon& polygon, const Point2& point) {
  return std::ranges::count_if(polygon, [&](const Ring& ring) { return encloses(ring, point); }) % 2 == 1;
}

inline double distance_to_edge(const Point2& from, const Point2& to, const Point2& point) {
  const Point edge = at_level(to, 0) - at_level(from, 0);
  const double along = dot(at_level(point, 0) - at_level(from, 0), edge);
  return distance(point, along > 0 ? between(from, to, std::min(along / dot(edge, edge), 1.0)) : from);
}

inline double distance_to_edges(const Ring& ring, const Point2& point) {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < ring.size(); ++i)
    least = std::min(least, distance_to_edge(ring[i], ring[(i + 1) % ring.size()], point));
  return least;
}

/// Zero inside.
inline double distance_to(const Ring& ring, const Point2& point) {
  return encloses(ring, point) ? 0 : distance_to_edges(ring, point);
}

inline mesh::Bounds prism_bounds(const Ring& ring, double bottom, double top) {
  mesh::Bounds bounds{at_level(ring[0], bottom), at_level(ring[0], top)};
  for (const Point2& corner : ring) {
    for (const int axis : {0, 1}) {
      bounds.min[axis] = std::min(bounds.min[axis], corner[axis]);
      bounds.max[axis] = std::max(bounds.max[axis], corner[axis]);
    }
  }
  return bounds;
}

inline Ring rectangle(const Point2& min, const Point2& max) {
  return {min, {max[0], min[1]}, max, {min[0], max[1]}};
}

}  // namespace kaname::city
