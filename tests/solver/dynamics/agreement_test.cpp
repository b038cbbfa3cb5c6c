#include <map>

#include "tests/solver/dynamics/problems.hpp"

namespace kaname::dynamics {
namespace {

using multigrid::Preset;
using multigrid::Settings;
using precision::Format;

/// A concrete pier in yielding clay on rock, under a pulse that starts abruptly, for a prime number of steps.
struct Pier {
  double clay_vp = 300;
  double peak = 8;  ///< m/s2.
  double max_damping = 0.2;
  double step = 0.01;
  int steps = 23;
  Point shift{};
  MotionKind kind = MotionKind::outcrop;

  Problem problem(const Communicator& comm, const Settings& settings) const {
    mesh::Mesh whole = mesh::generate({{12, 12},
                                       {{0, 8}, {1, 4}},
                                       {{"pier", 2, {4, 4, -4}, {8, 8, 4}}},
                                       {"clay", "rock", "concrete"},
                                       {4, 4, 4}});
    for (Point& vertex : whole.vertices) vertex = vertex + shift;
    Problem problem = problem_on(comm, whole,
                                 {yielding({.vs = 120, .vp = clay_vp, .density = 1600, .damping = 0.02}),
                                  {.vs = 400, .vp = 800, .density = 2000, .damping = 0.01},
                                  {.vs = 2100, .vp = 3400, .density = 2400, .damping = 0.02}},
                                 step, steps);
    problem.materials[0].max_damping = max_damping;
    shake(problem, [&](double t) {
      return peak * Point{Wavelet{4, 0.1}.acceleration(t), Wavelet{3, 0.12}.acceleration(t) / 2,
                          Wavelet{5, 0.1}.acceleration(t) / 3};
    });
    problem.kind = kind;
    problem.solver = settings;
    return problem;
  }

  Outcome outcome(const Communicator& comm, const Settings& settings) const {
    return run(comm, problem(comm, settings), receivers());
  }

  std::vector<Point> receivers() const { return {shift + Point{5, 6, 4}, shift + Point{1, 10, 0}}; }

  /// The velocities of `pcge` on one rank.
  std::vector<History> reference() const {
    const auto world = Communicator::world();
    std::vector<History> velocities(receivers().size());
    if (world.is_root())
      velocities = outcome(Communicator::self(), preset_settings(Preset::pcge, 1e-8)).velocities;
    for (History& history : velocities) world.broadcast(history);
    return velocities;
  }
};

double difference(const std::vector<History>& got, const std::vector<History>& expected) {
  return test::worse(test::relative_error(got[0], expected[0]), test::relative_error(got[1], expected[1]));
}

Settings gamera(int steps_at_once = 1) {
  Settings settings = preset_settings(Preset::gamera, 1e-8);
  settings.steps_at_once = steps_at_once;
  return settings;
}

Settings lowest_precision(int steps_at_once) {
  Settings settings = gamera(steps_at_once);
  settings.storage = Format::fp21;
  settings.arithmetic = settings.halo = Format::fp16;
  return settings;
}

using Variants = std::map<std::string, Settings>;

std::map<std::string, Statistics> expect_agreement(const Pier& pier, const Variants& variants) {
  const std::vector<History> reference = pier.reference();
  std::map<std::string, Statistics> statistics;
  double worst = 0;
  for (const auto& [name, settings] : variants) {
    const Outcome outcome = pier.outcome(Communicator::world(), settings);
    EXPECT_LT(difference(outcome.velocities, reference), 1e-5) << name;
    EXPECT_EQ(outcome.statistics.precision_fallbacks, 0) << name;
    worst = test::worse(worst, difference(outcome.velocities, reference));
    statistics[name] = outcome.statistics;
  }
  test::measured("difference", worst);
  return statistics;
}

void expect_transprecision_to_cost_little(const Pier& pier, Variants variants = {}) {
  variants.insert({{"gamera", gamera()}, {"four steps", gamera(4)}, {"everything", lowest_precision(4)}});
  const auto statistics = expect_agreement(pier, variants);
  const auto inner = [&](const std::string& name) {
    return static_cast<double>(statistics.at(name).fine_iterations + statistics.at(name).coarse_iterations);
  };
  EXPECT_LT(test::measured("inner iterations over FP32's", inner("everything") / inner("four steps")), 1.15);
  const auto outer = [&](const std::string& name) {
    return static_cast<double>(statistics.at(name).outer_iterations);
  };
  EXPECT_LT(test::measured("outer iterations, four steps over one", outer("four steps") / outer("gamera")),
            0.5);
}

TEST(ParallelAgreement, EveryFeatureAloneAndTogetherMatchesPcge) {
  Variants variants{{"pcge", preset_settings(Preset::pcge, 1e-8)},
                    {"two steps", gamera(2)},
                    {"all low", lowest_precision(1)}};
  (variants["storage"] = gamera()).storage = Format::fp21;
  (variants["arithmetic"] = gamera()).arithmetic = Format::fp16;
  (variants["halo"] = gamera()).halo = Format::fp16;
  expect_transprecision_to_cost_little({}, variants);
}

TEST(ParallelAgreement, TheCycleMatchesPcgeInEveryPrecision) {
  const Settings automatic = preset_settings(Preset::automatic, 1e-8);
  Variants variants{{"auto", automatic}, {"all low", lowest_precision(4)}};
  variants["all low"].design = multigrid::Design::cycle;
  (variants["fp64"] = automatic).storage = Format::fp64;
  (variants["four steps"] = automatic).steps_at_once = 4;
  (variants["degree 3"] = automatic).smoothing_degree = 3;
  expect_agreement({.clay_vp = 1400}, variants);
}

TEST(ParallelAgreement, TheDefaultKeepsAccelerationsWithinAThousandthInFewReductions) {
  for (const Pier& pier :
       {Pier{}, Pier{.clay_vp = 1400, .peak = 50}, Pier{.peak = 0.01, .kind = MotionKind::within}}) {
    const auto accelerations = [&](const Settings& settings) {
      Simulation simulation(Communicator::world(), pier.problem(Communicator::world(), settings));
      for (const Point& receiver : pier.receivers()) simulation.watch(receiver);
      History history;
      while (simulation.steps_done() < pier.steps) {
        simulation.advance();
        for (const Motion& motion : simulation.sample()) history.push_back(motion.acceleration);
      }
      return std::pair(history, simulation.statistics().reductions);
    };
    const History exact = accelerations({.tolerance = 1e-10}).first;
    const auto [usual, reductions] = accelerations({});
    EXPECT_LT(test::measured("error", test::relative_error(usual, exact)), 1e-3);
    EXPECT_LT(test::measured("error of four steps at once",
                             test::relative_error(accelerations({.steps_at_once = 4}).first, exact)),
              1e-3);
    EXPECT_LT(test::measured("reductions a step", 1.0 * reductions / pier.steps), 100);
  }
}

// A step enters the window on unconverged ones, which must not pass for a hard step that may end early.
TEST(ParallelAgreement, FourStepsAtOnceEndAStepAsLateAsOneDoes) {
  const Pier pier{.peak = 0.01, .kind = MotionKind::within};
  const auto worst_residual = [&](int steps_at_once) {
    Simulation simulation(
        Communicator::world(),
        pier.problem(Communicator::world(), {.tolerance = 1e-2, .steps_at_once = steps_at_once}));
    while (simulation.steps_done() < pier.steps) simulation.advance();
    return simulation.statistics().max_residual;
  };
  EXPECT_LT(test::measured("ratio", worst_residual(4) / worst_residual(1)), 3);
}

TEST(ParallelAgreement, HoldsInSaturatedSoil) { expect_transprecision_to_cost_little({.clay_vp = 1400}); }
TEST(ParallelAgreement, HoldsForAMillionthOfTheMotion) {
  expect_transprecision_to_cost_little({.peak = 8e-6});
}

TEST(ParallelAgreement, HoldsOnARigidBase) {
  expect_agreement({.kind = MotionKind::within}, {{"all low, two steps", lowest_precision(2)}});
}

TEST(ParallelAgreement, NoMotionGivesZeros) {
  for (const Settings& settings : {preset_settings(Preset::pcge, 1e-8), gamera(), lowest_precision(4)}) {
    const Outcome outcome = Pier{.peak = 0}.outcome(Communicator::world(), settings);
    EXPECT_EQ(test::length(outcome.velocities[0]) + test::length(outcome.velocities[1]), 0);
    EXPECT_EQ(outcome.statistics.precision_fallbacks, 0);
  }
}

TEST(ParallelAgreement, RanksWithNoElementsChangeNothing) {
  const auto world = Communicator::world();
  const Pier pier{.steps = 7, .kind = MotionKind::within};
  const std::vector<History> reference = pier.reference();
  for (const Settings& settings : {gamera(), lowest_precision(4), preset_settings(Preset::automatic, 1e-8)}) {
    Problem problem = pier.problem(Communicator::self(), settings);
    if (world.rank() != world.size() / 2) {
      problem.part = {.mesh = {.material_names = problem.part.mesh.material_names},
                      .origin = problem.part.origin,
                      .bounds = problem.part.bounds};
    }
    EXPECT_LT(difference(run(world, problem, pier.receivers()).velocities, reference), 1e-5);
  }
}

TEST(Robustness, MapCoordinatesChangeNothing) {
  const Outcome far = Pier{.shift = {5e5, 4e6, 0}}.outcome(Communicator::self(), gamera());
  const Outcome near = Pier{}.outcome(Communicator::self(), gamera());
  EXPECT_LT(test::measured("difference", difference(far.velocities, near.velocities)), 1e-7);
}

TEST(Robustness, ShakingOfFiveGFindsOneEquilibrium) {
  expect_agreement({.clay_vp = 1400, .peak = 50, .steps = 41},
                   {{"gamera", gamera()},
                    {"everything", lowest_precision(4)},
                    {"auto", preset_settings(Preset::automatic, 1e-8)}});
}

TEST(Robustness, NearlyPlasticSoilFindsOneEquilibriumInLongSteps) {
  expect_agreement({.clay_vp = 1400, .peak = 20, .max_damping = 0.45, .step = 0.04},
                   {{"gamera", gamera()},
                    {"everything", lowest_precision(4)},
                    {"auto", preset_settings(Preset::automatic, 1e-8)}});
}

// The pulse leaves the ground moving steadily, so the load shrinks while the displacements grow.
TEST(Robustness, YieldedGroundSettlesInALongQuietTail) {
  for (const auto& [kind, settings] : {std::pair{MotionKind::outcrop, gamera()},
                                       {MotionKind::within, gamera(4)},
                                       {MotionKind::outcrop, preset_settings(Preset::automatic, 1e-8)}}) {
    const Pier pier{.steps = 1200, .kind = kind};
    const Problem problem = pier.problem(Communicator::self(), settings);
    Point steady = -problem.step / 2 * problem.acceleration[0];
    for (const Point& acceleration : problem.acceleration) steady = steady + problem.step * acceleration;
    const Outcome outcome = run(Communicator::self(), problem, pier.receivers());
    const History end(outcome.velocities[0].end() - 50, outcome.velocities[0].end());
    EXPECT_LT(test::measured("vibration left", test::relative_error(end, History(50, steady))), 1e-3);
    EXPECT_EQ(outcome.statistics.precision_fallbacks, 0);
  }
}

}  // namespace
}  // namespace kaname::dynamics
