#include "precision/field.hpp"

#include <gtest/gtest.h>

#include <random>

#include "precision/loops.hpp"

namespace kaname::precision {
namespace {

constexpr int node_count = 37;  // Ends within a register.

/// Whole numbers, which every storage holds exactly, and no two alike.
std::vector<Point> numbered(int items) {
  std::vector<Point> values(items);
  for (int i = 0; i < items; ++i) values[i] = {i + 1.0, -300.0 - i, 600.0 + i};
  return values;
}

template <class F>
F numbered_field() {
  F field("numbered", node_count);
  field.upload(numbered(field.items()));
  return field;
}

template <class F>
void expect_items_in_lane_order() {
  using Real = typename F::Real;
  using V = Lanes<Real>;
  const F in = numbered_field<F>();
  const Sums<Real, F::width> sums("sums", node_count);
  sums.upload(numbered(in.items()));
  const F out("out", node_count);
  for_lanes<Real>(
      "mix components", in.items(), KOKKOS_LAMBDA(int first) {
        const V item = make_lanes<V>([&](int l) { return first + l; });
        const Triple<V> both = in.load(first) + sums.load(first);
        out.store(first, Triple<V>{both[1] + item, both[2], both[0] * Real{3}});
      });
  std::vector<Point> expected = numbered(in.items());
  ASSERT_EQ(in.download(), expected);
  for (int i = 0; i < in.items(); ++i) {
    const Point both = 2 * expected[i];
    expected[i] = {both[1] + i, both[2], 3 * both[0]};
  }
  EXPECT_EQ(out.download(), expected);
}

template <class F>
void expect_weighted_moves_between_nodes() {
  using Real = typename F::Real;
  constexpr int L = native_lanes<Real>;
  constexpr int W = F::width;
  constexpr int elements = 64;
  using D = Deal<L, W>;
  std::mt19937 random(2);
  std::vector<int> sources;
  std::vector<int> targets;
  std::vector<Real> weights;
  const std::vector<Point> values = numbered(node_count * W);
  std::vector<Point> expected(values.size());
  for (int e = 0; e < elements; ++e) {
    sources.push_back(random() % node_count);
    // Few targets, so that the lanes of one register collide; the last node among them.
    targets.push_back(node_count - 1 - random() % 5);
    weights.push_back(e + 1);
    for (int w = 0; w < W; ++w)
      expected[targets[e] * W + w] = expected[targets[e] * W + w] + weights[e] * values[sources[e] * W + w];
  }
  const F field = numbered_field<F>();
  const Sums<Real, W> sums("sums", node_count);
  const auto from = upload("sources", sources);
  const auto to = upload("targets", targets);
  const auto factors = upload("weights", weights);
  for_range(
      "gather and add", 0, 1, KOKKOS_LAMBDA(int) {
        for (int e = 0; e < elements; e += D::elements) {
          for (int w = 0; w < W; w += D::vectors)
            sums.add(&to(e), field.template gather<L>(&from(e), w) * D::load_each(&factors(e)), w);
        }
      });
  EXPECT_EQ(sums.download(), expected);
}

template <class F>
void expect_sums_by_vector() {
  using Real = typename F::Real;
  constexpr int W = F::width;
  constexpr int counted = 30 * W;
  const F field = numbered_field<F>();
  PerVector<Real, W> factors;
  for (int w = 0; w < W; ++w) factors.of[w] = w + 2;
  const auto totals = sum_lanes<Real, W, 2>(
      "sum components", field.items(), counted, KOKKOS_LAMBDA(int first) {
        const auto value = field.load(first);
        return Terms<Real, 2>{value[0], value[2] * factors.lanes(first)};
      });
  std::array<double, 2 * W> expected{};
  const std::vector<Point> values = numbered(counted);
  for (int i = 0; i < counted; ++i) {
    expected[i % W] += values[i][0];
    expected[W + i % W] += values[i][2] * (i % W + 2);
  }
  EXPECT_EQ(totals, expected);
}

template <class F>
class Fields : public testing::Test {};
using AllFields = testing::Types<Field<double, 1>, Field<double, 2>, Field<float, 1>, Field<float, 2>,
                                 Field<Fp21, 1>, Field<Fp21, 2>>;
TYPED_TEST_SUITE(Fields, AllFields);

TYPED_TEST(Fields, LanesHoldConsecutiveItems) { expect_items_in_lane_order<TypeParam>(); }
TYPED_TEST(Fields, GatherAndAddLoseNothingWhereLanesShareANode) {
  expect_weighted_moves_between_nodes<TypeParam>();
}
TYPED_TEST(Fields, SumsKeepVectorsApartAndStopAtTheCountedItems) { expect_sums_by_vector<TypeParam>(); }

TEST(Fp21Field, KeepsThirteenBitsOfEachValueInEightBytesANode) {
  const Field<Fp21> field("field", 1);
  field.upload({{1 + 0x1p-12 + 0x1p-14, -1 - 0x1p-13 - 0x1p-20, 0x1p100}});
  EXPECT_EQ(field.download()[0], (Point{1 + 0x1p-12, -1 - 0x1p-12, 0x1p100}));
  EXPECT_EQ(field.bytes(), 8);
}

}  // namespace
}  // namespace kaname::precision
