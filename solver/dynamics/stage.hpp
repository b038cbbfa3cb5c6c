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
};

inline Stage shaking(const Problem& problem) {
  Stage stage{fem::generalised_alpha(problem.step, problem.spectral_radius)};
  if (problem.kind == MotionKind::within) stage.constraints.emplace_back();
  return stage;
}

}  // namespace kaname::dynamics
