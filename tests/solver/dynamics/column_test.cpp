#include "solver/dynamics/column.hpp"

#include <gtest/gtest.h>

namespace kaname::dynamics {
namespace {

const materials::Material column_clay{.vs = 120,
                                      .vp = 1400,
                                      .density = 1600,
                                      .damping = 0.05,
                                      .model = materials::SoilModel::ramberg_osgood,
                                      .reference_strain = 1e-3,
                                      .max_damping = 0.2};
constexpr double column_step = 0.005;

Point surface_velocity(const Columns& columns, int column) {
  return precision::bit_cast<Point>(
      precision::download(columns.field().rates)[columns.place(column, 0).first_node + 2].velocity);
}

void shake_with_pulse(Columns& columns, double peak, double duration) {
  for (int n = 1; n * column_step < duration; ++n) {
    const double x = 8 * (n * column_step - 0.5);
    columns.advance(peak * std::exp(-x * x) * Point{1, x, 0.3});
  }
}

// At rest the stresses vanish, but not the rounding of the permanent strains that they are computed from.
TEST(FreeField, ComesToRestAfterYielding) {
  const std::vector<mesh::SideProfile> profile{{{.material = 0, .top = 0, .element_size = 4}}};
  for (const double peak : {0.1, 1.0, 10.0}) {
    for (const auto& impedances : {std::vector{Point{4e5, 4e5, 3e6}}, std::vector<Point>()}) {
      Columns columns(profile, -8, {column_clay}, terms::Laws({column_clay}), {}, fem::TimeRule(column_step),
                      impedances);
      shake_with_pulse(columns, (impedances.empty() ? 10 : 1) * peak, 20);
      EXPECT_LT(norm(surface_velocity(columns, 0)), 1e-7 * peak);
    }
  }
}

// Ranks hold different sets of columns, and must agree on those that they share.
TEST(FreeField, AColumnMovesAsItWouldAlone) {
  const std::vector<materials::Material> materials{column_clay, {.vs = 400, .vp = 900, .density = 2000}};
  const std::vector<mesh::SideProfile> profiles{{{1, 0, 8}}, {{1, -5, 3}, {0, 0, 2}}, {{0, 0, 4}}};
  const std::vector<Point> impedances{{8e5, 8e5, 2e6}, {9e5, 9e5, 2e6}, {4e5, 4e5, 3e6}};
  Columns together(profiles, -8, materials, terms::Laws(materials), {}, fem::TimeRule(column_step),
                   impedances);
  shake_with_pulse(together, 1, 0.6);
  for (int c = 0; c < 3; ++c) {
    Columns alone({&profiles[c], 1}, -8, materials, terms::Laws(materials), {}, fem::TimeRule(column_step),
                  {impedances[c]});
    shake_with_pulse(alone, 1, 0.6);
    EXPECT_GT(norm(surface_velocity(alone, 0)), 0.1);
    EXPECT_EQ(surface_velocity(together, c), surface_velocity(alone, 0));
  }
}

}  // namespace
}  // namespace kaname::dynamics
