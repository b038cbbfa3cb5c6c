#pragma once

#include <optional>
#include <vector>

#include "solver/dynamics/problem.hpp"

namespace kaname::cases {

inline constexpr double water_density = 1000;

/// A scale of depth that is even near the surface and logarithmic below, and its inverse.
double graded(double depth);
double ungraded(double grade);

/// The ground's surface and weight, free of the structures in and on it, as found on a raster of vertical
/// lines. The same on every rank.
class Overburden {
 public:
  /// Collective.
  Overburden(const parallel::Communicator& comm, const dynamics::Problem& problem,
             std::optional<double> water_table);

  /// Below the ground's surface, of a point in the part's coordinates; 0 above it.
  double depth(const Point& at) const;
  /// Vertical, in Pa, under the ground's mean density at each depth.
  double effective_stress(double depth) const;

 private:
  mesh::Bounds bounds_;
  std::optional<double> water_table_;
  std::vector<double> line_to_surface_;
  std::vector<double> slice_to_density_;
};

}  // namespace kaname::cases
