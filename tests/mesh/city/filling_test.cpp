#include "core/random.hpp"
#include "mesh/city/labels.hpp"
#include "mesh/city/wide_faces.hpp"
#include "mesh/geometry.hpp"
#include "tests/mesh/city/site.hpp"

namespace kaname::city {
namespace {

using Fill = City;

void add_prism(Complex& solids, const Ring& ring, double bottom, double top) {
  const int first = static_cast<int>(solids.points.size()), count = static_cast<int>(ring.size());
  std::vector<Complex::Loop> loops(2);
  for (int i = 0; i < count; ++i) {
    const int own = first + 2 * i, next = first + 2 * ((i + 1) % count);
    solids.points.push_back(at_level(ring[i], bottom));
    solids.points.push_back(at_level(ring[i], top));
    loops[0].push_back(own);
    loops[1].push_back(own + 1);
    loops.push_back({own, next, next + 1, own + 1});
  }
  Complex::Cell cell{static_cast<int>(solids.cells.size())};
  for (const Complex::Loop& loop : loops) {
    cell.faces.push_back(static_cast<int>(solids.faces.size()));
    solids.faces.push_back({loop});
  }
  solids.cells.push_back(cell);
}

TEST_F(Fill, CellsKeepTheirVolumesHoweverTheyAreHandedOver) {
  Random random(5);
  Complex solids;
  add_prism(solids, rectangle({0, 0}, {40, 30}), 0, 8);
  std::vector<double> expected{40 * 30 * 8};
  for (int k = 0; k < 12; ++k) {
    const auto [row, column] = std::div(k, 4);
    Ring star;
    for (int i = 0; i < 7; ++i) {
      const double radius = 1.5 + 3 * random.uniform();
      star.push_back(
          {5 + 10 * column + radius * std::cos(0.9 * i), 5 + 10 * row + radius * std::sin(0.9 * i)});
    }
    add_prism(solids, star, 5, 8);
    expected[0] -= expected.emplace_back(3 * signed_area(star));
  }
  const Complex whole = mesher().fragment(solids, 1);
  Complex divided = whole;
  divide_wide_faces(divided, 20);
  EXPECT_GE(divided.faces.size(), whole.faces.size() + 4);
  for (const Volumes way : {Volumes::one_a_cell, Volumes::one}) {
    const mesh::Mesh mesh = label_elements(mesher().fill(
                                               divided, [](const Point&) { return 5.0; }, way),
                                           divided);
    std::vector<double> volumes(expected.size());
    for (std::size_t e = 0; e < mesh.elements.size(); ++e)
      volumes.at(mesh.element_to_material[e]) += mesh::signed_volume(mesh.corners(e));
    EXPECT_THAT(volumes, testing::Pointwise(testing::DoubleNear(1e-8), expected));
  }
}

}  // namespace
}  // namespace kaname::city
