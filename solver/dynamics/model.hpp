#pragma once

#include "solver/dynamics/stage.hpp"
#include "solver/fem/places.hpp"
#include "solver/terms/laws.hpp"

namespace kaname::dynamics {

/// A problem in finite elements: all that stays the same from step to step.
struct Model {
  /// By default for the stage of shaking. Collective.
  Model(const parallel::Communicator& comm, Problem input, const std::optional<Stage>& stage = {});

  /// Then motion is computed relative to the base.
  bool has_rigid_base() const { return problem.kind == MotionKind::within; }

  /// Of the half-space under a material at the base, along each axis.
  Point base_impedance(int material) const;

  /// This rank's part of the row sums of the mass matrix, along each axis.
  std::vector<Point> nodal_masses() const;

  Problem problem;
  terms::Laws laws;
  materials::Relaxation relaxation;
  std::vector<mesh::BoundaryFace> faces;  ///< Those of the part that are not tied.
  fem::Body body;                         ///< Its first dashpots are those of `faces`, in their order.
  fem::Level level;
  fem::Places places;
};

}  // namespace kaname::dynamics
