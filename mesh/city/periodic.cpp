#include "mesh/city/periodic.hpp"

#include <algorithm>
#include <map>

#include "mesh/geometry.hpp"
#include "mesh/ties.hpp"

namespace kaname::city {

bool may_repeat(const Plan& plan, const Ground& ground, int axis) {
  constexpr int lines = 32;
  for (int i = 0; i < (lines + 1) * lines * ground.layers(); ++i) {
    Point2 start{};
    start[1 - axis] = plan.size[1 - axis] * (i % (lines + 1)) / lines;
    Point2 further = start;
    const auto [horizon, line] = std::div(i / (lines + 1), lines);
    further[axis] = plan.size[axis] * (line + 1) / lines;
    if (std::abs(ground.level(horizon, further) - ground.level(horizon, start)) > 1e-9 * plan.size[axis])
      return false;
  }
  const auto runs_along = [&](const mesh::Tunnel& tunnel) {
    return std::ranges::all_of(tunnel.axis, [&](const Point& point) {
      return point[1 - axis] == tunnel.axis[0][1 - axis] && point[2] == tunnel.axis[0][2];
    });
  };
  const auto passes_through = [&](const mesh::Station& station) {
    const auto [first, last] = std::minmax(station.from[axis], station.to[axis]);
    return station.from[1 - axis] == station.to[1 - axis] && first <= 0 && last >= plan.size[axis];
  };
  return mesh::is_slice({{}, {plan.size[0], plan.size[1]}}, axis,
                        ground.horizons[0].highest - ground.base()) ||
         (!plan.buildings && plan.piles.empty() && std::ranges::all_of(plan.tunnels, runs_along) &&
          std::ranges::all_of(plan.stations, passes_through));
}

bool pair_sides(Complex& complex, int axis, double length) {
  const double tolerance = 1e-9 * length;
  mesh::Snapper snap(tolerance);
  std::map<std::vector<Point2>, std::array<int, 2>> corners_to_faces;
  for (int face = 0; face < complex.faces.size(); ++face) {
    const double level = complex.points[complex.faces[face][0][0]][axis];
    const int side = level < length / 2 ? 0 : 1;
    std::vector<Point2> corners;
    bool is_in_side = true;
    for (const Complex::Loop& loop : complex.faces[face]) {
      for (const int corner : loop) {
        const Point& point = complex.points[corner];
        is_in_side = is_in_side && std::abs(point[axis] - side * length) <= tolerance;
        if (is_in_side) corners.push_back({snap(point[1 - axis]), snap(point[2])});
      }
    }
    std::ranges::sort(corners);
    if (is_in_side) corners_to_faces.try_emplace(corners, std::array{-1, -1}).first->second[side] = face;
  }
  const auto is_paired = [](const auto& entry) { return std::ranges::min(entry.second) >= 0; };
  if (!std::ranges::all_of(corners_to_faces, is_paired)) return false;
  Point shift{};
  shift[axis] = length;
  for (const auto& [corners, faces] : corners_to_faces) complex.twins.push_back({faces[0], faces[1], shift});
  return true;
}

}  // namespace kaname::city
