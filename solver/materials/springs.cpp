#include "solver/materials/springs.hpp"

#include <Eigen/Cholesky>
#include <numbers>

#include "solver/materials/sand.hpp"

namespace kaname::materials {
namespace {

constexpr int backbone_samples = 600;

/// Evenly in the logarithm.
double sample_strain(double i) { return max_fitted_strain * std::pow(1e6, i / (backbone_samples - 1) - 1); }

/// Chords of equal length in this measure miss the backbone by equal fractions, but for a weight that favours
/// the small strains, which all ground passes through.
std::vector<double> place_radii(const std::vector<double>& stress, int count) {
  std::vector<double> measure(backbone_samples - 1);
  const auto slope = [&](int i) {
    return (stress[i + 1] - stress[i]) / (sample_strain(i + 1) - sample_strain(i));
  };
  for (int i = 1; i < measure.size(); ++i) {
    const double width = (sample_strain(i + 1) - sample_strain(i - 1)) / 2;
    const double ratio = stress[i] / sample_strain(i);
    const double importance = 1 / (1.3 - ratio);
    measure[i] =
        measure[i - 1] + std::sqrt(importance * std::max(slope(i - 1) - slope(i), 0.0) * width / stress[i]);
  }
  std::vector<double> radii;
  for (int s = 0; s < count; ++s) {
    const double target = measure.back() * (s + 0.5) / count;
    const auto above = std::ranges::upper_bound(measure, target);
    radii.push_back(sample_strain(above - measure.begin() - (*above - target) / (*above - above[-1])));
  }
  // A backbone that has bent before the first sample needs a corner where its tangent there leaves G0's line.
  if (stress[0] < 0.99 * sample_strain(0))
    radii[0] = (stress[0] - slope(0) * sample_strain(0)) / (1 - slope(0));
  return radii;
}

/// Least squares, in which columns that would get a negative factor are left out, the worst first.
Eigen::VectorXd fit_without_negatives(Eigen::MatrixXd columns, const Eigen::VectorXd& target) {
  for (;;) {
    // LDLT gives a column of zeros the factor zero.
    const Eigen::MatrixXd normal = columns.transpose().lazyProduct(columns);
    Eigen::VectorXd factors = normal.ldlt().solve(columns.transpose().lazyProduct(target));
    Eigen::Index least = 0;
    if (!(factors.minCoeff(&least) < 0)) return factors;
    columns.col(least).setZero();
  }
}

std::vector<Spring> fit_backbone(const Material& material) {
  if (material.model == SoilModel::table) {
    std::vector<Spring> corners = corner_springs(material.curve);
    while (std::ssize(corners) < material.springs) corners.push_back({0, 2 * corners.back().radius});
    if (std::ssize(corners) == material.springs) return corners;
  }
  std::vector<double> stress(backbone_samples);
  for (int i = 0; i < backbone_samples; ++i)
    stress[i] = sample_strain(i) * modulus_ratio(material, sample_strain(i));
  const std::vector<double> radii = place_radii(stress, material.springs);

  // Least squares on the relative error of the stress, strain - sum of share * max(strain - radius, 0).
  const auto count = static_cast<int>(radii.size());
  Eigen::MatrixXd slack(backbone_samples, count);
  Eigen::VectorXd deficit(backbone_samples);
  for (int i = 0; i < backbone_samples; ++i) {
    for (int s = 0; s < count; ++s) slack(i, s) = std::max(sample_strain(i) - radii[s], 0.0) / stress[i];
    deficit[i] = sample_strain(i) / stress[i] - 1;
  }
  const Eigen::VectorXd shares = fit_without_negatives(slack, deficit);

  // The fit must not soften.
  std::vector<Spring> springs;
  double left = 1;
  for (int s = 0; s < count; ++s) {
    springs.push_back({std::min(shares[s], left), radii[s]});
    left -= springs.back().share;
  }
  return springs;
}

}  // namespace

std::vector<Spring> fit_springs(const Material& material) {
  if (!material.yields()) return {};
  if (material.model == SoilModel::liquefiable)
    return hyperbola_springs(material.strength / material.shear_modulus());
  std::vector<Spring> springs = fit_backbone(material);
  if (material.has_reduced_loops()) reduce_loops(material, springs);
  return springs;
}

Cycle cycle_of(const std::vector<Spring>& springs, double amplitude) {
  double stress = amplitude;
  double area = 0;
  for (const Spring& spring : springs) {
    const double slip = std::max(amplitude - spring.radius, 0.0);
    stress -= spring.share * slip;
    area += 4 * spring.looped * spring.radius * slip;
  }
  return {stress / amplitude, area / (2 * std::numbers::pi * stress * amplitude)};
}

}  // namespace kaname::materials
