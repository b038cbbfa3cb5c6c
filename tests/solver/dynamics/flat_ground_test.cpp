#include <complex>

#include "solver/materials/moduli.hpp"
#include "tests/solver/dynamics/problems.hpp"
#include "tests/support/explicit_column.hpp"

namespace kaname::dynamics {
namespace {

using multigrid::Preset;
using Complex = std::complex<double>;

/// Flat layers, top down. The last one's material goes on as the half-space.
struct Site {
  std::vector<materials::Material> materials;
  std::vector<double> thicknesses;
  std::vector<double> element_heights;
  double width = 0;
  int cells_across = 2;  ///< They are stretched to fill the width.

  Problem problem(double step, int steps) const {
    const double side = cells_across * std::ranges::min(element_heights);
    mesh::Layout layout{.size = {side, side}, .material_to_size = element_heights};
    for (int m = 0; m < materials.size(); ++m) {
      layout.layers.push_back({m, thicknesses[m]});
      layout.material_names.push_back("layer " + std::to_string(m));
    }
    mesh::Mesh whole = mesh::generate(layout);
    for (Point& x : whole.vertices) x = {x[0] * width / side, x[1] * width / side, x[2]};
    Problem problem = problem_on(Communicator::self(), whole, materials, step, steps);
    problem.solver.tolerance = 1e-6;
    return problem;
  }

  /// The surface's middle, then its corners.
  std::vector<History> surface_velocities(const Problem& problem) const {
    return run(Communicator::self(), problem,
               {{width / 2, width / 2, 0}, {0, 0, 0}, {width, 0, 0}, {0, width, 0}, {width, width, 0}})
        .velocities;
  }
};

constexpr Wavelet wavelets[3] = {{2, 0.6}, {1.6, 0.75}, {2, 0.7}};

void shake_all_axes(Problem& problem) {
  shake(problem, [](double t) {
    return Point{wavelets[0].acceleration(t), wavelets[1].acceleration(t), wavelets[2].acceleration(t)};
  });
}

/// A material's complex slowness over the stated one, by frequency.
std::function<Complex(double)> relative_smoothing_factor(const Problem& problem, double damping) {
  const materials::Relaxation relaxation(problem.band, problem.step);
  const auto unscaled = [relaxation, weights = relaxation.weights(damping)](double omega) {
    Complex modulus = 1;
    for (int l = 0; l < materials::mechanisms; ++l)
      modulus -= weights[l] / Complex(1, omega * relaxation.times[l]);
    return 1.0 / std::sqrt(modulus);
  };
  return [unscaled, scale = unscaled(2 * pi * problem.band.reference).real()](double omega) {
    return unscaled(omega) / scale;
  };
}

/// The surface velocity under `shake_all_axes`, from Thomson and Haskell's propagator matrices. The
/// trapezoid answers to a frequency as the exact equations do to a slightly higher one, which `stepped` takes
/// in.
History exact_velocity(const Site& site, const Problem& problem, bool stepped = false) {
  constexpr double spacing = 2 * pi / 50;
  std::vector<std::function<Complex(double)>> smoothing_factors;
  for (const materials::Material& m : site.materials)
    smoothing_factors.push_back(relative_smoothing_factor(problem, m.damping));
  History history(problem.steps);
  for (int i = 0; i < 3 * 500; ++i) {
    const int axis = i % 3;
    const int line = i / 3;
    const double omega = (line + 0.5) * spacing;
    const double w = stepped ? 2 / problem.step * std::tan(omega * problem.step / 2) : omega;
    const auto speed = [&](const materials::Material& m) { return axis == 2 ? m.vp : m.vs; };
    Complex u = 1;
    Complex stress = 0;  // The modulus times the derivative by depth.
    for (int m = 0; m < site.materials.size(); ++m) {
      const Complex k = w * smoothing_factors[m](w) / speed(site.materials[m]);
      const Complex stiffness = site.materials[m].density * w * w / k;
      const Complex c = std::cos(k * site.thicknesses[m]);
      const Complex s = std::sin(k * site.thicknesses[m]);
      std::tie(u, stress) = std::pair(u * c + stress * s / stiffness, stress * c - u * s * stiffness);
    }
    const materials::Material& below = site.materials.back();
    const Complex outcrop = u + stress / Complex(0, w * below.density * speed(below));
    const Complex input =
        problem.kind == MotionKind::within ? u : outcrop / (problem.kind == MotionKind::incident ? 2.0 : 1.0);
    const double f = wavelets[axis].frequency;
    const double x = omega / (2 * pi * f);
    const Complex acceleration =
        std::polar(2 * x * x * std::exp(-x * x) / (std::sqrt(pi) * f), -omega * wavelets[axis].centre);
    Complex term = spacing / pi * acceleration / (Complex(0, w) * input);
    const Complex turn = std::polar(1.0, omega * problem.step);
    for (Point& velocity : history) velocity[axis] += (term *= turn).real();
  }
  return history;
}

double worst_axis_error(const History& got, const History& expected) {
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](History history) {
      for (Point& velocity : history) velocity = {velocity[axis], 0, 0};
      return history;
    };
    error = test::worse(error, test::relative_error(along(got), along(expected)));
  }
  return error;
}

/// Saturated clay on sand on rock, with five elements to a shear wave of 6 Hz.
void expect_exact_answer(MotionKind kind, double damping, double width) {
  const Site site{{{.vs = 150, .vp = 1400, .density = 1600, .damping = damping},
                   {.vs = 300, .vp = 600, .density = 1800, .damping = damping},
                   {.vs = 600, .vp = 1200, .density = 2100, .damping = damping}},
                  {15, 10, 20},
                  {5, 10, 20},
                  width};
  Problem problem = site.problem(0.0025, 1600);
  problem.kind = kind;
  shake_all_axes(problem);
  const History exact = exact_velocity(site, problem);
  for (const Preset preset : {Preset::gamera, Preset::automatic}) {
    problem.solver = multigrid::preset_settings(preset, 1e-8);
    const std::vector<History> got = site.surface_velocities(problem);
    double corners = 0;
    for (int r = 1; r < got.size(); ++r) corners = test::worse(corners, worst_axis_error(got[r], exact));
    EXPECT_LT(test::measured("middle", worst_axis_error(got[0], exact)), 0.02);
    EXPECT_LT(test::measured("corners", corners), 0.02);
  }
}

// The sides lead a narrow model, whereas the middle of a wide one is left to itself.
TEST(FlatGround, OutcropMatchesTheExactSolution) { expect_exact_answer(MotionKind::outcrop, 0, 10); }
TEST(FlatGround, IncidentMatchesTheExactSolution) { expect_exact_answer(MotionKind::incident, 0, 400); }
TEST(FlatGround, WithinMatchesTheExactSolution) { expect_exact_answer(MotionKind::within, 0.02, 10); }
TEST(FlatGround, WideWithinMatchesTheExactSolution) { expect_exact_answer(MotionKind::within, 0.02, 400); }

/// On cubic cells.
double error_on_two_layers(double cell, int cells_across, double step, bool stepped) {
  const Site site{
      {{.vs = 100, .vp = 200, .density = 1600, .damping = 0.05}, {.vs = 200, .vp = 400, .density = 1900}},
      {20, 10},
      {cell, cell},
      cell * cells_across,
      cells_across};
  Problem problem = site.problem(step, static_cast<int>(std::lround(1.6 / step)));
  problem.solver.tolerance = 1e-8;
  if (stepped) problem.spectral_radius = 1;
  shake_all_axes(problem);
  return test::measured("error", test::relative_error(site.surface_velocities(problem)[0],
                                                      exact_velocity(site, problem, stepped)));
}

TEST(Convergence, IsOfThirdOrderOrBetterInSpace) {
  const double coarse = error_on_two_layers(5, 4, 0.02, true);
  EXPECT_GT(test::measured("order", std::log2(coarse / error_on_two_layers(2.5, 8, 0.02, true))), 2.8);
}

TEST(Convergence, IsOfSecondOrderInTime) {
  const double coarse = error_on_two_layers(2.5, 2, 0.02, false);
  EXPECT_NEAR(test::measured("order", std::log2(coarse / error_on_two_layers(2.5, 2, 0.01, false))), 2, 0.1);
}

/// The real and imaginary parts of a history's Fourier coefficients up to 5 Hz.
History below_5_hz(const History& history, double step) {
  History spectrum;
  for (int line = 0; line <= 50; ++line) {
    for (const double phase : {0.0, pi / 2}) {
      Point sum{};
      for (int n = 0; n < history.size(); ++n)
        sum = sum + std::cos(0.2 * pi * line * n * step + phase) * history[n];
      spectrum.push_back(sum);
    }
  }
  return spectrum;
}

TEST(FlatGround, YieldingMatchesAnIndependentColumn) {
  const Site site{
      {yielding({.vs = 150, .vp = 1400, .density = 1600}), {.vs = 500, .vp = 1000, .density = 2100}},
      {12, 5},
      {2, 5},
      400};
  constexpr Wavelet first{2, 0.6};
  constexpr Wavelet second{1.5, 1.3};
  const Point direction{0.6, 0.8, 0};
  Problem problem = site.problem(0.0025, 1600);
  shake(problem,
        [&](double t) { return (5 * first.acceleration(t) + 4 * second.acceleration(t)) * direction; });
  // The outcrop is that of the model's base, which the wave leaves this much earlier.
  const double delay = site.thicknesses[1] / site.materials[1].vs;
  const auto outcrop = [&](double t) {
    return 5 * first.velocity(t - delay) + 4 * second.velocity(t - delay);
  };
  test::ExplicitColumn column{site.materials[0], site.thicknesses[0], site.materials[1]};
  History history;
  for (const double velocity : column.surface_velocity(outcrop, problem.step, problem.steps))
    history.push_back(velocity * direction);
  const History expected = below_5_hz(history, problem.step);
  EXPECT_GT(test::measured("peak strain", column.peak_strain), 5 * site.materials[0].reference_strain);

  for (const Preset preset : {Preset::gamera, Preset::automatic}) {
    problem.solver = multigrid::preset_settings(preset, 1e-8);
    const std::vector<History> got = site.surface_velocities(problem);
    const auto error = [&](int r) {
      return test::relative_error(below_5_hz(got[r], problem.step), expected);
    };
    EXPECT_LT(test::measured("middle", error(0)), 0.05);
    EXPECT_LT(test::measured("corners",
                             test::worse(test::worse(error(1), error(2)), test::worse(error(3), error(4)))),
              0.05);
  }
}

TEST(FlatGround, ComesToRestAfterYielding) {
  const Site site{{yielding({.vs = 120, .vp = 1400, .density = 1600, .damping = 0.05}),
                   {.vs = 200, .vp = 1500, .density = 1900, .damping = 0.05}},
                  {8, 4},
                  {4, 4},
                  8};
  for (const auto& [preset, steps_at_once] :
       {std::pair{Preset::gamera, 1}, {Preset::gamera, 4}, {Preset::automatic, 1}}) {
    Problem problem = site.problem(0.01, 2000);
    problem.solver = multigrid::preset_settings(preset, 1e-8);
    problem.solver.tolerance = 1e-8;
    problem.solver.steps_at_once = steps_at_once;
    shake(problem, [](double t) { return Wavelet{2, 1.2}.acceleration(t) * Point{8, 3, 2}; });
    EXPECT_LT(test::measured("m/s left", norm(site.surface_velocities(problem)[0].back())), 1e-8);
  }
}

}  // namespace
}  // namespace kaname::dynamics
