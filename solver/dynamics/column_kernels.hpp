#pragma once

#include "solver/dynamics/chain.hpp"
#include "solver/dynamics/column.hpp"

/// Newton's iteration on the free-field columns: lines are linearised side by side, and then a team of
/// threads solves each column's system.
namespace kaname::dynamics {

struct ColumnLine {
  double height = 0;
  int column = 0;  ///< The line's first node is twice its own number plus this.
  int material = 0;
};

/// A line's out-of-balance force at a trial increment, and its derivative.
struct LineTerms {
  Triple<double> force[3]{};
  chain::Block tangent[3][3];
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

struct ColumnArrays {
  using Vector = Triple<double>;
  using Team = Kokkos::TeamPolicy<>::member_type;  ///< One for each column.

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
  precision::Array<Vector> increment, residual, change;
  precision::Array<chain::Link> links;
  precision::Array<chain::Pivot> middles, joints;  ///< Of the node within each line, and the one under it.

  KANAME_INLINE void begin_step(const Team& team) const {
    const int column = team.league_rank();
    for_nodes(team, [&](int n) { increment(n) = rule.guess(rates(n)); });
    if (team.team_rank() > 0) return;
    searches(column).length = 0;
    searches(column).done = false;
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
  KANAME_INLINE bool improve(const Team& team) const {
    ColumnSearch search = searches(team.league_rank());
    if (search.done) return false;
    const double scale = sum_residual(team);
    // A soft tangent overshoots where the soil unloads.
    if (search.length > 1e-6 && along_change(team) < -search.descent / 2) {
      move(team, -(search.length /= 2));
    } else if (unbalanced_nodes(team, 1e-10 * scale) == 0) {
      for_nodes(team, [&](int n) { rates(n) = rule.after(rates(n), increment(n)); });
      search.done = true;
    } else {
      find_change(team);
      search.descent = along_change(team);
      move(team, search.length = 1);
    }
    if (team.team_rank() == 0) searches(team.league_rank()) = search;
    return !search.done;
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
        sum.tangent[nodes / 3][nodes % 3].rows[axes / 3][axes % 3] +=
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
        for (int c = 0; c < 3; ++c) sum.tangent[a][b].rows[c][c] += mass * rule.mass_weight();
      }
    }
  }

  /// Ends when all of the team have.
  template <class Work>
  KANAME_INLINE void for_nodes(const Team& team, const Work& work) const {
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, first_node(team.league_rank()), end_node(team.league_rank())), work);
    team.team_barrier();
  }

  template <class Term>
  KANAME_INLINE double sum_nodes(const Team& team, const Term& term) const {
    double total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, first_node(team.league_rank()), end_node(team.league_rank())),
        [&](int n, double& sum) { sum += term(n); }, total);
    return total;
  }

  KANAME_INLINE Vector dashpot_force(int column) const {
    const int base = first_node(column);
    const Vector slip = input - rule.after(rates(base), increment(base)).velocity;
    const Vector& impedance = searches(column).impedance;
    return {impedance[0] * slip[0], impedance[1] * slip[1], impedance[2] * slip[2]};
  }

  /// Returns the size of its terms, kept clear of underflow.
  KANAME_INLINE double sum_residual(const Team& team) const {
    const int column = team.league_rank();
    const ColumnSearch& search = searches(column);
    for_nodes(team, [&](int n) {
      const int place = n - first_node(column);
      const int e = search.first_line + place / 2;
      Vector sum = place < 2 * search.lines ? terms(e).force[place % 2] : Vector{};
      if (place > 0 && place % 2 == 0) sum = sum + terms(e - 1).force[2];
      residual(n) = place > 0 ? sum : rigid ? Vector{} : sum + dashpot_force(column);
    });
    double scale = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, search.lines),
        [&](int e, double& most) { most = precision::max(most, terms(search.first_line + e).scale); },
        Kokkos::Max<double>(scale));
    for (int c = 0; c < 3; ++c)
      scale = precision::max(scale, rounded_share * search.impedance[c] * std::fabs(input[c]));
    return precision::max(scale, 1e-100);
  }

  KANAME_INLINE double unbalanced_nodes(const Team& team, double limit) const {
    return sum_nodes(team, [&](int n) {
      const Vector& r = residual(n);
      return std::fabs(r[0]) <= limit && std::fabs(r[1]) <= limit && std::fabs(r[2]) <= limit ? 0 : 1;
    });
  }

  KANAME_INLINE void find_change(const Team& team) const {
    const int column = team.league_rank();
    const ColumnSearch& search = searches(column);
    const auto lines_of_column =
        Kokkos::TeamThreadRange(team, search.first_line, search.first_line + search.lines);
    Kokkos::parallel_for(lines_of_column, [&](int e) {
      const auto& k = terms(e).tangent;
      const Vector* r = &residual(2 * e + column);
      const bool is_lowest = e == search.first_line;
      chain::Link link{k[0][0], k[0][2], k[2][2], is_lowest ? r[0] : Vector{}, r[2]};
      for (int c = 0; is_lowest && c < 3; ++c)
        link.lower.rows[c][c] += rule.damping_weight() * search.impedance[c];
      middles(e) = chain::eliminate(k[1][0], k[1][1], k[1][2], r[1], link);
      links(e) = link;
    });
    team.team_barrier();
    chain::solve(team, search.lines, rigid, &links(search.first_line), &joints(search.first_line),
                 &change(first_node(column)));
    Kokkos::parallel_for(lines_of_column, [&](int e) {
      Vector* x = &change(2 * e + column);
      x[1] = middles(e).solution(x[0], x[2]);
    });
    team.team_barrier();
  }

  KANAME_INLINE double along_change(const Team& team) const {
    return sum_nodes(team, [&](int n) { return dot(change(n), residual(n)); });
  }

  KANAME_INLINE void move(const Team& team, double share) const {
    for_nodes(team, [&](int n) { increment(n) = increment(n) + change(n) * share; });
  }
};

}  // namespace kaname::dynamics
