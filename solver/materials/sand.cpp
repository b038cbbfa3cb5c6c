#include "solver/materials/sand.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/materials/sand_law.hpp"

namespace kaname::materials {
namespace {

constexpr double densest_blow_count = 46;
constexpr double friction = 0.625;  ///< The tangent of 32 degrees.

double resistance_of_blow_count(double n) {
  return std::exp(n / 14.1 + std::pow(n / 126, 2) - std::pow(n / 23.6, 3) + std::pow(n / 25.4, 4) - 2.8);
}

double overburden_factor(const Sand& sand) {
  constexpr double atmosphere = 101325;
  const double slope = 1 / std::max(18.9 - 2.55 * std::sqrt(sand.blow_count), 1 / 0.3);
  return std::clamp(1 - slope * std::log(sand.vertical_stress / atmosphere), 0.3, 1.1);
}

double cycles_within(const Material& material, double stress_ratio, double most) {
  SandLaw law(material);
  law.is_saturated = true;
  const double amplitude = stress_ratio * material.sand.vertical_stress / material.shear_modulus();
  const SandPoint specimen;
  double strain = 0;
  double stress = 0;
  double peak = 0;
  for (int half = 0; half < 2 * most; ++half) {
    const double sign = half % 2 == 0 ? 1 : -1;
    for (bool has_turned = false; !has_turned && std::abs(strain) < 10 * liquefied_strain;) {
      SandPoint::Strain steps[1] = {{sign * (amplitude + std::abs(strain)) / 12}};
      // The last step is cut back until it ends at the amplitude.
      for (int cut = 0; cut < 4; ++cut) {
        InelasticStress<double> changes[1];
        law.trial<false>(specimen, steps, changes);
        const double rise = sign * (steps[0][0] - changes[0].stress[0]), wanted = amplitude - sign * stress;
        if (rise <= 1.02 * wanted) break;
        steps[0][0] *= std::max(wanted, 0.0) / rise;
      }
      strain += steps[0][0];
      stress = strain - law.commit(specimen, steps[0], SandPoint::Strain{strain})[0];
      has_turned = sign * stress > 0.995 * amplitude;
    }
    if (std::abs(strain) > liquefied_strain)
      return std::max(0.25 + (half - (std::abs(strain) - liquefied_strain) / (std::abs(strain) - peak)) / 2,
                      0.25);
    peak = std::max(peak, std::abs(strain));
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
    sand.resistance =
        std::min(resistance_of_blow_count(sand.blow_count) * overburden_factor(sand), most_resistance);
  material.strength = friction * sand.vertical_stress;
  material.springs = sand_springs;
  double low = 1e-3;
  double high = 1e3;
  for (int i = 0; i < 14; ++i) {
    sand.contraction = std::sqrt(low * high);
    (cycles_within(material, sand.resistance, 16) > 15 ? low : high) = sand.contraction;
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
  double x = 0.06;
  double stress = x;
  double before = 1;
  for (int s = 0; s < sand_springs; ++s) {
    const double next = 2.7 * x;
    const double after = s + 1 < sand_springs ? (next / (1 + next) - stress) / (next - x) : 0;
    springs.push_back({before - after, x * reference_strain});
    before = after;
    stress = next / (1 + next);
    x = next;
  }
  return springs;
}

// The constants here and in the header are fitted to PM4Sand's cycles and columns: see docs/liquefaction.md.
SandLaw::SandLaw(const Material& material)
    : is_saturated(material.sand.is_saturated),
      reference(material.strength / material.shear_modulus()),
      contraction(material.sand.contraction) {
  const Sand& sand = material.sand;
  const double denser = relative_density(sand) - 0.55;
  dilation_slope = 50 * std::exp(2 * denser);
  rebound_slope = 6 * dilation_slope;
  const double mobile_cycles = 1.3 * std::exp(2.5 * denser);
  // Sand that is too dense to contract also gains little slack.
  slack_growth =
      std::min(1.0, contraction / 0.03) * liquefied_strain * friction / (2 * mobile_cycles * sand.resistance);

  // Wear is the path of the friction, weighed by a power of the share of the springs that slip along it.
  std::ranges::copy(hyperbola_springs(1), springs);
  const auto wear = [](double slipping, int power) { return (1 - slipping) * std::pow(slipping, power); };
  double slipping = 0;
  for (int s = 0; s < sand_springs; slipping += springs[s++].share) {
    early_wear[s] = 3 * (wear(slipping + springs[s].share, 1) - wear(slipping, 1));
    late_wear[s] = 1.3 * (wear(slipping + springs[s].share, 8) - wear(slipping, 8));
  }
}

}  // namespace kaname::materials
