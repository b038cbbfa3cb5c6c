#include <gmock/gmock.h>

#include "solver/fem/matrix.hpp"
#include "solver/krylov/norms.hpp"
#include "solver/multigrid/multilevel.hpp"
#include "solver/multigrid/solver.hpp"
#include "tests/solver/fem/bodies.hpp"

namespace kaname::multigrid {
namespace {

using parallel::Communicator;
using precision::Format;

/// A hollow concrete box with walls of the given thickness, in clay cells of 4 m.
fem::Body buried_box(const Communicator& comm, double thickness) {
  const mesh::Layout layout{
      {20, 20}, {{0, 20}}, {{"box", 1, {4, 4, -16}, {16, 16, -4}, thickness}}, {"clay", "concrete"}, {4, 4}};
  return test::held_body(
      test::part_of(comm, mesh::generate(layout)),
      {{.vs = 150, .vp = 300, .density = 1600}, {.vs = 2100, .vp = 3400, .density = 2400}});
}

template <class Storage, int W>
void expect_matrix_to_match_elements() {
  using Product = fem::Product<Storage, W>;
  const fem::Body body =
      test::held_body(test::distorted_ground(Communicator::world()), {test::soft_clay, test::dry_rock});
  fem::Level level(Communicator::world(), body, fem::Order::linear);
  std::vector<Point> items;
  // A subdomain's fixed nodes are held at values other than zero.
  for (const Point& noise : test::noise(body, level.dof_map(), 1)) {
    const Point value = noise + Point{0.3, -0.2, 0.1};
    for (int w = 0; w < W; ++w) items.push_back({value[w], value[2], value[1 - w]});
  }
  const typename Product::In in("in", level.nodes());
  const typename Product::Out out("out", level.nodes());
  in.upload(items);
  Product::apply(level, {Format::fp32, Format::fp32}, in, out);
  const std::vector<Point> by_elements = out.download();
  level.assemble(body);
  Product::apply(level, {Format::fp32, Format::fp32}, in, out);
  EXPECT_LT(test::relative_error(out.download(), by_elements), 10 * std::numeric_limits<float>::epsilon());
}

TEST(ParallelCycle, TheAssembledCoarseLevelIsTheSameOperator) {
  expect_matrix_to_match_elements<float, 1>();
  expect_matrix_to_match_elements<precision::Fp21, 2>();
}

TEST(Cycle, EachRowOfTheInverseFactorHasUnitEnergyAndNoForceAtItsNeighbours) {
  const fem::Body body = buried_box(Communicator::self(), 0.5);
  const fem::Level level(Communicator::self(), body, fem::Order::quadratic);
  const fem::BlockMatrix matrix = fem::assemble(body, level.dof_map());
  const InverseFactor factor(body, level, 0.04);
  int longest = 0;
  for (std::size_t r = 0; r < factor.rows.size(); r += 7) {
    const InverseFactor::Row& row = factor.rows[r];
    longest = std::max(longest, row.length);
    std::map<int, Point> motion;
    for (const auto& [node, block] : factor.entries_of(row))
      motion[node] = row.scale * Point{1.0 * block[6], 1.0 * block[7], 1.0 * block[8]};
    for (const auto& [node, moved] : motion) {
      double work = 0, alone = 0;
      for (auto b = matrix.row_starts[node]; b < matrix.row_starts[node + 1]; ++b) {
        for (int i = 0; motion.contains(matrix.columns[b]) && i < 9; ++i) {
          const double term = moved[i / 3] * matrix.blocks[b][i] * motion.at(matrix.columns[b])[i % 3];
          work += term;
          alone += matrix.columns[b] == node ? term : 0;
        }
      }
      // The entries have 16 bits.
      ASSERT_NEAR(work, node == factor.entries[row.first].column ? 1 : 0, 1e-3 * (1 + alone));
    }
  }
  EXPECT_GT(longest, 12);
  EXPECT_LT(test::measured("blocks a row", 1.0 * factor.entries.size() / factor.rows.size()), 15);
}

TEST(ParallelCycle, SmoothingLeavesTheCopiesOfASharedNodeAlike) {
  const auto comm = Communicator::world();
  const fem::Body body = buried_box(comm, 0.3);
  const fem::Level level(comm, body, fem::Order::quadratic);
  using Field = precision::Field<precision::Fp21>;
  const auto r = precision::allocate<Field>("r", level.nodes(), 1);
  const auto x = precision::allocate<Field>("x", level.nodes(), 1);
  r[0].upload(test::noise(body, level.dof_map(), 3));
  const SmoothedLevel smoothed(body, level);
  Smoother<precision::Fp21, 1>(smoothed, 3, {Format::fp32, Format::fp16}).smooth(r, x, true);
  const std::vector<Point> step = x[0].download();
  EXPECT_GT(test::length(step), 0);
  parallel::PerRank<Point> mine;
  for (const auto& [rank, nodes] : level.dof_map().shared) {
    for (const int node : nodes) mine[rank].push_back(step[node]);
  }
  EXPECT_TRUE(comm.exchange(mine) == mine);
}

TEST(ParallelCycle, TheCornerProductIsTheRestrictionOfTheProduct) {
  const auto comm = Communicator::world();
  const materials::Material saturated{.vs = 150, .vp = 1500, .density = 1600};
  const fem::Body body = test::held_body(test::distorted_ground(comm), {saturated, test::dry_rock});
  const fem::Level fine(comm, body, fem::Order::quadratic);
  const fem::Level coarse(comm, body, fem::Order::linear);
  const auto x = test::field_of(test::noise(body, fine.dof_map(), 5));
  const precision::Sums<double> product("product", fine.nodes());
  fem::Product<double, 1>::apply(fine, {}, x, product);
  const auto sums = precision::allocate<precision::Sums<double>>("corner sums", coarse.nodes(), 2);
  Transfer(coarse.dof_map(), fine.dof_map()).restrict(test::field_of(product.download()), sums[0]);
  CornerProduct(coarse, fine).subtract(x, sums[1]);
  coarse.complete(sums);
  const std::vector<Point> direct = test::plus(std::vector<Point>(coarse.nodes()), -1, sums[1].download());
  EXPECT_LT(test::relative_error(direct, sums[0].download()), 100 * std::numeric_limits<double>::epsilon());
}

TEST(Cycle, TheSmoothingPolynomialDampsItsIntervalWithoutLargePartialProducts) {
  for (const int degree : {1, 2, 5, 16, 32}) {
    const std::vector<double> gains = chebyshev_gains(degree);
    for (double eigenvalue = 0.001; eigenvalue <= 1; eigenvalue += 0.001) {
      double left = 1;
      for (const double gain : gains) ASSERT_LT(std::abs(left *= 1 - gain * eigenvalue), 1e3) << degree;
      ASSERT_LT(std::abs(left), eigenvalue > 0.15 ? 0.8 : 1) << degree;
    }
  }
}

struct Solution {
  std::vector<Point> x;
  std::int64_t iterations;
};

Solution solve_box(const fem::Body& body, const Settings& settings, const std::vector<bool>& zone,
                   const Communicator& comm = Communicator::world()) {
  const fem::Level level(comm, body, fem::Order::quadratic);
  Solver solver(body, level, settings, {.vertex_in_zone = zone});
  const auto r = test::field_of(test::noise(body, level.dof_map(), 4));
  const precision::Field<double> x("x", level.nodes());
  krylov::ColumnNumbers norms{
      {std::sqrt(level.comm().sum(krylov::local_dot(level.dof_map().owned, r, r)[0]))}, 1};
  EXPECT_EQ(solver.solve(elastic_operator(level), {{r}, 1}, norms, {{x}, 1}, 1e-11 * norms[0], 1000),
            krylov::Status::converged);
  EXPECT_EQ(solver.settings().outer, settings.outer);
  return {x.download(), solver.iterations().outer};
}

TEST(ParallelCycle, AZoneAroundThinWallsSavesIterationsAndNeitherItNorFp32ChangesTheAnswer) {
  const fem::Body body = buried_box(Communicator::world(), 0.2);
  Settings settings = preset_settings(Preset::automatic, 1e-8);
  settings.smoothing_degree = 1;
  settings.zone = Region::none;
  settings.outer = Format::fp64;
  const Solution plain = solve_box(body, settings, {});

  std::vector<bool> zone;
  for (const Point& p : body.mesh.vertices)
    zone.push_back(std::max({std::abs(p[0]), std::abs(p[1]), std::abs(p[2])}) < 6.1);
  settings.zone = Region::rule;
  settings.open = {};
  settings.zone_degree = 6;
  settings.outer = Format::fp32;
  for (const Format storage : {Format::fp32, Format::fp21}) {
    settings.storage = storage;
    const Solution helped = solve_box(body, settings, zone);
    EXPECT_LT(test::measured("iterations", 1.0 * helped.iterations / plain.iterations), 0.7);
    EXPECT_LT(test::relative_error(helped.x, plain.x), 1e-8);
  }
}

TEST(ParallelCycle, AutotuningDropsAZoneInPlainSoilAndLeavesNoTrace) {
  const fem::Body body = buried_box(Communicator::world(), 0.2);
  const fem::Level level(Communicator::world(), body, fem::Order::quadratic);
  std::vector<bool> zone;
  for (const Point& p : body.mesh.vertices) zone.push_back(std::abs(p[0]) > 9);
  const Solver solver(body, level, {}, {.vertex_in_zone = zone});
  EXPECT_EQ(solver.settings().zone, Region::none);
  EXPECT_EQ(solver.iterations().outer, 0);
}

TEST(ParallelCycle, BordersBetweenRanksCostThinWallsFewIterations) {
  const auto iterations = [](const Communicator& comm) {
    return test::measured("iterations", solve_box(buried_box(comm, 0.3), {}, {}, comm).iterations);
  };
  EXPECT_LT(test::measured("iterations over one rank's",
                           iterations(Communicator::world()) / iterations(Communicator::self())),
            1.25);
}

TEST(ParallelCycle, IsSymmetricAndPositiveAndMakesNoReductions) {
  const auto comm = Communicator::world();
  const fem::Body body = buried_box(comm, 0.3);
  const fem::Level level(comm, body, fem::Order::quadratic);
  std::vector<bool> region;
  for (const Point& p : body.mesh.vertices) region.push_back(std::abs(p[2]) < 6.1);
  const Settings settings{
      .outer = Format::fp64, .storage = Format::fp64, .arithmetic = Format::fp64, .halo = Format::fp64};
  const Hierarchy hierarchy(body, level, settings, {region});
  const auto cycle = make_multilevel<double>(hierarchy, settings);
  const precision::MultiVector r{{test::field_of(test::noise(body, level.dof_map(), 1)),
                                  test::field_of(test::noise(body, level.dof_map(), 2))},
                                 2};
  const auto z = precision::allocate<precision::Field<double>>("z", level.nodes(), 2);
  krylov::Iterations spent;
  const std::int64_t before = parallel::reductions();
  for (int k = 0; k < 2; ++k) cycle->apply({{r[k]}, 1}, {{1}, 1}, {{z[k]}, 1}, spent);
  EXPECT_EQ(parallel::reductions(), before);
  EXPECT_GT(spent.region, 2);
  const auto work = [&](int a, int b) { return krylov::dot_of(level.space(), r[a], z[b]); };
  EXPECT_GT(work(0, 0), 0);
  EXPECT_NEAR(work(0, 1), work(1, 0), 1e-9 * work(0, 0));
}

}  // namespace
}  // namespace kaname::multigrid
