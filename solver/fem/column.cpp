#include "solver/fem/column.hpp"

#include <Eigen/SparseCholesky>

#include "core/error.hpp"

namespace kaname::fem {
namespace {

constexpr double line_gauss[2] = {-root_third, root_third};

Point line_shapes(double xi) { return {xi * (xi - 1) / 2, 1 - xi * xi, xi * (xi + 1) / 2}; }
Point line_slopes(double xi, double height) { return 2 / height * Point{xi - 0.5, -2 * xi, xi + 0.5}; }

Deviator<double> vertical_deviator(const Point& gradient) {
  return deviator_of(Tensor<double>{0, 0, gradient[2], 0, gradient[1], gradient[0]});
}

Eigen::Map<Eigen::VectorXd> as_vector(std::vector<Point>& points) {
  return {points.front().data(), static_cast<Eigen::Index>(3 * points.size())};
}

}  // namespace

/// The out-of-balance force at a trial increment, and its derivative.
struct Column::Linearisation {
  std::vector<Point> residual;
  std::vector<Eigen::Triplet<double>> tangent;
  double scale = 1e-100;  ///< The largest of the forces that cancel in the residual, kept clear of underflow.
};

Column::Column(const mesh::SideProfile& profile, double base, const std::vector<Material>& materials,
               const Relaxation& relaxation, const std::optional<Point>& impedance)
    : relaxation_(relaxation), impedance_(impedance) {
  const double shortest = (profile.back().top - base) / 400;
  double bottom = base;
  for (const mesh::Stratum& stratum : profile) {
    moduli_.push_back(step_moduli(materials[stratum.material], relaxation));
    springs_.push_back(fit_springs(materials[stratum.material]));
    const GaussPoint at_rest{.springs = std::vector<Deviator<double>>(springs_.back().size())};
    const double thickness = stratum.top - bottom;
    const int count =
        static_cast<int>(std::ceil(thickness / std::max(stratum.element_size / 2, shortest) - 1e-3));
    for (int i = 0; i < count; ++i) {
      lines_.push_back({bottom + i * thickness / count,
                        thickness / count,
                        static_cast<int>(moduli_.size()) - 1,
                        {at_rest, at_rest}});
    }
    bottom = stratum.top;
  }
  velocity_.resize(2 * lines_.size() + 1);
  acceleration_.resize(velocity_.size());
}

void Column::start(const Point& acceleration) {
  std::fill(acceleration_.begin() + 1, acceleration_.end(), acceleration);
}

// Returns the derivative of the traction on a horizontal plane by the gradient.
std::array<Point, 3> Column::strain_point(const Line& line, const Point& gradient_increment,
                                          GaussPoint& point) const {
  const Moduli& moduli = moduli_[line.stratum];
  point.gradient = point.gradient + gradient_increment;
  Deviator<double> deviator = vertical_deviator(point.gradient);
  Relief<double> relief;
  for (std::size_t s = 0; s < point.springs.size(); ++s) {
    const Spring& spring = springs_[line.stratum][s];
    strain_spring<true>(spring, vertical_deviator(gradient_increment), point.springs[s], relief);
    for (int i = 0; i < 5; ++i)
      deviator[i] -= spring.share * (vertical_deviator(point.gradient)[i] - point.springs[s][i]);
  }
  for (int i = 0; i < 6; ++i) {
    const double springs =
        moduli.shear * stress_of(deviator)[i] + (i < 3 ? moduli.bulk * point.gradient[2] : 0);
    point.stress[i] = springs;
    for (int l = 0; l < mechanisms; ++l) {
      point.stress[i] -= point.memory[l][i];
      point.memory[l][i] = relaxation_.decay[l] * point.memory[l][i] + moduli.feed[l] * springs;
    }
  }
  constexpr int axis_to_entry[3] = {4, 3, 1};
  constexpr double axis_to_factor[3] = {1, 1, 2 * root_third};
  std::array<Point, 3> tangent{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double kept = (i == j ? 1 - relief.isotropic : 0) -
                          relief.directional[relief_entry(axis_to_entry[i], axis_to_entry[j])];
      tangent[i][j] = moduli.shear * axis_to_factor[i] * axis_to_factor[j] * kept;
    }
  }
  tangent[2][2] += moduli.bulk;
  return tangent;
}

Column::Linearisation Column::linearise(const std::vector<Point>& increment, const Point& input) {
  constexpr double mass_pattern[3][3] = {{4, 2, -1}, {2, 16, 2}, {-1, 2, 4}};
  const double rate = 2 / relaxation_.step;
  Linearisation at{.residual = std::vector<Point>(increment.size())};
  const auto add_force = [&](int node, const Point& force) {
    at.residual[node] = at.residual[node] + force;
    at.scale = std::max(at.scale, norm(force));
  };
  const auto add_tangent = [&](int row, int column, double value) {
    if (row >= column && (impedance_ || column >= 3)) at.tangent.emplace_back(row, column, value);
  };
  trial_ = lines_;
  for (int e = 0; e < trial_.size(); ++e) {
    Line& line = trial_[e];
    for (int q = 0; q < 2; ++q) {
      const Point slopes = line_slopes(line_gauss[q], line.height);
      const Point gradient =
          slopes[0] * increment[2 * e] + slopes[1] * increment[2 * e + 1] + slopes[2] * increment[2 * e + 2];
      const std::array<Point, 3> tangent = strain_point(line, gradient, line.points[q]);
      const Tensor<double>& stress = line.points[q].stress;
      // Ground at rest has no stress, but keeps the rounding error of its permanent strain.
      at.scale = std::max(at.scale, 1e-3 * moduli_[line.stratum].shear * norm(line.points[q].gradient));
      for (int a = 0; a < 3; ++a)
        add_force(2 * e + a, -line.height / 2 * slopes[a] * Point{stress[5], stress[4], stress[2]});
      for (int i = 0; i < 9; ++i) {
        for (int j = 0; j < 9; ++j) {
          add_tangent(6 * e + i, 6 * e + j,
                      line.height / 2 * slopes[i / 3] * slopes[j / 3] * tangent[i % 3][j % 3]);
        }
      }
    }
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) {
        const double mass = moduli_[line.stratum].density * line.height / 30 * mass_pattern[a][b];
        const int n = 2 * e + b;
        add_force(2 * e + a, -mass * rate * rate * increment[n]);
        add_force(2 * e + a,
                  mass * (2 * rate * velocity_[n] + acceleration_[n] - (impedance_ ? Point{} : input)));
        for (int c = 0; c < 3; ++c) add_tangent(3 * (2 * e + a) + c, 3 * n + c, mass * rate * rate);
      }
    }
  }
  for (int c = 0; c < 3; ++c) {
    const double slip = input[c] - (rate * increment[0][c] - velocity_[0][c]);
    at.residual[0][c] = impedance_ ? at.residual[0][c] + (*impedance_)[c] * slip : 0;
    at.tangent.emplace_back(c, c, impedance_ ? rate * (*impedance_)[c] : 1);
  }
  return at;
}

void Column::advance(const Point& input) {
  constexpr int max_iterations = 200;
  const auto size = static_cast<Eigen::Index>(3 * velocity_.size());
  std::vector<Point> increment(velocity_.size());
  as_vector(increment) = relaxation_.step * as_vector(velocity_);
  Eigen::SparseMatrix<double> tangent(size, size);
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Lower, Eigen::NaturalOrdering<int>> factor;
  Linearisation at = linearise(increment, input);
  for (int iteration = 0; !(as_vector(at.residual).lpNorm<Eigen::Infinity>() <= 1e-10 * at.scale);
       ++iteration) {
    if (iteration == max_iterations) {
      throw SolutionError(
          "the free-field column found no equilibrium. Shorten time.step, or check the motion's scale and "
          "units.");
    }
    tangent.setFromTriplets(at.tangent.begin(), at.tangent.end());
    Eigen::VectorXd change = factor.compute(tangent).solve(as_vector(at.residual));
    const double descent = change.dot(as_vector(at.residual));
    as_vector(increment) += change;
    // A soft tangent overshoots where the soil unloads.
    at = linearise(increment, input);
    for (double length = 1; length > 1e-6 && change.dot(as_vector(at.residual)) < -descent / 2;) {
      as_vector(increment) -= (length /= 2) * change;
      at = linearise(increment, input);
    }
  }
  lines_.swap(trial_);
  const double rate = 2 / relaxation_.step;
  as_vector(acceleration_) =
      rate * (rate * as_vector(increment) - 2 * as_vector(velocity_)) - as_vector(acceleration_);
  as_vector(velocity_) = rate * as_vector(increment) - as_vector(velocity_);
}

Column::Place Column::place(double z) const {
  const auto above = std::ranges::upper_bound(lines_, z, {}, &Line::bottom);
  const int e = std::max(static_cast<int>(above - lines_.begin()) - 1, 0);
  return {e, std::clamp(2 * (z - lines_[e].bottom) / lines_[e].height - 1, -1.0, 1.0)};
}

Point Column::velocity(const Place& at) const {
  const Point shapes = line_shapes(at.xi);
  const Point* v = &velocity_[2 * at.element];
  return shapes[0] * v[0] + shapes[1] * v[1] + shapes[2] * v[2];
}

Tensor<double> Column::stress(const Place& at) const {
  const auto& [lower, upper] = lines_[at.element].points;
  const double share = (1 + at.xi / root_third) / 2;
  Tensor<double> stress{};
  for (int i = 0; i < 6; ++i) stress[i] = (1 - share) * lower.stress[i] + share * upper.stress[i];
  return stress;
}

}  // namespace kaname::fem
