#include "solver/fem/operation_counts.hpp"
#include "solver/fem/product.hpp"
#include "solver/fem/soil_points.hpp"

namespace kaname::fem {
namespace {

KANAME_INLINE Deviator<Doubles> tangent_relief(const float* tangent, const Deviator<Doubles>& strain) {
  Deviator<Doubles> relief{};
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) {
    KANAME_UNROLL
    for (int j = i; j < 5; ++j) {
      const Doubles entry = load_floats(tangent, relief_entry(i, j));
      relief[i] += entry * strain[j];
      if (j > i) relief[j] += entry * strain[i];
    }
  }
  return relief;
}

}  // namespace

void Soil::apply_tangent(const precision::StepFields& in, const precision::StepSums& out) const {
  const parallel::Phase phase("tangent product");
  const SoilMemory memory = memory_;
  const Numbers<double> numbers = level_.numbers<double>();
  const Batched<int> slot_to_nodes = level_.elements().nodes();
  const auto kernel = KOKKOS_LAMBDA(int slot) {
    const int* nodes = slot_to_nodes.at(slot);
    const Element<Doubles> element = numbers.element<SoilMemory::lanes>(slot);
    const SoilMemory::Pack pack = memory.packs(slot / SoilMemory::lanes);
    for (int k = 0; k < in.count; ++k) {
      Triple<Doubles> u[10];
      Tensor<Doubles> t[4];
      Deviator<Doubles> points[4];
      if (pack.springs > 0)
        precision::prefetch<sizeof(float) * SoilMemory::tangent_floats>(memory.tangent(pack, k, 4));
      gather_nodes(in[k], nodes, u);
      corner_strains(element, u, t);
      if (pack.springs > 0) point_strains(t, points);
      weigh_elastic_stress(element, t);
      if (pack.springs > 0) {
        for (int q = 0; q < 4; ++q) points[q] = tangent_relief(memory.tangent(pack, k, q), points[q]);
        subtract_relief(element, points, t);
      }
      Triple<Doubles> f[10];
      nodal_forces(element, t, element.mass, u, f);
      scatter_nodes(f, nodes, out[k]);
    }
  };
  const auto add = [&](Zone zone) {
    for (int k = 0; zone == Zone::interface && k < in.count; ++k) {
      Product<double, 1>::add_dashpots(level_, 2 / level_.step(), in[k], out[k]);
    }
    level_.elements().run<SoilMemory::lanes>("tangent product", zone, kernel);
  };
  level_.accumulate(out, precision::Format::fp64, add, [] {});
  parallel::count_work(
      in.count * (level_.element_count() * (flop::coefficients + flop::tet10_product + 30.0) +
                  soil_elements_ * (point_transfer_flop + 4 * 45)),
      level_.element_bytes<double>() +
          in.count * (in[0].bytes() + 3 * out[0].bytes() + 60 * sizeof(float) * soil_elements_));
}

}  // namespace kaname::fem
