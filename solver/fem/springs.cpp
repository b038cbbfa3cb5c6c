#include "solver/fem/springs.hpp"

#include <Eigen/Cholesky>
#include <numbers>

namespace kaname::fem {
namespace {

constexpr int backbone_samples = 600;

/// From 1e-7 to 10 %, evenly in the logarithm.
double sample_strain(double i) { return 1e-7 * std::pow(1e6, i / (backbone_samples - 1)); }

/// Chords of equal length in this measure miss the backbone by equal fractions. Strains far beyond the one
/// that halves the modulus, which little ground reaches, count for less.
std::vector<double> place_radii(const std::vector<double>& stress, int count) {
  std::vector<double> measure(backbone_samples - 1);
  const auto slope = [&](int i) {
    return (stress[i + 1] - stress[i]) / (sample_strain(i + 1) - sample_strain(i));
  };
  for (int i = 1; i < measure.size(); ++i) {
    const double width = (sample_strain(i + 1) - sample_strain(i - 1)) / 2;
    const double ratio = stress[i] / sample_strain(i);
    const double importance = std::min(1.0, 25 * ratio * ratio) / (1.02 - ratio);
    measure[i] =
        measure[i - 1] + std::sqrt(importance * std::max(slope(i - 1) - slope(i), 0.0) * width / stress[i]);
  }
  std::vector<double> radii;
  for (int s = 0; s < count; ++s) {
    const double target = measure.back() * (s + 0.5) / count;
    const auto above = std::ranges::upper_bound(measure, target);
    radii.push_back(sample_strain(above - measure.begin() - (*above - target) / (*above - above[-1])));
  }
  return radii;
}

}  // namespace

double modulus_ratio(const Material& material, double strain) {
  if (!material.yields()) return 1;
  // Ramberg-Osgood: 1/g = 1 + (2 g strain / reference)^p, which rises in g on the right and falls on the
  // left.
  const double h = std::numbers::pi * material.max_damping;
  const double power = 2 * h / (2 - h);
  double low = 0;
  double high = 1;
  for (int i = 0; i < 50; ++i) {
    const double g = (low + high) / 2;
    (g * (1 + std::pow(2 * g * strain / material.reference_strain, power)) > 1 ? high : low) = g;
  }
  return low;
}

std::vector<Spring> fit_springs(const Material& material) {
  if (!material.yields()) return {};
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
  const Eigen::MatrixXd normal = slack.transpose().lazyProduct(slack);
  const Eigen::VectorXd shares = normal.ldlt().solve(slack.transpose().lazyProduct(deficit));

  // The fit must stay convex and must not soften.
  std::vector<Spring> springs;
  double left = 1;
  for (int s = 0; s < count; ++s) {
    springs.push_back({std::clamp(shares[s], 0.0, left), radii[s]});
    left -= springs.back().share;
  }
  return springs;
}

}  // namespace kaname::fem
