#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/part.hpp"
#include "solver/fem/time_rule.hpp"
#include "solver/materials/moduli.hpp"
#include "solver/terms/laws.hpp"

namespace kaname::dynamics {

using precision::Triple;

/// A height in a column, as a line element and a coordinate from -1 to 1 in it.
struct ColumnPlace {
  int line = 0;
  int first_node = 0;  ///< Of that line.
  double xi = 0;
};

struct ColumnPoint {
  Triple<double> gradient{};  ///< Of displacement, by z.
  materials::Tensor<double> memory[materials::mechanisms]{};
  materials::Tensor<double> stress{};
};

/// The columns at the end of a step, for kernels to read until the next one.
struct FreeField {
  precision::Array<fem::Rates<Triple<double>>> rates;
  precision::Array<ColumnPoint> points;  ///< Two Gauss points a line.

  KANAME_INLINE Triple<double> velocity(const ColumnPlace& at) const {
    const fem::Rates<Triple<double>>* node = &rates(at.first_node);
    const double xi = at.xi;
    return node[0].velocity * (xi * (xi - 1) / 2) + node[1].velocity * (1 - xi * xi) +
           node[2].velocity * (xi * (xi + 1) / 2);
  }

  KANAME_INLINE materials::Tensor<double> stress(const ColumnPlace& at) const {
    const ColumnPoint* pair = &points(2 * at.line);
    const double share = (1 + at.xi / materials::root_third) / 2;
    materials::Tensor<double> stress{};
    for (int i = 0; i < 6; ++i) stress[i] = (1 - share) * pair[0].stress[i] + share * pair[1].stress[i];
    return stress;
  }
};

struct ColumnArrays;

/// Columns of layered ground that varies with depth alone, under vertically travelling waves, on 3-node line
/// elements with the same soil law, damping and time step as the model. Each finds its own equilibrium.
class Columns {
 public:
  /// One for each profile. `impedances` are those of the half-space under each, along each axis. With none
  /// the base is rigid, and all motion is relative to it. All but the base start with `acceleration`.
  Columns(std::span<const mesh::SideProfile> profiles, double base,
          const std::vector<materials::Material>& materials, terms::Laws laws,
          const materials::DampingBand& band, const fem::TimeRule& rule, const std::vector<Point>& impedances,
          const Point& acceleration = {});
  ~Columns();

  /// Takes a step to the given outcrop velocity of a half-space, or acceleration of a rigid base.
  /// Throws SolutionError if it finds no equilibrium.
  void advance(const Point& input);

  ColumnPlace place(int column, double z) const;
  FreeField field() const;

 private:
  std::vector<std::vector<double>> column_to_heights_;  ///< Of the ends of its lines.
  std::vector<int> column_to_first_line_;
  terms::Laws laws_;
  std::unique_ptr<ColumnArrays> arrays_;
};

}  // namespace kaname::dynamics
