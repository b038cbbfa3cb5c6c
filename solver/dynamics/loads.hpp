#pragma once

#include <vector>

#include "solver/dynamics/model.hpp"
#include "solver/fem/column.hpp"
#include "solver/fem/probe.hpp"

namespace kaname::dynamics {

/// The input motion at a step's end, integrated from rest by Newmark's rule.
struct Input {
  Motion motion;
  precision::Array<Point> forces;  ///< This rank's part, on `nodes`.
  precision::Array<int> nodes;     ///< Always `Loads::nodes`.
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

  const precision::Array<int>& nodes() const { return nodes_; }

 private:
  static constexpr int face_points = 6;

  struct Face {
    std::array<int, 6> entries{};  ///< Of its nodes, in `nodes_`.
    double area = 0;
    std::array<fem::Column::Place, face_points> places{};
  };

  Point acceleration(int step) const;
  void add_face(std::size_t index, const Point& base_velocity, std::vector<Point>& forces) const;
  void add_sources(std::vector<Point>& forces) const;

  const Model& model_;
  int step_ = 0;
  Motion motion_;
  std::vector<fem::Column> columns_;
  std::vector<Face> faces_;
  std::vector<std::vector<fem::ProbeTerm>> sources_;  ///< With entries of `nodes_` for nodes.
  precision::Array<int> nodes_;
};

}  // namespace kaname::dynamics
