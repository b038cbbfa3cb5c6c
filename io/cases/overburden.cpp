#include "io/cases/overburden.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/cases/raster_lines.hpp"
#include "io/records/conventions.hpp"

namespace kaname::cases {
namespace {

constexpr double even_depth = 2;
constexpr double slice_grade = 0.05;
constexpr double no_height = std::numeric_limits<double>::lowest();

/// By material, 1 for those that yield and those in the sides, or only on top of the sides. Gravity has its
/// own list.
std::vector<double> mark_ground(const parallel::Communicator& comm, const dynamics::Problem& problem,
                                bool top_only) {
  std::vector<double> marks(problem.materials.size());
  if (problem.gravity) {
    for (std::size_t m = 0; m < marks.size(); ++m)
      marks[m] = problem.gravity->material_is_structure[m] ? 0 : 1;
    return marks;
  }
  for (std::size_t m = 0; m < marks.size(); ++m) marks[m] = problem.materials[m].yields() ? 1 : 0;
  for (const mesh::SideProfile& profile : problem.part.profiles) {
    for (std::size_t k = top_only ? profile.size() - 1 : 0; k < profile.size(); ++k)
      marks[profile[k].material] = 1;
  }
  comm.max(marks);
  return marks;
}

/// Gives each line with no height the mean of its neighbours', from the rim of each gap inwards.
void fill_gaps(std::vector<double>& heights) {
  for (int pass = 0; pass < 2 * raster && std::ranges::count(heights, no_height) > 0; ++pass) {
    const std::vector<double> before = heights;
    for (int line = 0; line < raster * raster; ++line) {
      if (before[line] != no_height) continue;
      double sum = 0;
      int count = 0;
      for (const int beside : lines_beside(line)) {
        const double height = before[beside];
        if (height == no_height) continue;
        sum += height;
        ++count;
      }
      if (count > 0) heights[line] = sum / count;
    }
  }
}

/// Where a structure is on top, the surface goes on from around it.
std::vector<double> find_ground_levels(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  const std::vector<double> is_ground = mark_ground(comm, problem, true);
  std::vector<double> surface(raster * raster, no_height);
  std::vector<double> tops(surface.size(), problem.part.bounds.min[2]);
  for_each_crossing(problem.part, [&](int line, int material, double /*bottom*/, double top) {
    tops[line] = std::max(tops[line], top);
    if (is_ground[material] != 0) surface[line] = std::max(surface[line], top);
  });
  comm.max(surface);
  comm.max(tops);
  for (std::size_t line = 0; line < surface.size(); ++line) {
    if (surface[line] < tops[line]) surface[line] = no_height;
  }
  if (std::ranges::max(surface) == no_height) return tops;
  fill_gaps(surface);
  return surface;
}

int slice_at(double depth) { return static_cast<int>(graded(depth) / slice_grade); }

std::vector<double> find_densities(const parallel::Communicator& comm, const dynamics::Problem& problem,
                                   const std::vector<double>& line_to_surface) {
  const std::vector<double> is_ground = mark_ground(comm, problem, false);
  const int slices = slice_at(problem.part.bounds.max[2] - problem.part.bounds.min[2]) + 2;
  std::vector<double> edges(slices + 1), masses(slices), lengths(slices);
  for (int s = 0; s <= slices; ++s) edges[s] = ungraded(s * slice_grade);
  for_each_crossing(problem.part, [&](int line, int material, double bottom, double top) {
    if (is_ground[material] == 0) return;
    const double from = std::max(line_to_surface[line] - top, 0.0), to = line_to_surface[line] - bottom;
    for (int s = slice_at(from); s < slices && edges[s] < to; ++s) {
      const double length = std::min(to, edges[s + 1]) - std::max(from, edges[s]);
      lengths[s] += length;
      masses[s] += length * problem.materials[material].density;
    }
  });
  comm.sum(masses);
  comm.sum(lengths);
  std::vector<double> densities(slices);
  for (int s = 0; s < slices; ++s)
    densities[s] = lengths[s] > 0 ? masses[s] / lengths[s] : densities[std::max(s - 1, 0)];
  return densities;
}

}  // namespace

double graded(double depth) { return std::log1p(depth / even_depth); }
double ungraded(double grade) { return even_depth * std::expm1(grade); }

Overburden::Overburden(const parallel::Communicator& comm, const dynamics::Problem& problem,
                       std::optional<double> water_table)
    : bounds_(problem.part.bounds),
      water_table_(water_table),
      line_to_surface_(find_ground_levels(comm, problem)),
      slice_to_density_(find_densities(comm, problem, line_to_surface_)) {}

double Overburden::depth(const Point& at) const {
  return std::max(between_lines(bounds_, at, [&](int line) { return line_to_surface_[line]; }) - at[2], 0.0);
}

double Overburden::effective_stress(double depth) const {
  double mass = -water_density * std::max(depth - water_table_.value_or(depth), 0.0);
  for (int s = 0; s < std::ssize(slice_to_density_) && ungraded(s * slice_grade) < depth; ++s) {
    mass +=
        slice_to_density_[s] * (std::min(depth, ungraded((s + 1) * slice_grade)) - ungraded(s * slice_grade));
  }
  return records::standard_gravity * mass;
}

}  // namespace kaname::cases
