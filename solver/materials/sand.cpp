#include "solver/materials/sand.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/materials/sand_law.hpp"

namespace kaname::materials {
namespace {

constexpr double densest_blow_count = 46;

double resistance_of_blow_count(double n) {
  return std::exp(n / 14.1 + std::pow(n / 126, 2) - std::pow(n / 23.6, 3) + std::pow(n / 25.4, 4) - 2.8);
}

double overburden_factor(const Sand& sand) {
  constexpr double atmosphere = 101325;
  const double slope = 1 / std::max(18.9 - 2.55 * std::sqrt(sand.blow_count), 1 / 0.3);
  return std::clamp(1 - slope * std::log(sand.vertical_stress / atmosphere), 0.3, 1.1);
}

/// One point of sand, and its history.
struct Specimen {
  static constexpr double rounding = 0;
  using Strain = Deviator<double>;

  Strain layer(int s) const { return layers[s]; }
  Strain keep(int s, const Strain& strain) const { return layers[s] = strain; }
  double peak() const { return loss; }
  void keep_peak(double value) const { loss = value; }

  mutable Strain layers[sand_springs + 1]{};
  mutable double loss = 0;
};

double cycles_within(const Material& material, double stress_ratio, double most) {
  SandLaw law(material);
  law.is_saturated = true;
  const double amplitude = stress_ratio * material.sand.vertical_stress / material.shear_modulus();
  const Specimen specimen;
  double strain = 0;
  double stress = 0;
  for (int half = 0; half < 2 * most; ++half) {
    const double sign = half % 2 == 0 ? 1 : -1;
    while (sign * stress < amplitude) {
      const double step = sign * (amplitude + std::abs(strain)) / 20;
      strain += step;
      stress = strain - law.commit(specimen, Specimen::Strain{step}, Specimen::Strain{strain})[0];
      if (std::abs(strain) > 0.03) return 0.25 + half / 2.0;
    }
  }
  return std::numeric_limits<double>::infinity();
}

}  // namespace

double blow_count_of_density(double relative_density) {
  return densest_blow_count * relative_density * relative_density;
}

double relative_density(const Sand& sand) { return std::sqrt(sand.blow_count / densest_blow_count); }

double blow_count_of_resistance(double resistance) {
  double low = 0;
  double high = densest_blow_count;
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (resistance_of_blow_count(middle) > resistance ? high : low) = middle;
  }
  return low;
}

void calibrate(Material& material) {
  Sand& sand = material.sand;
  if (sand.resistance == 0)
    sand.resistance = resistance_of_blow_count(sand.blow_count) * overburden_factor(sand);
  material.strength = 0.5878 * material.mean_stress;
  material.springs = sand_springs;
  double low = 1e-2;
  double high = 1e5;
  for (int i = 0; i < 14; ++i) {
    sand.work = std::sqrt(low * high);
    (cycles_within(material, sand.resistance, 15) > 15 ? high : low) = sand.work;
  }
}

double cycles_to_liquefaction(const Material& material, double stress_ratio) {
  return cycles_within(material, stress_ratio, 1000);
}

double reconsolidation_strain(const Sand& sand, double peak_strain) {
  return 1.5 * std::exp(-2.5 * relative_density(sand)) * std::min(peak_strain, 0.08);
}

std::vector<Spring> hyperbola_springs(double reference_strain) {
  std::vector<Spring> springs;
  double x = 0.04;
  double stress = x;
  double before = 1;
  for (int s = 0; s < sand_springs; ++s) {
    const double next = 2.6 * x;
    const double after = s + 1 < sand_springs ? (next / (1 + next) - stress) / (next - x) : 0;
    springs.push_back({before - after, x * reference_strain});
    before = after;
    stress = next / (1 + next);
    x = next;
  }
  return springs;
}

SandLaw::SandLaw(const Material& material)
    : is_saturated(material.sand.is_saturated),
      reference(material.strength / material.shear_modulus()),
      per_work(1 / material.sand.work) {
  std::ranges::copy(hyperbola_springs(1), springs);
}

}  // namespace kaname::materials
