#include <gtest/gtest.h>

#include "solver/dynamics/linear_system.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/terms/law_kernels.hpp"
#include "tests/solver/dynamics/problems.hpp"

namespace kaname::dynamics {

/// A law that keeps a quarter of the shear modulus, and so half of the shear waves' speed.
struct QuarterModulus {
  float loss = 0.75;

  template <class V>
  KANAME_INLINE int depth(const materials::Deviator<V>& /*total*/, int least) const {
    return least;
  }
  template <bool WithTangent, class History, class V, int Steps>
  KANAME_INLINE void trial(const History& /*history*/, const materials::Deviator<V> (&increments)[Steps],
                           materials::InelasticStress<V> (&changes)[Steps]) const {
    for (int k = 0; k < Steps; ++k) changes[k] = {increments[k] * loss, loss - V{}};
  }
  template <class History, class Strain>
  KANAME_INLINE Strain commit(const History& /*history*/, const Strain& /*increment*/,
                              const Strain& total) const {
    return total * loss;
  }
  template <class History, class V>
  KANAME_INLINE materials::Response<V> read(const History& /*history*/,
                                            const materials::Deviator<V>& total) const {
    return {total * loss, loss * materials::square_length(total)};
  }

  materials::Needs needs{.yields = true};
};

namespace {

Problem two_layers(const materials::Material& top) {
  Problem problem = problem_on(Communicator::world(),
                               mesh::generate({{8, 8}, {{0, 8}, {1, 4}}, {}, {"top", "rock"}, {2, 2}}),
                               {top, {.vs = 500, .vp = 900, .density = 2000}}, 0.01, 40);
  shake(problem, [](double time) { return Wavelet{4, 0.25}.acceleration(time) * Point{1, 0.5, 0}; });
  return problem;
}

// The sides' dashpots differ between the two, but pull on neither if the columns follow the law too.
TEST(ParallelSeams, ANewLawServesTheElementsAndTheColumns) {
  const auto velocities = [](const Problem& problem) {
    return run(Communicator::world(), problem, {{4, 4, 0}}).velocities[0];
  };
  const History expected = velocities(two_layers({.vs = 100, .vp = 200, .density = 1600}));
  Problem problem = two_layers({.name = "top", .vs = 200, .vp = 200 * std::sqrt(2.0), .density = 1600});
  EXPECT_GT(test::relative_error(velocities(problem), expected), 0.3);
  problem.choose_law = [](terms::Laws& laws, const materials::Material& material) {
    material.name == "top" ? laws.add(QuarterModulus{}) : terms::choose_law(laws, material);
  };
  EXPECT_LT(test::measured("velocity", test::relative_error(velocities(problem), expected)), 0.002);
}

// Between rollers, a uniform pull on all the mass only lifts the ground.
TEST(ParallelSeams, AStageHoldsSingleAxesAndHasItsOwnTimeRule) {
  constexpr double step = 100, pull = 3;
  Problem problem = two_layers({.vs = 500, .vp = 900, .density = 2000});
  problem.step = step;
  problem.solver = {.tolerance = 1e-10};
  const Stage stage{fem::TimeRule(step, 1, 0),
                    {{}, {0, false, 1}, {0, true, 1}, {1, false, 2}, {1, true, 2}}};
  const Model model(Communicator::world(), problem, stage);
  const fem::Level& level = model.level;
  const State state(model, {}, 1);
  const auto fields = precision::allocate<precision::Field<double>>("fields", level.nodes(), 3);
  const auto weight = precision::allocate<precision::Sums<double>>("weight", level.nodes(), 1);
  fields[0].upload(std::vector(level.nodes(), Point{0, 0, pull}));
  state.all_terms.inertia({{}, {{fields[1]}, 1}, fields}, weight);
  fields[1].upload(weight[0].download());
  multigrid::Solver solver(model.body, level, problem.solver);
  solve_elastic(level, solver, fields[1], fields[2]);

  const std::vector<Point> u = fields[2].download();
  const auto lift = [](double z) { return pull * (144 - z * z) / (2 * 900 * 900); };
  for (int node = 0; node < level.nodes(); ++node) {
    const double z = node_position(model.body, level.dof_map(), node)[2] + problem.part.origin[2];
    ASSERT_LT(norm(u[node] - Point{0, 0, lift(z)}), 1e-6 * lift(0));
  }
}

}  // namespace
}  // namespace kaname::dynamics
