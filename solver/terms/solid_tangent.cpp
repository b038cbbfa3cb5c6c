#include "solver/fem/operation_counts.hpp"
#include "solver/terms/solid_points.hpp"

namespace kaname::terms {

using fem::batch_size;
using materials::Deviator;

namespace {

template <class V>
KANAME_INLINE Deviator<V> tangent_times(const float* tangent, const Deviator<V>& strain) {
  Deviator<V> inelastic{};
  KANAME_UNROLL
  for (int i = 0; i < 5; ++i) {
    KANAME_UNROLL
    for (int j = i; j < 5; ++j) {
      const V entry =
          precision::load_floats<precision::Scalar<V>>(tangent + materials::tangent_entry(i, j) * batch_size);
      inelastic[i] += entry * strain[j];
      if (j > i) inelastic[j] += entry * strain[i];
    }
  }
  return inelastic;
}

}  // namespace

template <class Real>
void Solid::multiply(fem::ElementSet set, const precision::PerColumn<precision::Field<Real>>& in,
                     const precision::PerColumn<precision::Sums<Real>>& out) const {
  using V = precision::Lanes<Real>;
  constexpr int L = precision::native_lanes<Real>;
  const SoilMemory memory = memory_;
  const fem::ElementData<Real> data = level_.element_data<Real>();
  const fem::Batched<int> slot_to_nodes = level_.elements().nodes();
  const auto kernel = KOKKOS_LAMBDA(int slot) {
    const int* nodes = slot_to_nodes.at(slot);
    precision::prefetch<10 * batch_size * sizeof(int)>(nodes + 40 * batch_size);
    fem::Element<V> element = data.template element<L>(slot);
    const SoilMemory::Pack pack = memory.packs(slot / SoilMemory::lanes);
    if (pack.needs.softens) relax_bulk(memory, slot, element);
    for (int k = 0; k < in.count; ++k) {
      precision::Triple<V> u[10];
      materials::Tensor<V> t[4];
      Deviator<V> points[4];
      // Each pack asks for its share of the next batch's tangents, in two halves.
      constexpr int half = 30 * L;
      const float* ahead = memory.tangent(pack, k, 4) + 59 * (slot % batch_size);
      if (pack.needs.yields) precision::prefetch<sizeof(float) * half, true>(ahead);
      gather_nodes(in[k], nodes, u);
      fem::corner_strains(element, u, t);
      if (pack.needs.yields) precision::prefetch<sizeof(float) * half, true>(ahead + half);
      if (pack.needs.yields) point_strains(t, points);
      fem::weigh_elastic_stress(element, t);
      if (pack.needs.yields) {
        for (int q = 0; q < 4; ++q) points[q] = tangent_times(memory.tangent(pack, k, q), points[q]);
        subtract_inelastic(element, points, t);
      }
      precision::Triple<V> f[10];
      fem::nodal_forces(element, t, element.mass, u, f);
      scatter_nodes(f, nodes, out[k]);
    }
  };
  level_.elements().template run<L>("tangent product", set, kernel);
  if (set == fem::ElementSet::interface) return;
  parallel::count_work(
      in.count * (level_.element_count() * (fem::flop::coefficients + fem::flop::tet10_product + 30.0) +
                  soil_elements_ * (point_transfer_flop + 4 * 45)),
      level_.element_bytes<Real>() +
          in.count * (in[0].bytes() + 3 * out[0].bytes() + 60 * sizeof(float) * soil_elements_));
}

void Solid::add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                        const precision::MultiSums& out) const {
  multiply(set, in, out);
}

void Solid::add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                        const precision::PerColumn<precision::Sums<float>>& out) const {
  multiply(set, in, out);
}

}  // namespace kaname::terms
