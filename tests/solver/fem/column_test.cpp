#include "solver/fem/column.hpp"

#include <gtest/gtest.h>

namespace kaname::fem {
namespace {

// At rest the stresses vanish, but not the rounding of the permanent strains that they are computed from.
TEST(FreeField, ComesToRestAfterYielding) {
  const Material clay{.vs = 120,
                      .vp = 1400,
                      .density = 1600,
                      .damping = 0.05,
                      .model = SoilModel::ramberg_osgood,
                      .reference_strain = 1e-3,
                      .max_damping = 0.2};
  constexpr double step = 0.005;
  for (const double peak : {0.1, 1.0, 10.0}) {
    for (const auto& impedance : {std::optional(Point{4e5, 4e5, 3e6}), std::optional<Point>()}) {
      Column column({{.material = 0, .top = 0, .element_size = 4}}, -8, {clay}, Relaxation({}, step),
                    impedance);
      for (int n = 1; n * step < 20; ++n) {
        const double x = 8 * (n * step - 0.5);
        column.advance((impedance ? 1 : 10) * peak * std::exp(-x * x) * Point{1, x, 0.3});
      }
      EXPECT_LT(norm(column.velocity(column.place(0))), 1e-7 * peak);
    }
  }
}

}  // namespace
}  // namespace kaname::fem
