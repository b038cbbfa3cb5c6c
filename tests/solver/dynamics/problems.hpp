#pragma once

#include <functional>
#include <numbers>

#include "mesh/generator.hpp"
#include "mesh/prepare.hpp"
#include "solver/dynamics/simulation.hpp"
#include "tests/support/measure.hpp"

namespace kaname::dynamics {

using parallel::Communicator;
using std::numbers::pi;

/// A vector at each step's end.
using History = std::vector<Point>;

/// A Ricker wavelet of acceleration: the second derivative of a Gaussian bump of displacement.
struct Wavelet {
  double frequency = 0;  ///< Of the spectrum's peak. Past three times that, under 0.3 % of it is left.
  double centre = 0;

  double velocity(double time) const { return (time - centre) * std::exp(-square(time)); }
  double acceleration(double time) const { return (1 - 2 * square(time)) * std::exp(-square(time)); }

 private:
  double square(double time) const { return std::pow(pi * frequency * (time - centre), 2); }
};

inline materials::Material yielding(materials::Material material) {
  material.model = materials::SoilModel::ramberg_osgood;
  material.reference_strain = 1e-3;
  material.max_damping = 0.2;
  return material;
}

/// At rest, with no load.
inline Problem problem_on(const Communicator& comm, mesh::Mesh whole,
                          std::vector<materials::Material> materials, double step, int steps) {
  mesh::prepare(whole, "test mesh");
  return {.part = mesh::distribute(comm, std::move(whole)),
          .materials = std::move(materials),
          .step = step,
          .steps = steps,
          .solver = multigrid::preset_settings(multigrid::Preset::gamera, 1e-8)};
}

inline void shake(Problem& problem, const std::function<Point(double)>& acceleration) {
  for (int n = 0; n <= problem.steps; ++n) problem.acceleration.push_back(acceleration(n * problem.step));
}

struct Outcome {
  std::vector<History> velocities;  ///< By receiver.
  Statistics statistics;
};

inline Outcome run(const Communicator& comm, const Problem& problem, const std::vector<Point>& receivers) {
  Simulation simulation(comm, problem);
  for (const Point& receiver : receivers) EXPECT_TRUE(simulation.watch(receiver));
  std::vector<History> velocities(receivers.size());
  while (simulation.steps_done() < problem.steps) {
    simulation.advance();
    const std::vector<Motion> motion = simulation.sample();
    for (std::size_t r = 0; r < receivers.size(); ++r) velocities[r].push_back(motion[r].velocity);
  }
  EXPECT_LE(simulation.statistics().max_residual, problem.solver.tolerance);
  return {velocities, simulation.statistics()};
}

}  // namespace kaname::dynamics
