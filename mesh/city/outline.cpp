#include "mesh/city/outline.hpp"

#include "mesh/city/plane.hpp"
#include "mesh/geometry.hpp"

namespace kaname::city {
namespace {

Point edge_of(const Ring& ring, std::size_t i) {
  return at_level(ring[(i + 1) % ring.size()], 0) - at_level(ring[i], 0);
}

struct Line {
  Point through;
  Point along;
};

/// Where each line meets the one before it; nothing if two are parallel.
std::optional<Ring> corners_of(const std::vector<Line>& lines) {
  Ring corners;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Line &before = lines[(i + lines.size() - 1) % lines.size()], &line = lines[i];
    const double turn = cross(line.along, before.along)[2];
    if (std::abs(turn) < 1e-9) return std::nullopt;
    corners.push_back(
        in_plan(line.through + cross(before.through - line.through, before.along)[2] / turn * line.along));
  }
  return corners;
}

}  // namespace

std::optional<std::size_t> find_crossing(const Ring& ring) {
  constexpr double touching = 1e-6;
  const std::size_t count = ring.size();
  const auto parts = [&](std::size_t edge, std::size_t other) {
    const auto side = [&](std::size_t k) {
      return cross(edge_of(ring, edge), at_level(ring[k % count], 0) - at_level(ring[edge], 0))[2];
    };
    return side(other) * side(other + 1) < 0;
  };
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      if (j == i || j == (i + 1) % count) continue;
      if (distance_to_edge(ring[i], ring[(i + 1) % count], ring[j]) < touching ||
          (parts(i, j) && parts(j, i)))
        return i;
    }
  }
  return std::nullopt;
}

std::optional<Ring> inset(const Ring& ring, double wall) {
  std::vector<Line> lines;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point edge = edge_of(ring, i), before = edge_of(ring, (i + ring.size() - 1) % ring.size());
    const Point along = 1 / norm(edge) * edge;
    if (std::abs(cross(along, before)[2]) > 1e-6 * norm(before))
      lines.push_back({at_level(ring[i], 0) + wall * cross({0, 0, 1}, along), along});
  }
  // Short edges at a blunt or rounded corner have no inner face.
  while (lines.size() >= 3) {
    std::optional<Ring> inner = corners_of(lines);
    if (!inner) break;
    std::vector<double> lengths(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) lengths[i] = dot(edge_of(*inner, i), lines[i].along);
    if (const auto least = std::ranges::min_element(lengths); *least < 0.05 * wall) {
      lines.erase(lines.begin() + (least - lengths.begin()));
      continue;
    }
    const auto is_inside = [&](const Point2& corner) {
      return encloses(ring, corner) && distance_to_edges(ring, corner) > 0.9 * wall;
    };
    if (find_crossing(*inner) || !std::ranges::all_of(*inner, is_inside)) break;
    return inner;
  }
  return std::nullopt;
}

Point along_longest_edge(const Ring& ring) {
  Point longest{};
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (norm(edge_of(ring, i)) > (1 + 1e-9) * norm(longest)) longest = edge_of(ring, i);
  }
  return 1 / norm(longest) * longest;
}

std::vector<Point2> grid_within(const Ring& ring, double spacing, double margin, std::size_t most) {
  const Point along = along_longest_edge(ring), left = cross({0, 0, 1}, along);
  std::vector<Point> turned;
  for (const Point2& corner : ring)
    turned.push_back({dot(at_level(corner, 0), along), dot(at_level(corner, 0), left), 0});
  const auto [min, max] = mesh::bounds_of_points(turned);
  const auto count = [&, extent = max - min](int axis) {
    return static_cast<int>(std::max(1.0, std::round(extent[axis] / spacing) - 1));
  };
  const Point first = 0.5 * (min + max) - spacing / 2 * Point{count(0) - 1.0, count(1) - 1.0, 0};
  std::vector<Point2> points;
  for (int row = 0; row < count(1); ++row) {
    for (int i = 0; i < count(0) && points.size() <= most; ++i) {
      const Point2 at = in_plan((first[0] + i * spacing) * along + (first[1] + row * spacing) * left);
      if (encloses(ring, at) && distance_to_edges(ring, at) >= margin) points.push_back(at);
    }
  }
  return points;
}

Point2 deepest_point(const Ring& ring, const Point2& size) {
  constexpr int lines = 48;
  const Ring sides = rectangle({0, 0}, size);
  auto [min, max] = prism_bounds(ring, 0, 0);
  for (const int axis : {0, 1}) {
    min[axis] = std::max(min[axis], 0.0);
    max[axis] = std::min(max[axis], size[axis]);
  }
  std::pair<double, Point2> best{0, ring[0]};
  for (int k = 0; k < lines * lines; ++k) {
    const auto [row, column] = std::div(k, lines);
    const Point2 at{std::lerp(min[0], max[0], 1.0 * column / lines),
                    std::lerp(min[1], max[1], 1.0 * row / lines)};
    if (const double depth = std::min(distance_to_edges(ring, at), distance_to_edges(sides, at));
        depth > best.first && encloses(ring, at))
      best = {depth, at};
  }
  return best.second;
}

}  // namespace kaname::city
