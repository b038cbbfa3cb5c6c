#pragma once

#include "solver/dynamics/problem.hpp"
#include "solver/fem/body.hpp"

namespace kaname::dynamics {

/// Holds the nodes in one face of the model's box.
struct Constraint {
  int axis = 2;  ///< That of the face's normal.
  bool upper = false;
  fem::Axes held = fem::all_axes;
};

/// How a model is stepped and held.
struct Stage {
  fem::TimeRule rule;
  std::vector<Constraint> constraints;
  bool has_dashpots = true;
};

inline Stage shaking(const Problem& problem) {
  Stage stage{fem::generalised_alpha(problem.step, problem.spectral_radius)};
  if (problem.kind == MotionKind::within) stage.constraints.emplace_back();
  return stage;
}

/// On a fixed base and between rollers, in steps too long for inertia to count.
inline Stage standing(const Problem& problem) {
  Stage stage{fem::TimeRule(1e6), {Constraint{}}, false};
  for (const int axis : {0, 1}) {
    if (problem.sides[axis] == Sides::tied) continue;
    for (const bool upper : {false, true}) stage.constraints.push_back({axis, upper, fem::Axes(1 << axis)});
  }
  return stage;
}

}  // namespace kaname::dynamics
