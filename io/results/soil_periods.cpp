#include "io/results/soil_periods.hpp"

#include <numbers>

#include "mesh/city/buildings.hpp"
#include "mesh/city/plane.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::results {
namespace {

/// Under each building. The softest counts, as one may run down a pile.
constexpr int lines_each = 3;

/// What lies under a footing.
class Bed {
 public:
  Bed(const dynamics::Problem& problem, std::vector<fem::Stretch> stretches, double base)
      : problem_(problem) {
    std::erase_if(stretches, [&](const fem::Stretch& one) { return one.bottom > base - 1e-3; });
    const auto modulus = [&](int k) { return problem.materials[stretches[k].material].shear_modulus(); };
    // A foundation that is no stiffer than what it stands on is only more ground.
    const bool is_embedded = stretches.size() > 1 && modulus(0) > modulus(1);
    level_ = is_embedded ? stretches[0].bottom : base;
    depth_ = base - level_;
    layers_.assign(stretches.begin() + (is_embedded ? 1 : 0), stretches.end());
  }

  /// The displacement at a height over the footing, for a unit force there.
  double flexibility(double half_width, double ratio, double height) const {
    const double b = half_width, sunk = depth_ / b;
    const double sway = b * (6.8 * std::pow(ratio, 0.65) + 0.8 * ratio + 1.6) *
                        (1 + (0.33 + 1.34 / (1 + ratio)) * std::pow(sunk, 0.8)) /
                        mean_compliance(2, 0.65 * b * std::sqrt(4 * ratio / std::numbers::pi), 1);
    const double rocking =
        b * b * b * (3.2 * ratio + 0.8) * (1 + sunk + 1.6 / (0.35 + ratio) * sunk * sunk) /
        mean_compliance(1, 2.1 * b * std::pow(16 * ratio / (3 * std::numbers::pi), 0.25), 3);
    // The two are coupled as if the soil pushed at a third of the embedment.
    return 1 / sway +
           std::pow(height + 2 * depth_ / 3, 2) / std::max(rocking - sway * depth_ * depth_ / 9, rocking / 2);
  }

  bool is_empty() const { return layers_.empty(); }

 private:
  /// Of (`whole` - Poisson's ratio) / G, where the share of the flexibility below a depth z is that of a
  /// cone: (apex / (apex + z))^power. A rigid base has none.
  double mean_compliance(double whole, double apex, int power) const {
    const auto below = [&](double z) {
      return std::pow(apex / (apex + level_ - std::min(z, level_)), power);
    };
    const auto compliance = [&](const materials::Material& material) {
      const double squared = std::pow(material.vp / material.vs, 2);
      return (whole - (squared - 2) / (2 * squared - 2)) / material.shear_modulus();
    };
    double sum = 0;
    for (const fem::Stretch& one : layers_)
      sum += (below(one.top) - below(one.bottom)) * compliance(problem_.materials[one.material]);
    if (problem_.kind == dynamics::MotionKind::within) return sum;
    return sum + below(layers_.back().bottom) *
                     compliance(problem_.halfspace.value_or(problem_.materials[layers_.back().material]));
  }

  const dynamics::Problem& problem_;
  double level_ = 0;  ///< Of the footing's underside.
  double depth_ = 0;
  std::vector<fem::Stretch> layers_;
};

}  // namespace

std::vector<double> periods_on_soil(const parallel::Communicator& comm, const dynamics::Problem& problem,
                                    const std::vector<mesh::Building>& buildings) {
  std::vector<mesh::Point2> lines;
  for (const mesh::Building& building : buildings) {
    const double reach = 0.13 * std::sqrt(city::area(building.footprint));
    for (int k = -1; k < lines_each - 1; ++k) {
      const mesh::Point2 at{building.inside[0] + k * reach, building.inside[1] + 0.7 * k * reach};
      lines.push_back(city::encloses(building.footprint, at) ? at : building.inside);
    }
  }
  comm.broadcast(lines);
  const std::vector<std::vector<fem::Stretch>> stretches = fem::stretches_on(comm, problem.part, lines);
  std::vector<double> periods;
  for (std::size_t k = 0; k < stretches.size() / lines_each; ++k) {
    const terms::Modes modes(problem.sticks[k]);
    const double half_width = std::sqrt(3.0) * city::least_gyration(buildings[k].footprint);
    const double ratio = std::max(city::area(buildings[k].footprint) / (4 * half_width * half_width), 1.0);
    double flexibility = NAN;
    for (int line = 0; line < lines_each; ++line) {
      const Bed bed(problem, stretches[lines_each * k + line], buildings[k].base);
      if (!bed.is_empty())
        flexibility = std::fmax(flexibility, bed.flexibility(half_width, ratio, modes.height));
    }
    periods.push_back(std::hypot(modes.period, 2 * std::numbers::pi * std::sqrt(modes.mass * flexibility)));
  }
  return periods;
}

}  // namespace kaname::results
