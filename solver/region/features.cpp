#include "solver/region/features.hpp"

#include <algorithm>

namespace kaname::region {

Values stiffness_over_inertia(const Neighbourhood& around) {
  const fem::Body& body = around.body();
  const auto moduli = [&](int e) -> const fem::Moduli& {
    return body.moduli[body.mesh.element_to_material[e]];
  };
  Values ratio = around.sum([&](int e, int k) {
    const fem::Shape shape(body.mesh.corners(e));
    return (moduli(e).bulk + 10 * moduli(e).shear / 3) / 3 * shape.volume *
           dot(shape.gradients[k], shape.gradients[k]);
  });
  const Values inertia = around.sum(
      [&](int e, int) { return moduli(e).inertia * mesh::signed_volume(body.mesh.corners(e)) / 4; });
  std::ranges::transform(ratio, inertia, ratio.begin(), [](double k, double m) { return std::log10(k / m); });
  return ratio;
}

}  // namespace kaname::region
