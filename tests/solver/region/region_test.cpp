#include "solver/multigrid/region_solve.hpp"
#include "solver/multigrid/solver.hpp"
#include "solver/region/difficulty.hpp"
#include "solver/region/features.hpp"
#include "solver/region/selection.hpp"
#include "tests/solver/fem/bodies.hpp"
#include "tests/support/files.hpp"

namespace kaname::region {
namespace {

using multigrid::Region;
using parallel::Communicator;
using Points = std::vector<Point>;

constexpr int concrete = 1;

/// Soft ground with a block near one end.
fem::Body ground_with_block(const Communicator& comm, double block_vs = 2100, double block_cell = 3) {
  const mesh::Layout layout{.size = {30, 18},
                            .layers = {{0, 12}},
                            .boxes = {{"block", concrete, {3, 6, -6}, {12, 12, 6}}},
                            .material_names = {"clay", "concrete"},
                            .material_to_size = {3, block_cell}};
  mesh::Mesh whole = mesh::generate(layout);
  for (Point& p : whole.vertices) p[2] += (p[2] > -12 ? 0.3 : 0) * std::sin(dot(p, {12.9, 78.2, 37.7}));
  return test::held_body(
      test::part_of(comm, whole),
      {{.vs = 150, .vp = 320, .density = 1600}, {.vs = block_vs, .vp = 1.7 * block_vs, .density = 2400}});
}

multigrid::Settings with_region(Region region) {
  multigrid::Settings settings = multigrid::preset_settings(multigrid::Preset::gamera, 1e-8);
  settings.region = region;
  return settings;
}

/// Of two lists with equally many values for each vertex, the second for the whole mesh.
template <class T>
double largest_difference(const fem::Body& part, const std::vector<T>& values, const fem::Body& whole,
                          const std::vector<T>& expected) {
  const std::size_t width = expected.size() / whole.vertex_ids.size();
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto v = std::ranges::find(whole.vertex_ids, part.vertex_ids[i / width]) - whole.vertex_ids.begin();
    largest = test::worse(largest, std::abs(values[i] - expected.at(v * width + i % width)));
  }
  return largest;
}

TEST(Features, DoNotDependOnUnitsPositionRotationOrNumbering) {
  const fem::Body body = ground_with_block(Communicator::self());
  constexpr double metre = 1000, second = 0.1, kilogram = 7;
  const auto last = static_cast<int>(body.vertex_ids.size()) - 1;
  fem::Body other = body;
  for (Point& p : other.mesh.vertices) {
    p = metre / 3 * Point{dot(p, {2, -1, 2}), dot(p, {2, 2, -1}), dot(p, {-1, 2, 2})} + Point{5e6, -4e7, 1e5};
  }
  std::ranges::reverse(other.mesh.vertices);
  std::ranges::reverse(other.vertex_ids);
  std::reverse(other.vertex_to_held.begin(), other.vertex_to_held.end());
  std::ranges::reverse(other.mesh.element_to_material);
  std::ranges::reverse(other.mesh.elements);
  for (mesh::Tetrahedron& t : other.mesh.elements) t = {last - t[1], last - t[0], last - t[3], last - t[2]};
  for (fem::Dashpot& dashpot : other.dashpots) {
    dashpot.element = static_cast<int>(body.mesh.elements.size()) - 1 - dashpot.element;
    for (int& corner : dashpot.corners) corner ^= 1;
    dashpot.viscosity = kilogram / second * dashpot.viscosity;
  }
  other.rule = fem::TimeRule(second * other.rule.step());
  for (materials::Moduli& moduli : other.moduli) {
    for (double* modulus : {&moduli.shear, &moduli.bulk}) *modulus *= kilogram / metre / second / second;
    moduli.inertia *= kilogram / std::pow(metre, 3) / second / second;
  }
  const std::vector<float> features = vertex_features({Communicator::self(), body}).of_zone;
  ASSERT_EQ(features.size(), zone_feature_names().size() * body.vertex_ids.size());
  EXPECT_LT(largest_difference(other, vertex_features({Communicator::self(), other}).of_zone, body, features),
            1e-6);
}

TEST(ParallelFeatures, AndLabelsDoNotDependOnThePartition) {
  const fem::Body whole = ground_with_block(Communicator::self());
  const fem::Body part = ground_with_block(Communicator::world());
  const Neighbourhood alone(Communicator::self(), whole);
  const Neighbourhood shared(Communicator::world(), part);
  EXPECT_LT(largest_difference(part, vertex_features(shared).of_zone, whole, vertex_features(alone).of_zone),
            1e-6);
  EXPECT_LT(largest_difference(part, measure_difficulty(shared), whole, measure_difficulty(alone)), 1e-9);
}

TEST(ParallelSelection, TakesAWholeStiffBodyAndNothingInSoftGround) {
  const auto comm = Communicator::world();
  const fem::Body body = ground_with_block(comm, 2100, 1.5);
  for (const Region region : {Region::rule, Region::measured, Region::ann}) {
    SCOPED_TRACE(multigrid::region_names[static_cast<int>(region)]);
    const Selection selection = select(comm, body, with_region(region));
    for (int v = 0; v < body.mesh.vertices.size(); ++v) {
      const Point& p = body.mesh.vertices[v];
      const bool is_far = p[0] > 1 || std::abs(p[1]) > 7;
      EXPECT_FALSE(is_far && selection.placement.vertex_in_region[v]);
    }
    ASSERT_EQ(selection.element_difficulty.size(), body.mesh.elements.size());
    for (int e = 0; e < body.mesh.elements.size(); ++e) {
      if (body.mesh.element_to_material[e] != concrete) continue;
      EXPECT_EQ(selection.element_in_region[e], 1);
      if (region == Region::rule) continue;  // It sees no neighbours, and misses corners in heavy soil.
      for (const int v : body.mesh.elements[e]) EXPECT_TRUE(selection.placement.vertex_in_region[v]);
    }
    EXPECT_EQ(select(comm, ground_with_block(comm, 150), with_region(region)).fraction, 0);
  }
}

TEST(ParallelSelection, HasTheSizeThatIsAskedFor) {
  const fem::Body body = ground_with_block(Communicator::world());
  multigrid::Settings settings = with_region(Region::ann);
  for (const double fraction : {0.0, 0.05, 0.5, 1.0}) {
    settings.region_fraction = fraction;
    EXPECT_NEAR(select(Communicator::world(), body, settings).fraction, fraction - 0.01, 0.0101);
  }
}

TEST(ParallelRegion, IsSharedEvenlyEvenIfOneRankHoldsItAll) {
  const auto comm = Communicator::world();
  const fem::Body body = ground_with_block(comm);
  const Values foreign = Neighbourhood(comm, body).max([&](int, int) { return comm.rank(); });
  std::vector<bool> is_chosen;
  for (const double highest_rank : foreign) is_chosen.push_back(highest_rank == 0);
  const auto share = std::ssize(multigrid::share_out_region(comm, body, is_chosen).mesh.elements);
  EXPECT_GT(share, 0);
  EXPECT_LE(comm.max(share) - comm.min(share), 1);
}

/// Solves on the region for multiples of a rough load, the last of them 1. Returns what that leaves at
/// the region's vertices, by the operator of the whole corner mesh.
template <int W>
double left_by_region_solve(const fem::Body& body, const std::vector<bool>& is_chosen, int set_count) {
  const auto comm = Communicator::world();
  const fem::Level level(comm, body, fem::Order::linear);
  const multigrid::RegionLevel region(body, level, is_chosen,
                                      multigrid::share_out_region(comm, body, is_chosen));
  const multigrid::InnerCg<double, W> coarse(level, set_count, {});
  const Points load = test::noise(body, level.dof_map(), 1);
  Points items(W * load.size());
  for (int s = 0; s < set_count; ++s) {
    for (int i = 0; i < items.size(); ++i) items[i] = (W * set_count - W * s - i % W) * load[i / W];
    coarse.sets[s].r.upload(items);
  }
  multigrid::RegionSolve<double, W>(region, coarse).improve(1e-10);

  items = coarse.sets.back().x.download();
  Points x(load.size());
  for (int node = 0; node < load.size(); ++node) x[node] = items[W * node + W - 1];
  const precision::Sums<double> product("product", level.nodes());
  fem::Product<double, 1>::apply(level, {}, test::field_of(x), product);
  const Points left = test::plus(load, -1, product.download());
  double largest = 0;
  for (int v = 0; v < is_chosen.size(); ++v) {
    const int node = level.dof_map().vertex_to_node[v];
    if (is_chosen[v]) largest = test::worse(largest, norm(left[node]));
    EXPECT_TRUE(is_chosen[v] || norm(x[node]) == 0);
  }
  return comm.max(largest);
}

TEST(ParallelRegion, SolvesItsOwnEquationsOfTheCornerMeshAndMovesNothingElse) {
  const fem::Body body = ground_with_block(Communicator::world());
  // The second region reaches the fixed base, and the third is one vertex.
  for (const auto& is_in : std::vector<bool (*)(const Point&)>{
           [](const Point& p) { return p[0] < -5 && p[2] > -4; }, [](const Point& p) { return p[1] > 2; },
           [](const Point& p) { return p[0] < -14 && p[1] < -2 && p[2] > 8; }}) {
    std::vector<bool> is_chosen;
    for (const Point& vertex : body.mesh.vertices) is_chosen.push_back(is_in(vertex));
    EXPECT_LT(left_by_region_solve<1>(body, is_chosen, 1), 1e-7);
    EXPECT_LT(left_by_region_solve<2>(body, is_chosen, 2), 1e-7);
  }
}

struct Solved {
  Points x;
  krylov::Iterations iterations;
};

Solved solve(const fem::Body& body, const multigrid::Settings& settings) {
  const auto comm = Communicator::world();
  const fem::Level level(comm, body, fem::Order::quadratic);
  multigrid::Solver solver(body, level, settings, select(comm, body, settings).placement);
  const precision::Field<double> x("x", level.nodes());
  const precision::Field<double> r = test::field_of(test::noise(body, level.dof_map(), 2));
  krylov::ColumnNumbers norms{{std::sqrt(comm.sum(krylov::local_dot(level.dof_map().owned, r, r)[0]))}, 1};
  const krylov::Operator elastic = multigrid::elastic_operator(level);
  EXPECT_EQ(solver.solve(elastic, {{r}, 1}, norms, {{x}, 1}, 1e-10 * norms[0], 500),
            krylov::Status::converged);
  EXPECT_EQ(solver.fallbacks(), 0);
  return {x.download(), solver.iterations()};
}

TEST(ParallelSelection, TheNetworksOfRowsAndDegreeBuyFewerOuterIterations) {
  const auto comm = Communicator::world();
  const fem::Body body = ground_with_block(comm);
  const test::Scratch scratch;
  const multigrid::Settings settings{.zone = Region::none, .network = scratch.path() / "constant.h5"};
  const auto with_efforts = [&](float rows, float degree) {
    Networks networks = built_in_networks();
    networks.rows =
        networks.degree = {zone_feature_names(), {}, std::vector<float>(zone_feature_names().size() + 1)};
    networks.rows.parameters.back() = rows;
    networks.degree.parameters.back() = degree;
    save_networks(comm, settings.network, networks);
    return solve(body, settings).iterations;
  };
  const krylov::Iterations usual = with_efforts(0, 0);
  EXPECT_EQ(with_efforts(-0.6F, 0).outer, usual.outer);
  const krylov::Iterations higher = with_efforts(0, 0.6F);
  EXPECT_LT(with_efforts(0.7F, 0.6F).outer, higher.outer);
  EXPECT_NEAR(1.0 * higher.region / higher.outer / (1.0 * usual.region / usual.outer), 4, 1.4);
}

TEST(ParallelRegion, SavesCoarseIterationsAndNeverChangesTheAnswerEvenWithRandomWeights) {
  const fem::Body body = ground_with_block(Communicator::world());
  const Solved plain = solve(body, with_region(Region::none));
  const Solved helped = solve(body, with_region(Region::ann));
  EXPECT_LT(helped.iterations.coarse, 0.7 * plain.iterations.coarse);
  EXPECT_LT(test::relative_error(helped.x, plain.x), 1e-8);

  const test::Scratch scratch;
  multigrid::Settings settings = multigrid::preset_settings(multigrid::Preset::mothra, 1e-8);
  settings.region = Region::ann;
  settings.network = scratch.path() / "random.h5";
  settings.region_fraction = 0.3;
  for (const int seed : {1, 2, 3}) {
    ann::Network wild = ann::random_network(zone_feature_names(), {}, seed);
    for (float& weight : wild.parameters) weight *= seed == 3 ? 1e38F : 10;
    save_networks(Communicator::world(), settings.network,
                  {ann::random_network(feature_names(), {8}, seed), wild, wild, wild});
    const Solved misled = solve(body, settings);
    EXPECT_GT(misled.iterations.region, 0);
    EXPECT_LT(test::relative_error(misled.x, plain.x), 1e-8);
  }
}

}  // namespace
}  // namespace kaname::region
