#include "solver/multigrid/solver.hpp"

#include <gmock/gmock.h>

#include "solver/multigrid/inner_cg.hpp"
#include "tests/solver/fem/bodies.hpp"

namespace kaname::multigrid {
namespace {

using parallel::Communicator;
using parallel::Event;
using precision::Format;
using testing::ElementsAre;
using testing::HasSubstr;
using Points = std::vector<Point>;

/// Distorted ground of two materials, over all ranks.
struct System {
  explicit System(const std::vector<materials::Material>& materials = {test::soft_clay, test::dry_rock})
      : body(test::held_body(test::distorted_ground(Communicator::world()), materials)),
        level(Communicator::world(), body, fem::Order::quadratic) {}

  double length(Points values) const {
    values.resize(level.dof_map().owned);
    return std::sqrt(level.comm().sum(std::pow(test::length(values), 2)));
  }

  /// Of b - A x over b.
  double residual(const Points& b, const Points& x) const {
    const precision::Sums<double> product("product", level.nodes());
    fem::Product<double, 1>::apply(level, {}, test::field_of(x), product);
    return length(test::plus(b, -1, product.download())) / length(b);
  }

  /// Solves for a load of each step at once, and returns their recomputed residuals.
  std::vector<double> solve(Solver& solver, const std::vector<Points>& loads) const {
    const auto steps = static_cast<int>(loads.size());
    const precision::MultiVector x = precision::allocate<precision::Field<double>>("x", level.nodes(), steps);
    precision::MultiVector r{.count = steps};
    krylov::ColumnNumbers norms{.count = steps};
    for (int k = 0; k < steps; ++k) {
      r[k] = test::field_of(loads[k]);
      norms[k] = length(loads[k]);
    }
    EXPECT_EQ(solver.solve(elastic_operator(level), r, norms, x, 5e-9 * norms[0], 5000),
              krylov::Status::converged);
    std::vector<double> residuals(steps);
    for (int k = 0; k < steps; ++k) residuals[k] = residual(loads[k], x[k].download());
    return residuals;
  }

  Points load(int seed, double size = 1) const { return test::noise(body, level.dof_map(), seed, size); }

  fem::Body body;
  fem::Level level;
};

Settings with_formats(Format storage, Format arithmetic, Format halo, int steps_at_once = 1) {
  Settings settings = preset_settings(Preset::gamera, 1e-8);
  std::tie(settings.storage, settings.arithmetic, settings.halo) = std::tuple(storage, arithmetic, halo);
  settings.steps_at_once = steps_at_once;
  return settings;
}

/// Counts of events, and of halos that travel during other work.
struct Tally {
  int reductions = 0;
  int halos = 0;
  int halos_over_elements = 0;
  int halos_over_vector_work = 0;
};

template <int W>
Tally tally_of_ten_iterations(const System& system, int set_count) {
  const InnerCg<float, W> cg(system.level, set_count, {Format::fp32, Format::fp32});
  Tally tally;
  for (const auto& [iterations, sign] : {std::pair{13, 1}, std::pair{3, -1}}) {
    Points items;
    for (const Point& force : system.load(0)) items.insert(items.end(), W, force);
    for (const auto& set : cg.sets) set.r.upload(items);
    const auto events = parallel::record_events([&, n = iterations] { EXPECT_EQ(cg.solve(0, n), n); });
    tally.reductions += sign * std::ranges::count(events, Event::reduction);
    for (auto at = events.begin(); (at = std::find(at, events.end(), Event::halo_begin)) != events.end();) {
      const std::span within(at, std::find(at, events.end(), Event::halo_end));
      tally.halos += sign;
      tally.halos_over_elements += sign * (std::ranges::count(within, Event::elements) > 0);
      tally.halos_over_vector_work += sign * (std::ranges::count(within, Event::vector_work) > 0);
      EXPECT_EQ(std::ranges::count(within, Event::reduction), 0);
      at += static_cast<std::ptrdiff_t>(within.size());
    }
  }
  return tally;
}

TEST(ParallelInnerCg, TwoSetsHideEachOthersHalosAndShareTwoReductionsAnIteration) {
  const System system;
  EXPECT_THAT(tally_of_ten_iterations<1>(system, 1), testing::FieldsAre(20, 10, 10, 0));
  EXPECT_THAT(tally_of_ten_iterations<1>(system, 2), testing::FieldsAre(20, 20, 20, 20));
  EXPECT_THAT(tally_of_ten_iterations<2>(system, 2), testing::FieldsAre(20, 20, 20, 20));
}

TEST(ParallelInnerCg, EachOfFourStepsGetsWhatItWouldGetAlone) {
  constexpr int iterations = 8;
  const System system;
  const InnerCg<double, 2> together(system.level, 2, {});
  for (int s = 0; s < 2; ++s) {
    const Points loads[2] = {system.load(2 * s), system.load(2 * s + 1)};
    Points items(2 * system.level.nodes());
    for (int i = 0; i < items.size(); ++i) items[i] = loads[i % 2][i / 2];
    together.sets[s].r.upload(items);
  }
  together.solve(0, iterations);
  for (int k = 0; k < 4; ++k) {
    const InnerCg<double, 1> alone(system.level, 1, {});
    alone.sets[0].r.upload(system.load(k));
    alone.solve(0, iterations);
    const Points items = together.sets[k / 2].x.download();
    Points x(system.level.nodes());
    for (int node = 0; node < x.size(); ++node) x[node] = items[2 * node + k % 2];
    EXPECT_LT(test::relative_error(x, alone.sets[0].x.download()), 1e-12) << "step " << k;
  }
}

TEST(ParallelSolver, LowPrecisionSolvesLoadsOfAnySizeSideBySideWithNoFallback) {
  const System system;
  Solver solver(system.body, system.level, with_formats(Format::fp21, Format::fp16, Format::fp16, 4));
  const std::vector<double> residuals = system.solve(
      solver, {system.load(0, 1e-60), system.load(1, 1e60), system.load(2), system.load(3, 1e9)});
  EXPECT_LT(residuals[0], 1e-8);
  // The first step alone decides when to stop.
  EXPECT_THAT(residuals, testing::Each(testing::Lt(1e-6)));
  EXPECT_EQ(solver.fallbacks(), 0);
}

TEST(ParallelSolver, AnOuterIterationOfFourStepsMakesTwoReductions) {
  const System system;
  Solver solver(system.body, system.level, {.outer = Format::fp64, .steps_at_once = 4, .open = {}});
  const std::int64_t before = parallel::reductions();
  const std::vector<double> residuals =
      system.solve(solver, {system.load(0), system.load(1, 1e6), system.load(2, 1e-6), system.load(3)});
  EXPECT_THAT(residuals, testing::Each(testing::Lt(1e-7)));
  constexpr int of_this_test = 3 * 4;
  EXPECT_EQ(parallel::reductions() - before - of_this_test, 2 * solver.iterations().outer);
}

void expect_one_fallback(const System& system, const Settings& settings, Format raised) {
  Solver solver(system.body, system.level, settings);
  EXPECT_LT(system.solve(solver, {system.load(0)})[0], 1e-8);
  EXPECT_THAT(solver.take_notices(), ElementsAre(HasSubstr("use " + std::string(name(raised)))));
  EXPECT_EQ(solver.settings().arithmetic, raised);

  EXPECT_LT(system.solve(solver, {system.load(1)})[0], 1e-8);
  EXPECT_THAT(solver.take_notices(), ElementsAre());
  EXPECT_EQ(solver.fallbacks(), 1);
}

TEST(ParallelGuard, AnOverflowRaisesThePrecisionOnceAndKeepsTheAnswer) {
  const materials::Material beyond_floats{.vs = 150, .vp = 300, .density = 1e40};
  expect_one_fallback(System({beyond_floats, beyond_floats}),
                      with_formats(Format::fp32, Format::fp32, Format::fp32), Format::fp64);
}

// Rounding a smooth solution to FP32 leaves more residual in such rock than the load that it answers.
TEST(ParallelGuard, AnOuterLoopThatDriftsInFp32GoesBackToFp64) {
  const materials::Material rigid{.vs = 4e5, .vp = 7e5, .density = 2000};
  const System system({rigid, test::soft_clay});
  Settings settings = with_formats(Format::fp64, Format::fp64, Format::fp64);
  settings.outer = Format::fp32;
  Solver solver(system.body, system.level, settings);
  EXPECT_LT(system.solve(solver, {system.load(0)})[0], 1e-8);
  EXPECT_EQ(solver.settings().outer, Format::fp64);
  EXPECT_EQ(solver.fallbacks(), 0);
}

// Half precision loses the shear modulus of such soil beside its bulk modulus.
TEST(ParallelGuard, AStallRaisesThePrecisionOnceAndKeepsTheAnswer) {
  const materials::Material incompressible{.vs = 150, .vp = 4e5, .density = 1600};
  expect_one_fallback(System({incompressible, test::dry_rock}),
                      with_formats(Format::fp21, Format::fp16, Format::fp16), Format::fp32);
}

}  // namespace
}  // namespace kaname::multigrid
