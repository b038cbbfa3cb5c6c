#pragma once

#include <optional>
#include <vector>

#include "mesh/part.hpp"
#include "solver/fem/moduli.hpp"
#include "solver/fem/springs.hpp"

namespace kaname::fem {

/// The free field: layered ground that varies with depth alone, under vertically travelling waves, on
/// 3-node line elements with the same soil law, damping and time step as the model.
class Column {
 public:
  /// `impedance` is that of the half-space along each axis. Without one the base is rigid, and all motion
  /// is relative to it.
  Column(const mesh::SideProfile& profile, double base, const std::vector<Material>& materials,
         const Relaxation& relaxation, const std::optional<Point>& impedance);

  /// Sets the acceleration of all but the base, before the first step.
  void start(const Point& acceleration);

  /// Takes a step to the given outcrop velocity of a half-space, or acceleration of a rigid base.
  /// Throws SolutionError if it finds no equilibrium.
  void advance(const Point& input);

  /// A height, as an element and a coordinate from -1 to 1 in it.
  struct Place {
    int element = 0;
    double xi = 0;
  };
  Place place(double z) const;
  Point velocity(const Place& at) const;
  Tensor<double> stress(const Place& at) const;

 private:
  struct GaussPoint {
    Point gradient{};  ///< Of displacement, by z.
    std::vector<Deviator<double>> springs;
    Tensor<double> memory[mechanisms]{};
    Tensor<double> stress{};
  };
  struct Line {
    double bottom, height;
    int stratum;
    std::array<GaussPoint, 2> points;
  };
  struct Linearisation;

  Linearisation linearise(const std::vector<Point>& increment, const Point& input);
  std::array<Point, 3> strain_point(const Line& line, const Point& gradient_increment,
                                    GaussPoint& point) const;

  Relaxation relaxation_;
  std::optional<Point> impedance_;
  std::vector<Moduli> moduli_;  ///< By stratum, like `springs_`.
  std::vector<std::vector<Spring>> springs_;
  std::vector<Line> lines_;
  std::vector<Line> trial_;
  std::vector<Point> velocity_;
  std::vector<Point> acceleration_;
};

}  // namespace kaname::fem
