#include "solver/fem/verticals.hpp"

#include <numeric>

#include "mesh/city/plane.hpp"
#include "parallel/numbering.hpp"
#include "solver/fem/body.hpp"
#include "solver/fem/locator.hpp"

namespace kaname::fem {
namespace {

double slack_of(const mesh::Part& part) { return 1e-7 * norm(part.bounds.max - part.bounds.min); }

/// Calls `visit(element, top, bottom)` for this rank's elements on a line; all in the user's coordinates.
void for_each_on(const mesh::Part& part, const Locator& locator, const mesh::Point2& line,
                 const auto& visit) {
  // Inwards, and off the faces and diagonals of a regular grid.
  const double slack = slack_of(part);
  double x = line[0] - part.origin[0], y = line[1] - part.origin[1];
  x += x > slack ? -slack : slack;
  y += (y > slack ? -slack : slack) * 0.618;
  for (const int e : locator.near({{x, y, part.bounds.min[2]}, {x, y, part.bounds.max[2]}})) {
    const std::array<Point, 4> corners = part.mesh.corners(e);
    const auto [bottom, top] = crossing_of(corners, Shape(corners).gradients, x, y);
    if (bottom < top) visit(e, part.origin[2] + top, part.origin[2] + bottom);
  }
}

}  // namespace

std::array<double, 2> crossing_of(const std::array<Point, 4>& corners, const std::array<Point, 4>& gradients,
                                  double x, double y) {
  double bottom = -HUGE_VAL, top = HUGE_VAL;
  for (int k = 0; k < 4; ++k) {
    // The barycentric coordinate is at_zero + slope z, and must not be negative.
    const double at_zero = 1 + dot(gradients[k], Point{x, y, 0} - corners[k]);
    const double slope = gradients[k][2];
    if (slope > 0) bottom = std::max(bottom, -at_zero / slope);
    if (slope < 0) top = std::min(top, -at_zero / slope);
    if (slope == 0 && at_zero < 0) top = -HUGE_VAL;
  }
  return {bottom, top};
}

std::vector<std::vector<Stretch>> stretches_on(const parallel::Communicator& comm, const mesh::Part& part,
                                               std::span<const mesh::Point2> lines) {
  if (lines.empty()) return {};
  struct Found {
    int line;
    Stretch stretch;
  };
  const double slack = slack_of(part);
  const Locator locator(part.mesh);
  parallel::PerRank<Found> mail;
  for (int line = 0; line < lines.size(); ++line) {
    for_each_on(part, locator, lines[line], [&](int e, double top, double bottom) {
      mail[0].push_back({line, {part.mesh.element_to_material[e], top, bottom}});
    });
  }
  std::vector<Found> all = parallel::concatenate(comm.exchange(mail));
  std::ranges::sort(all, std::greater(),
                    [](const Found& one) { return one.stretch.top + one.stretch.bottom; });
  std::vector<std::vector<Stretch>> stretches(comm.is_root() ? lines.size() : 0);
  for (const auto& [line, stretch] : all) {
    std::vector<Stretch>& list = stretches[line];
    if (!list.empty() && list.back().material == stretch.material &&
        list.back().bottom - stretch.top < slack) {
      list.back().bottom = stretch.bottom;
    } else {
      list.push_back(stretch);
    }
  }
  return stretches;
}

std::vector<double> integrals_below(const parallel::Communicator& comm, const mesh::Part& part,
                                    std::span<const Point> points, std::span<const double> element_to_value) {
  const Locator locator(part.mesh);
  std::vector<double> sums(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    for_each_on(part, locator, city::in_plan(points[k]), [&](int e, double top, double bottom) {
      sums[k] += element_to_value[e] * std::max(std::min(top, points[k][2]) - bottom, 0.0);
    });
  }
  comm.sum(sums);
  return sums;
}

void for_each_over(std::span<const mesh::Footing> footings, std::span<const Point> points,
                   const std::function<void(int, int)>& visit) {
  constexpr double on_outline = 1e-6;
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto x_of = [&](int point) { return points[point][0]; };
  std::ranges::stable_sort(order, {}, x_of);
  for (int f = 0; f < footings.size(); ++f) {
    const mesh::Polygon& footprint = footings[f].footprint;
    const auto [min, max] = city::prism_bounds(footprint[0], 0, 0);
    for (auto point = std::ranges::lower_bound(order, min[0] - on_outline, {}, x_of);
         point != order.end() && x_of(*point) <= max[0] + on_outline; ++point) {
      const mesh::Point2 at = city::in_plan(points[*point]);
      if (at[1] < min[1] - on_outline || at[1] > max[1] + on_outline) continue;
      if (city::encloses(footprint, at) || city::distance_to_edges(footprint[0], at) <= on_outline)
        visit(f, *point);
    }
  }
}

}  // namespace kaname::fem
