#pragma once

#include "solver/dynamics/column.hpp"

/// Newton's iteration on the free-field columns: lines are linearised side by side, and then each column
/// solves its own banded system.
namespace kaname::dynamics {

struct ColumnLine {
  double height = 0;
  int column = 0;  ///< The line's first node is twice its own number plus this.
  int material = 0;
};

/// A line's out-of-balance force at a trial increment, and its derivative.
struct LineTerms {
  Triple<double> force[3]{};
  double tangent[9][9]{};
  double scale = 0;  ///< The largest of the forces that cancel in the residual.

  KANAME_INLINE void add(int node, const Triple<double>& term) {
    force[node] = force[node] + term;
    scale = precision::max(scale, std::sqrt(dot(term, term)));
  }
};

/// A column, and how far its iteration has got.
struct ColumnSearch {
  int first_line = 0;
  int lines = 0;
  Triple<double> impedance{};
  double descent = 0;  ///< The last change times the residual that it answered.
  double length = 0;   ///< The share of that change which is in the increment.
  bool done = false;
};

/// The lower band of a symmetric matrix whose unknowns meet those of two further nodes.
struct Band {
  static constexpr int width = 9;
  double* entries;
  int size;

  KANAME_INLINE double& operator()(int row, int column) const { return entries[row * width + row - column]; }
  KANAME_INLINE static int first_column(int row) { return row < width ? 0 : row - width + 1; }

  /// Replaces the matrix with its L D L^T, and x with the solution for the right-hand side x.
  KANAME_INLINE void solve(double* x) const {
    const Band& a = *this;
    for (int i = 0; i < size; ++i) {
      for (int j = first_column(i); j < i; ++j) {
        for (int k = first_column(i); k < j; ++k) a(i, j) -= a(i, k) * a(j, k);
      }
      for (int j = first_column(i); j < i; ++j) {
        const double factor = a(i, j) / a(j, j);
        a(i, i) -= factor * a(i, j);
        a(i, j) = factor;
        x[i] -= factor * x[j];
      }
    }
    for (int i = 0; i < size; ++i) x[i] /= a(i, i);
    for (int i = size - 1; i > 0; --i) {
      for (int j = first_column(i); j < i; ++j) x[j] -= a(i, j) * x[i];
    }
  }
};

struct ColumnArrays {
  using Vector = Triple<double>;

  fem::TimeRule rule;
  double decay[materials::mechanisms]{};
  bool rigid = false;
  Vector input{};
  precision::Array<materials::Moduli> moduli;
  kaname::terms::LoosePoints soil;
  precision::Array<ColumnLine> lines;
  precision::Array<LineTerms> terms;
  precision::Array<ColumnSearch> searches;
  precision::Array<ColumnPoint> accepted, trial;
  precision::Array<fem::Rates<Vector>> rates;
  precision::Array<Vector> increment;
  precision::Array<double> residual, change, band;

  KANAME_INLINE void begin_step(int column) const {
    ColumnSearch& search = searches(column);
    search.length = 0;
    search.done = false;
    for (int n = first_node(column); n < end_node(column); ++n)
      increment(n) = (rates(n).velocity + rates(n).acceleration * (rule.step() / 2)) * rule.step();
  }

  /// Gives a Gauss point the strain of the increment, for its law to try.
  KANAME_INLINE void strain_point(int p) const {
    const ColumnLine line = lines(p / 2);
    soil.points(p).is_due = !searches(line.column).done;
    if (!soil.points(p).is_due) return;
    const Vector* u = &increment(p / 2 * 2 + line.column);
    const Vector slopes = slopes_at(line, p % 2);
    const Vector growth = u[0] * slopes[0] + u[1] * slopes[1] + u[2] * slopes[2];
    soil.points(p).increment = vertical_deviator(growth);
    trial(p) = accepted(p);
    trial(p).gradient = accepted(p).gradient + growth;
  }

  KANAME_INLINE void linearise(int e) const {
    if (searches(lines(e).column).done) return;
    terms(e) = {};
    for (int q = 0; q < 2; ++q) add_stress(e, q);
    add_inertia(e);
  }

  /// Moves a column's increment on, or ends its step. Returns whether it has to be linearised again.
  KANAME_INLINE bool improve(int column) const {
    ColumnSearch& search = searches(column);
    if (search.done) return false;
    const double scale = sum_residual(column);
    // A soft tangent overshoots where the soil unloads.
    if (search.length > 1e-6 && along_change(column) < -search.descent / 2) {
      move(column, -(search.length /= 2));
      return true;
    }
    search.done = true;
    for (int i = 3 * first_node(column); i < 3 * end_node(column); ++i) {
      change(i) = residual(i);
      if (!(std::fabs(residual(i)) <= 1e-10 * scale)) search.done = false;
    }
    if (search.done) {
      end_step(column);
      return false;
    }
    sum_tangent(column).solve(&change(3 * first_node(column)));
    search.descent = along_change(column);
    move(column, search.length = 1);
    return true;
  }

 private:
  /// What the scale of a residual takes of a force that only adds its rounding error.
  static constexpr double rounded_share = 1e-4;

  KANAME_INLINE int first_node(int column) const { return 2 * searches(column).first_line + column; }
  KANAME_INLINE int end_node(int column) const { return first_node(column) + 2 * searches(column).lines + 1; }

  KANAME_INLINE static materials::Deviator<double> vertical_deviator(const Vector& gradient) {
    return materials::deviator_of(materials::Tensor<double>{0, 0, gradient[2], 0, gradient[1], gradient[0]});
  }

  KANAME_INLINE static Vector slopes_at(const ColumnLine& line, int q) {
    const double xi = (2 * q - 1) * materials::root_third;
    return Vector{xi - 0.5, -2 * xi, xi + 0.5} * (2 / line.height);
  }

  /// Sets the stress and the memories of a point that its law has tried.
  KANAME_INLINE void relax(const materials::Moduli& of_line, int p) const {
    ColumnPoint& point = trial(p);
    const materials::Tensor<double> shear = materials::stress_of(
        vertical_deviator(point.gradient) - soil.points(p).inelastic - soil.points(p).change.stress);
    for (int i = 0; i < 6; ++i) {
      const double unrelaxed = of_line.shear * shear[i] + (i < 3 ? of_line.bulk * point.gradient[2] : 0);
      point.stress[i] = unrelaxed;
      for (int l = 0; l < materials::mechanisms; ++l) {
        point.stress[i] -= point.memory[l][i];
        point.memory[l][i] = decay[l] * point.memory[l][i] + of_line.feed[l] * unrelaxed;
      }
    }
  }

  /// The derivative of component i of the traction on a horizontal plane by component j of the gradient.
  KANAME_INLINE static double stiffness(const materials::Moduli& moduli,
                                        const materials::InelasticStress<double>& inelastic, int i, int j) {
    const int axis_to_entry[3] = {4, 3, 1};
    const double axis_to_factor[3] = {1, 1, 2 * materials::root_third};
    const double kept = (i == j ? 1 - inelastic.isotropic : 0) -
                        inelastic.directional[materials::tangent_entry(axis_to_entry[i], axis_to_entry[j])];
    return moduli.shear * axis_to_factor[i] * axis_to_factor[j] * kept + (i == 2 && j == 2 ? moduli.bulk : 0);
  }

  KANAME_INLINE void add_stress(int e, int q) const {
    const ColumnLine line = lines(e);
    const materials::Moduli& of_line = moduli(line.material);
    const double weight = line.height / 2;
    const Vector slopes = slopes_at(line, q);
    const Vector* u = &increment(2 * e + line.column);
    relax(of_line, 2 * e + q);
    const ColumnPoint& point = trial(2 * e + q);
    LineTerms& sum = terms(e);
    // Ground at rest or in rigid motion has no stress, but keeps the rounding error of its permanent strain
    // and of the displacements whose difference is its strain.
    const double strain =
        std::sqrt(dot(point.gradient, point.gradient)) + std::sqrt(dot(u[1], u[1])) / weight;
    sum.scale = precision::max(sum.scale, rounded_share * (of_line.bulk + of_line.shear) * strain);
    for (int a = 0; a < 3; ++a)
      sum.add(a, Vector{point.stress[5], point.stress[4], point.stress[2]} * (-weight * slopes[a]));
    for (int axes = 0; axes < 9; ++axes) {
      const double k = weight * stiffness(of_line, soil.points(2 * e + q).change, axes / 3, axes % 3);
      for (int nodes = 0; nodes < 9; ++nodes)
        sum.tangent[nodes / 3 * 3 + axes / 3][nodes % 3 * 3 + axes % 3] +=
            slopes[nodes / 3] * slopes[nodes % 3] * k;
    }
  }

  KANAME_INLINE void add_inertia(int e) const {
    const double pattern[3][3] = {{4, 2, -1}, {2, 16, 2}, {-1, 2, 4}};
    const ColumnLine line = lines(e);
    LineTerms& sum = terms(e);
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        const double mass = moduli(line.material).density * line.height / 30 * pattern[a][b];
        const int n = 2 * e + line.column + b;
        sum.add(a, increment(n) * (-mass * rule.mass_weight()));
        sum.add(a, (rule.after(rates(n), Vector{}).acceleration + (rigid ? input : Vector{})) * -mass);
        for (int c = 0; c < 3; ++c) sum.tangent[3 * a + c][3 * b + c] += mass * rule.mass_weight();
      }
    }
  }

  /// Returns the size of its terms, kept clear of underflow.
  KANAME_INLINE double sum_residual(int column) const {
    const ColumnSearch& search = searches(column);
    const int base = first_node(column);
    double* r = &residual(3 * base);
    double scale = 1e-100;
    for (int i = 0; i < 6 * search.lines + 3; ++i) r[i] = 0;
    for (int e = 0; e < search.lines; ++e) {
      const LineTerms& line = terms(search.first_line + e);
      scale = precision::max(scale, line.scale);
      for (int i = 0; i < 9; ++i) r[6 * e + i] += line.force[i / 3][i % 3];
    }
    const Vector slip = input - rule.after(rates(base), increment(base)).velocity;
    for (int c = 0; c < 3; ++c) {
      r[c] = rigid ? 0 : r[c] + search.impedance[c] * slip[c];
      scale = precision::max(scale, rounded_share * search.impedance[c] * std::fabs(input[c]));
    }
    return scale;
  }

  KANAME_INLINE Band sum_tangent(int column) const {
    const ColumnSearch& search = searches(column);
    const Band matrix{&band(Band::width * 3 * first_node(column)), 6 * search.lines + 3};
    for (int i = 0; i < Band::width * matrix.size; ++i) matrix.entries[i] = 0;
    for (int e = 0; e < search.lines; ++e) {
      for (int i = 0; i < 9; ++i) {
        for (int j = rigid && e == 0 ? 3 : 0; j <= i; ++j)
          matrix(6 * e + i, 6 * e + j) += terms(search.first_line + e).tangent[i][j];
      }
    }
    for (int c = 0; c < 3; ++c) matrix(c, c) += rigid ? 1 : rule.damping_weight() * search.impedance[c];
    return matrix;
  }

  KANAME_INLINE double along_change(int column) const {
    double sum = 0;
    for (int i = 3 * first_node(column); i < 3 * end_node(column); ++i) sum += change(i) * residual(i);
    return sum;
  }

  KANAME_INLINE void move(int column, double share) const {
    for (int i = 3 * first_node(column); i < 3 * end_node(column); ++i)
      increment(i / 3)[i % 3] += share * change(i);
  }

  KANAME_INLINE void end_step(int column) const {
    for (int n = first_node(column); n < end_node(column); ++n) rates(n) = rule.after(rates(n), increment(n));
  }
};

}  // namespace kaname::dynamics
