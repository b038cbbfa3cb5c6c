#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "app/checker/kernels.hpp"
#include "mesh/generator.hpp"
#include "mesh/prepare.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::checker {
namespace {

/// Shaken from below by `acceleration(time)`, between free-field sides.
dynamics::Problem shaken(const mesh::Layout& layout, std::vector<materials::Material> materials, int steps,
                         const std::function<Point(double)>& acceleration) {
  mesh::Mesh whole = mesh::generate(layout);
  mesh::prepare(whole, "the checker's mesh");
  dynamics::Problem problem{.part = mesh::distribute(parallel::Communicator::self(), std::move(whole)),
                            .materials = std::move(materials),
                            .step = 0.005,
                            .steps = steps};
  for (int n = 0; n <= steps; ++n) problem.acceleration.push_back(acceleration(n * problem.step));
  return problem;
}

struct Response {
  Points velocities;  ///< At a point of the surface, after each step.
  int fallbacks = 0;
};

Response respond(dynamics::Problem problem, multigrid::Preset preset) {
  problem.solver = multigrid::preset_settings(preset, 1e-8);
  dynamics::Simulation simulation(parallel::Communicator::self(), problem);
  simulation.watch({1, 1, 0});
  Response response;
  while (simulation.steps_done() < problem.steps) {
    simulation.advance();
    response.velocities.push_back(simulation.sample()[0].velocity);
  }
  response.fallbacks = simulation.statistics().precision_fallbacks;
  return response;
}

// The surface of a uniform half-space moves as its outcrop does, later by the wave's time from the base.
void visit_plane_wave(const Visit& visit) {
  constexpr double depth = 2;
  constexpr double rise = 25;
  const materials::Material rock{.vs = 200, .vp = 400, .density = 2000};
  const auto problem = shaken({{2, 2}, {{0, depth}}, {}, {"rock"}, {2}}, {rock}, 24, [](double t) {
    return std::pow(std::sin(rise * t), 2) * Point{1, 1, 1};
  });
  const auto outcrop_velocity = [](double t) {
    return t < 0 ? 0 : t / 2 - std::sin(2 * rise * t) / (4 * rise);
  };
  Points exact;
  for (int n = 1; n <= problem.steps; ++n) {
    const double shear = outcrop_velocity(n * problem.step - depth / rock.vs);
    exact.push_back({shear, shear, outcrop_velocity(n * problem.step - depth / rock.vp)});
  }
  Response response;
  visit({"free field and loads", 0.005, 0, [&] { response = respond(problem, multigrid::Preset::pcge); },
         [&] { return relative_error(response.velocities, exact); }});
}

// A fallback to wider numbers would hide a faulty kernel, and so counts as a failure.
void visit_presets(const Visit& visit) {
  const mesh::Layout layout{
      {6, 2}, {{0, 4}}, {{"footing", 1, {2, 0, -2}, {4, 2, 0}}}, {"clay", "concrete"}, {2, 2}};
  const auto problem =
      shaken(layout, {soft_clay(), {.vs = 2000, .vp = 3400, .density = 2400}}, 3, [](double t) {
        return 4000 * t * Point{1, 0.5, 0.3};
      });
  const Response reference = respond(problem, multigrid::Preset::pcge);
  for (const auto preset :
       {multigrid::Preset::gamera, multigrid::Preset::mothra, multigrid::Preset::automatic}) {
    Response response;
    visit({fmt::format("yielding ground, {}", multigrid::preset_names[static_cast<int>(preset)]), 1e-6, 0,
           [&] { response = respond(problem, preset); },
           [&] {
             return response.fallbacks > 0 ? std::numeric_limits<double>::infinity()
                                           : relative_error(response.velocities, reference.velocities);
           }});
  }
}

}  // namespace

void visit_solves(const Visit& visit) {
  visit_plane_wave(visit);
  visit_presets(visit);
}

}  // namespace kaname::checker
