#pragma once

#include <optional>
#include <vector>

#include "core/signal/content.hpp"
#include "mesh/part.hpp"
#include "solver/dynamics/gravity.hpp"
#include "solver/multigrid/settings.hpp"
#include "solver/terms/choice.hpp"
#include "solver/terms/stick.hpp"

namespace kaname::dynamics {

/// A `surface` motion is applied as the outcrop motion that gives it.
enum class MotionKind { outcrop, incident, within, surface };
enum class Sides { free_field, absorbing, tied };

inline constexpr double usual_spectral_radius = 0.5;

/// Total motion at a point.
struct Motion {
  Point displacement{};
  Point velocity{};
  Point acceleration{};
};

/// A point force and moment tensor that rise from zero to their full values at a Gaussian rate.
struct Source {
  Point at{};                      ///< In the user's coordinates.
  Point force{};                   ///< N.
  std::array<double, 6> moment{};  ///< N m: xx, yy, zz, xy, yz, zx.
  double sigma = 0;
  double centre = 0;
};

/// What is to be solved. All but `part` is the same on every rank.
struct Problem {
  mesh::Part part;
  std::vector<materials::Material> materials;  ///< Indexed by the mesh's material numbers.
  materials::DampingBand band;
  double start = 0;  ///< When the model is at rest.
  double step = 0;
  int steps = 0;
  double spectral_radius = usual_spectral_radius;
  MotionKind kind = MotionKind::outcrop;
  std::vector<Point> acceleration;  ///< At `start + n step` for n from 0 to `steps`; empty for no motion.
  signal::Contents contents;
  /// Those across x, and across y. The part must have the images of those that are tied.
  std::array<Sides, 2> sides{Sides::free_field, Sides::free_field};
  std::optional<materials::Material> halfspace;  ///< Default: the material at each face of the base.
  std::vector<Source> sources;
  multigrid::Settings solver;
  terms::LawChoice choose_law = terms::choose_law;
  std::vector<terms::Stick> sticks;         ///< By building; empty unless some rank has footings.
  std::vector<Point> surface_acceleration;  ///< What `acceleration` was taken down from, if it was.
  std::optional<Gravity> gravity;
};

}  // namespace kaname::dynamics
