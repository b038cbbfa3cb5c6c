#pragma once

#include <vector>

#include "solver/dynamics/base_motion.hpp"
#include "solver/dynamics/column.hpp"
#include "solver/dynamics/model.hpp"
#include "solver/dynamics/node_lists.hpp"
#include "solver/fem/probe.hpp"

namespace kaname::dynamics {

/// The input motion at a step's end, and its forces.
struct Input {
  Motion motion;
  precision::Array<Point> forces;  ///< This rank's part, on `nodes`.
  precision::Array<int> nodes;     ///< Always `Loads::nodes`.
};

/// A quadrature point in the base or in a side, with the numbers of its whole face.
struct FacePoint {
  precision::Triple<double> viscosity{};
  int axis = 2;
  double area = 0;  ///< With the sign of the outward normal.
  ColumnPlace place;
};

/// The full force of a source on one node.
struct SourceTerm {
  precision::Triple<double> force{};
  double centre = 0;
  double sigma = 0;
};

/// What a node gets of the force of a face point or source term.
struct LoadShare {
  int pull = 0;
  double weight = 0;
};

/// What drives the model: the half-space's traction, the free field beside it, and point sources.
class Loads {
 public:
  /// Throws InputError for a source outside the mesh. Collective.
  explicit Loads(const Model& model);

  /// The motion at the start.
  Motion initial() const { return {.acceleration = acceleration(0)}; }

  /// The next step's input. It does not depend on the model's response, and so may run ahead. Collective.
  Input next();

  const precision::Array<int>& nodes() const { return shares_.nodes; }

 private:
  Point acceleration(int step) const;
  precision::Array<Point> spare_forces();

  const Model& model_;
  int step_ = 0;
  BaseMotion motion_;
  Columns columns_;
  precision::Array<FacePoint> face_points_;
  precision::Array<SourceTerm> source_terms_;
  /// The force of each face point, then of each source term.
  precision::Array<precision::Triple<double>> pulls_;
  NodeLists<LoadShare> shares_;
  std::vector<precision::Array<Point>> forces_;  ///< Each is used again once no `Input` holds it.
};

}  // namespace kaname::dynamics
