#include "io/cases/locate.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/error.hpp"

namespace kaname::cases {
namespace {

constexpr double slack = 1e-7;  // Of an element's size.
constexpr double unbounded = std::numeric_limits<double>::infinity();

struct Interval {
  double low = unbounded;
  double high = -unbounded;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  Interval widened(double by) const { return {low - by, high + by}; }
  bool holds(double value) const { return low <= value && value <= high; }
};

Interval extent(const std::array<Point, 4>& corners, int axis) {
  Interval interval;
  for (const Point& corner : corners) interval.include(corner[axis]);
  return interval;
}

/// The z of an element on the vertical line through a point; empty if the line misses it.
Interval pierce(const std::array<Point, 4>& corners, const Point& at) {
  Interval heights;
  for (int face = 0; face < 4; ++face) {
    const Point& a = corners[face];
    const Point b = corners[(face + 1) % 4] - a;
    const Point c = corners[(face + 2) % 4] - a;
    const Point normal = cross(b, c);
    if (std::abs(normal[2]) < slack * norm(normal)) continue;
    const double s = cross(at - a, c)[2] / normal[2];
    const double t = cross(b, at - a)[2] / normal[2];
    if (std::min({s, t, 1 - s - t}) >= -slack) heights.include(a[2] + s * b[2] + t * c[2]);
  }
  return heights;
}

/// For each point, whether it is in the mesh (1 or 0), and the mesh's top on its vertical line.
struct Soundings {
  std::vector<double> inside;
  std::vector<double> top;
};

Soundings sound(const parallel::Communicator& comm, const mesh::Part& part, std::vector<Point> points) {
  for (Point& point : points) point = point - part.origin;
  const auto x_of = [&](std::size_t k) { return points[k][0]; };
  std::vector<std::size_t> by_x(points.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::ranges::sort(by_x, {}, x_of);

  Soundings found{std::vector(points.size(), 0.0), std::vector(points.size(), -unbounded)};
  for (std::size_t element = 0; element < part.mesh.elements.size() && !points.empty(); ++element) {
    const std::array<Point, 4> corners = part.mesh.corners(element);
    const double margin = slack * norm(corners[1] - corners[0]);
    const Interval x = extent(corners, 0).widened(margin);
    const Interval y = extent(corners, 1).widened(margin);
    for (auto k = std::ranges::lower_bound(by_x, x.low, {}, x_of); k != by_x.end() && x.holds(x_of(*k));
         ++k) {
      if (!y.holds(points[*k][1])) continue;
      const Interval z = pierce(corners, points[*k]);
      if (z.widened(margin).holds(points[*k][2])) found.inside[*k] = 1;
      found.top[*k] = std::max(found.top[*k], z.high + part.origin[2]);
    }
  }
  comm.max(found.inside);
  comm.max(found.top);
  return found;
}

[[noreturn]] void refuse_point(const std::string& subject, const mesh::Part& part, double top) {
  if (top > -unbounded) {
    throw InputError(
        "{} is outside the mesh: above it, below it or in a void. There, the model reaches from z = {:.10g} "
        "up "
        "to {:.10g}. Move it into the ground or a structure.",
        subject, part.origin[2] + part.bounds.min[2], top);
  }
  const Point min = part.origin + part.bounds.min;
  const Point max = part.origin + part.bounds.max;
  throw InputError(
      "{} is outside the mesh, which covers x = {:.10g} to {:.10g} and y = {:.10g} to {:.10g}. Move it.",
      subject, min[0], max[0], min[1], max[1]);
}

}  // namespace

std::vector<Point> locate_receivers(const parallel::Communicator& comm, const Case& input,
                                    const mesh::Part& part) {
  std::vector<Point> points(input.receivers.size());
  std::ranges::transform(input.receivers, points.begin(), &Receiver::at);
  const Soundings found = sound(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Receiver& receiver = input.receivers[k];
    if (receiver.on_top ? found.top[k] == -unbounded : found.inside[k] == 0) {
      refuse_point(fmt::format("{} ('{}')", receiver.place, receiver.name), part, found.top[k]);
    }
    if (receiver.on_top) points[k][2] = found.top[k];
  }
  return points;
}

void check_sources(const parallel::Communicator& comm, const Case& input, const mesh::Part& part) {
  std::vector<Point> points(input.sources.size());
  std::ranges::transform(input.sources, points.begin(), &dynamics::Source::at);
  const Soundings found = sound(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (found.inside[k] == 0) refuse_point(input.source_places[k], part, found.top[k]);
  }
}

}  // namespace kaname::cases
