#pragma once

#include <span>
#include <vector>

#include "solver/dynamics/problem.hpp"

namespace kaname::cases {

/// A stretch of one material on a line of the raster, in the part's coordinates.
struct LineStretch {
  int line = 0;
  int material = 0;
  double top = 0;
  double bottom = 0;
};

/// Line after line, each from the top down, and the same on every rank. Collective.
std::vector<LineStretch> raster_stretches(const parallel::Communicator& comm, const mesh::Part& part);

/// The ground as it was before its structures and voids, which take the ground beside them.
class VirginGround {
 public:
  VirginGround(const dynamics::Problem& problem, std::span<const LineStretch> stretches,
               const std::vector<bool>& material_is_structure);

  /// The z of the surface over a point; all in the part's coordinates.
  double surface(const Point& at) const;
  /// In kg/m2.
  double mass_above(const Point& at) const;

  struct Slab {
    double top = 0;
    double bottom = 0;
    double density = 0;  ///< 0 for air.
    double mass_above = 0;
  };

 private:
  mesh::Bounds bounds_;
  std::vector<std::vector<Slab>> lines_;  ///< Each from the model's top to its base.
};

}  // namespace kaname::cases
