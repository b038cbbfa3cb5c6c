#include "io/cases/locate.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "mesh/geometry.hpp"
#include "solver/fem/locator.hpp"
#include "solver/fem/verticals.hpp"
#include "solver/observers/cut_weights.hpp"

namespace kaname::cases {
namespace {

constexpr double slack = 1e-7;  // Of an element's size.
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The greatest z of an element on the vertical line through a point; minus infinity if the line misses it.
double top_on_line(const std::array<Point, 4>& corners, const Point& at) {
  double top = -unbounded;
  for (int face = 0; face < 4; ++face) {
    const Point& a = corners[face];
    const Point b = corners[(face + 1) % 4] - a;
    const Point c = corners[(face + 2) % 4] - a;
    const Point normal = cross(b, c);
    if (std::abs(normal[2]) < slack * norm(normal)) continue;
    const double s = cross(at - a, c)[2] / normal[2];
    const double t = cross(b, at - a)[2] / normal[2];
    if (std::min({s, t, 1 - s - t}) >= -slack) top = std::max(top, a[2] + s * b[2] + t * c[2]);
  }
  return top;
}

/// The same for the whole mesh, at points in the user's coordinates. Collective.
std::vector<double> find_tops(const parallel::Communicator& comm, const mesh::Part& part,
                              const std::vector<Point>& points) {
  if (points.empty()) return {};
  const fem::Locator locator(part.mesh);
  std::vector<double> tops(points.size(), -unbounded);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Point at = points[k] - part.origin;
    const mesh::Bounds line{{at[0], at[1], part.bounds.min[2]}, {at[0], at[1], part.bounds.max[2]}};
    for (const int element : locator.near(line)) {
      tops[k] = std::max(tops[k], part.origin[2] + top_on_line(part.mesh.corners(element), at));
    }
  }
  fem::for_each_over(part.footings, points,
                     [&](int f, int k) { tops[k] = std::max(tops[k], part.footings[f].roof); });
  comm.max(tops);
  return tops;
}

/// As the solver will find, of points in the user's coordinates. Collective.
std::vector<bool> are_inside(const parallel::Communicator& comm, const mesh::Part& part,
                             std::vector<Point> points) {
  for (Point& point : points) point = point - part.origin;
  return fem::locate(comm, part.mesh, points).point_is_inside;
}

/// The same, or in a stick.
std::vector<bool> can_be_watched(const parallel::Communicator& comm, const mesh::Part& part,
                                 const std::vector<Point>& points) {
  std::vector<double> marks(points.size());
  fem::for_each_over(part.footings, points, [&](int f, int k) {
    if (part.footings[f].holds_level(points[k][2])) marks[k] = 1;
  });
  comm.max(marks);
  std::vector<bool> inside = are_inside(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) inside[k] = inside[k] || marks[k] > 0;
  return inside;
}

[[noreturn]] void refuse_point(const std::string& subject, const mesh::Part& part, double top) {
  if (top > -unbounded) {
    throw InputError(
        "{} is outside the mesh: above it, below it or in a void. There, the model reaches from z = {:.10g} "
        "up to {:.10g}. Move it into the ground or a structure.",
        subject, part.origin[2] + part.bounds.min[2], top);
  }
  const Point min = part.origin + part.bounds.min;
  const Point max = part.origin + part.bounds.max;
  throw InputError(
      "{} is outside the mesh, which covers x = {:.10g} to {:.10g} and y = {:.10g} to {:.10g}. Move it.",
      subject, min[0], max[0], min[1], max[1]);
}

void check_sections(const parallel::Communicator& comm, const Case& input, const dynamics::Problem& problem) {
  std::vector<observers::Cut> cuts(input.sections.size());
  std::ranges::transform(input.sections, cuts.begin(), &NamedCut::cut);
  const std::vector<double> areas = observers::weigh_cuts(comm, problem.part, problem.materials, cuts).areas;
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    if (observers::severs(cuts[k], areas[k])) continue;
    const std::string subject = fmt::format("{} ('{}')", input.sections[k].place, input.sections[k].name);
    if (areas[k] < cuts[k].thickness * cuts[k].width) {
      throw InputError("{} cuts nothing{}. Move the section onto its member.", subject,
                       cuts[k].material < 0 ? "" : " of its material");
    }
    throw InputError(
        "{} does not sever a member: the material goes on past the section's thickness of {:g} m. Raise the "
        "first number of size, move the section off a joint, or check that axis runs along the member.",
        subject, cuts[k].thickness);
  }
}

void check_rackings(const parallel::Communicator& comm, const Case& input, const mesh::Part& part) {
  std::vector<Point> points;
  for (const Racking& racking : input.rackings) points.insert(points.end(), {racking.top, racking.bottom});
  const std::vector<bool> inside = can_be_watched(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (inside[k]) continue;
    const Racking& racking = input.rackings[k / 2];
    throw InputError("{} ('{}') has its {} outside the mesh or in a void. Move it into a slab or wall.",
                     racking.place, racking.name, k % 2 == 0 ? "top" : "bottom");
  }
}

void check_profiles(const parallel::Communicator& comm, const Case& input, const mesh::Part& part) {
  std::vector<Point> points;
  for (const DepthProfile& profile : input.profiles) points.push_back({profile.at[0], profile.at[1], 0});
  const std::vector<double> tops = find_tops(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (tops[k] == -unbounded) refuse_point(input.profiles[k].place, part, tops[k]);
  }
}

[[noreturn]] void refuse_box(const Case& input, const mesh::Part& part) {
  throw InputError(
      "{}: output.box holds the centre of no element. The model reaches from {} to {}. Move or enlarge the "
      "box.",
      input.name, mesh::to_text(part.origin + part.bounds.min), mesh::to_text(part.origin + part.bounds.max));
}

void check_box(const parallel::Communicator& comm, const Case& input, const mesh::Part& part) {
  if (input.snapshots.box &&
      comm.sum(std::int64_t{std::ssize(mesh::elements_within(part, *input.snapshots.box))}) == 0)
    refuse_box(input, part);
}

}  // namespace

void check_box_meets_bounds(const Case& input, const mesh::Part& part) {
  if (const std::optional<mesh::Bounds>& box = input.snapshots.box;
      box && (std::ranges::min(box->max - part.origin - part.bounds.min) <= 0 ||
              std::ranges::min(part.origin + part.bounds.max - box->min) <= 0))
    refuse_box(input, part);
}

std::vector<Point> locate_receivers(const parallel::Communicator& comm, const Case& input,
                                    const mesh::Part& part) {
  std::vector<Point> points(input.receivers.size());
  std::ranges::transform(input.receivers, points.begin(), &Receiver::at);
  const std::vector<double> tops = find_tops(comm, part, points);
  const std::vector<bool> inside = can_be_watched(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Receiver& receiver = input.receivers[k];
    if (receiver.on_top ? tops[k] == -unbounded : !inside[k]) {
      refuse_point(fmt::format("{} ('{}')", receiver.place, receiver.name), part, tops[k]);
    }
    if (receiver.on_top) points[k][2] = tops[k];
  }
  return points;
}

void check_sources(const parallel::Communicator& comm, const Case& input, const mesh::Part& part) {
  std::vector<Point> points(input.sources.size());
  std::ranges::transform(input.sources, points.begin(), &dynamics::Source::at);
  const std::vector<bool> inside = are_inside(comm, part, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (inside[k]) continue;
    if (can_be_watched(comm, part, points)[k])
      throw InputError("{} lies in a stick, which takes no loads. Move it to the foundation.",
                       input.source_places[k]);
    refuse_point(input.source_places[k], part, find_tops(comm, part, points)[k]);
  }
}

void check_outputs(const parallel::Communicator& comm, const Case& input, const dynamics::Problem& problem) {
  check_sections(comm, input, problem);
  check_rackings(comm, input, problem.part);
  check_profiles(comm, input, problem.part);
  check_box(comm, input, problem.part);
}

}  // namespace kaname::cases
