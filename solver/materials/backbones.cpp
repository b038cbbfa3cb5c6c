#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "solver/materials/springs.hpp"

namespace kaname::materials {
namespace {

/// 1/g = 1 + (2 g strain / reference)^p, which rises in g on the right and falls on the left.
double ramberg_osgood_ratio(const Material& material, double strain) {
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

/// The lesser root of theta x g^2 - (1 + x) g + 1 = 0, where x is the elastic stress over the strength.
double gqh_ratio(const Material& material, double strain) {
  const auto [first, rise, middle, weight, power] = material.theta;
  const double x = material.shear_modulus() * strain / material.strength;
  const double risen = weight * std::pow(x, power);
  const double theta = std::min(first + rise * risen / (std::pow(middle, power) + risen), 1.0);
  return 2 / (1 + x + std::sqrt((1 - x) * (1 - x) + 4 * (1 - theta) * x));
}

/// Stresses are over G0.
struct Corner {
  double strain = 0;
  double stress = 0;
};

double chord_slope(const Corner& from, const Corner& to) {
  return (to.stress - from.stress) / (to.strain - from.strain);
}

}  // namespace

double modulus_ratio(const Material& material, double strain) {
  switch (material.model) {
    case SoilModel::ramberg_osgood:
      return ramberg_osgood_ratio(material, strain);
    case SoilModel::darendeli:
      if (material.strength > 0) return gqh_ratio(material, strain);
      return 1 / (1 + std::pow(strain / material.reference_strain, 0.919));
    case SoilModel::gqh:
      return gqh_ratio(material, strain);
    case SoilModel::table:
      return cycle_of(corner_springs(material.curve), strain).ratio;
    case SoilModel::liquefiable:
      return 1 / (1 + material.shear_modulus() * strain / material.strength);
    default:
      return 1;
  }
}

double trusted_strain(const Material& material) {
  constexpr double most_tested_strain = 0.01;
  if (!material.yields()) return std::numeric_limits<double>::infinity();
  if (material.model == SoilModel::table) return std::min(material.curve.back().strain, max_fitted_strain);
  return material.model == SoilModel::darendeli && material.strength == 0 ? most_tested_strain
                                                                          : max_fitted_strain;
}

std::vector<Spring> corner_springs(const std::vector<CurvePoint>& curve) {
  std::vector<Corner> corners(1);
  for (const auto& [strain, ratio] : curve) {
    const Corner next{strain, ratio * strain};
    if (next.stress <= corners.back().stress) continue;
    while (corners.size() > 1 &&
           chord_slope(corners.end()[-2], corners.back()) <= chord_slope(corners.back(), next)) {
      corners.pop_back();
    }
    corners.push_back(next);
  }
  std::vector<Spring> springs;
  double before = 1;
  for (std::size_t k = 1; k < corners.size(); ++k) {
    const Corner& corner = corners[k];
    const double after = k + 1 < corners.size() ? chord_slope(corner, corners[k + 1]) : 0;
    // The first point may lie below G0's line, which the chord after it then leaves earlier.
    const double radius = k == 1 ? (corner.stress - after * corner.strain) / (1 - after) : corner.strain;
    springs.push_back({before - after, radius});
    before = after;
  }
  return springs;
}

}  // namespace kaname::materials
