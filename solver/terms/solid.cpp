#include "solver/terms/solid.hpp"

#include "parallel/huge_pages.hpp"
#include "solver/fem/operation_counts.hpp"
#include "solver/terms/solid_points.hpp"

namespace kaname::terms {

using fem::batch_size;
using fem::ElementSet;
using precision::Triple;

namespace {

precision::Array<float> many_zeros(const std::string& label, std::size_t size) {
  precision::Array<float> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
  if (!precision::gpu_shape) parallel::advise_huge_pages(array.data(), size * sizeof(float));
  precision::set_zero(array);
  return array;
}

}  // namespace

Solid::Solid(const fem::Level& level, const fem::Body& body, Laws laws, int steps_at_once,
             const SoilMemory* settled)
    : level_(level), laws_(std::move(laws)) {
  std::vector<SoilMemory::Pack> packs;
  std::int64_t history_floats = 0;
  std::int64_t tangent_floats = 0;
  const std::vector<int>& slot_to_element = level.dof_map().slot_to_element;
  for (std::size_t slot = 0; slot < slot_to_element.size(); slot += SoilMemory::lanes) {
    const int element = slot_to_element[slot];
    const materials::Needs needs =
        element < 0 ? materials::Needs{} : laws_.material_to_needs[body.mesh.element_to_material[element]];
    if (!needs.yields) {
      packs.emplace_back();
      continue;
    }
    if (slot % batch_size == 0) tangent_floats += SoilMemory::tangent_floats;
    const std::int64_t tangent = tangent_floats - SoilMemory::tangent_floats + slot % batch_size;
    soil_elements_ += SoilMemory::lanes;
    const int pack_floats = (needs.layers + 1) * SoilMemory::strain_floats;
    if (slot % SoilMemory::stride == 0) history_floats += pack_floats;
    packs.push_back({history_floats - pack_floats + std::int64_t(slot % SoilMemory::stride), tangent, needs});
  }
  const bool has_settled = settled != nullptr && settled->packs.size() > 0;
  memory_ = has_settled ? *settled
                        : SoilMemory{.packs = precision::upload("soil packs", packs),
                                     .history = many_zeros("soil history", history_floats),
                                     .peaks = precision::zeros<float>(
                                         "soil peaks", laws_.keep_peaks() ? 4 * slot_to_element.size() : 0)};
  memory_.moduli = precision::upload("moduli", body.moduli);
  memory_.tangents.count = steps_at_once;
  for (int k = 0; k < steps_at_once; ++k) memory_.tangents[k] = many_zeros("soil tangent", tangent_floats);
  yields_ = level.comm().max(soil_elements_) > 0;
  if (settled == nullptr || !yields_) return;
  memory_.rests = many_zeros("soil at rest", slot_to_element.size() * 4 * SoilMemory::rest_floats);
  if (!has_settled) return;
  for (const auto& law : laws_.all) law->hold(*this);
  count_layers();
}

void Solid::count_layers() {
  const auto packs = memory_.packs;
  precision::reduce(
      "count layers", precision::range_policy(0, static_cast<int>(packs.size())),
      KOKKOS_LAMBDA(int p, double& sum) { sum += 4 * SoilMemory::lanes * packs(p).depth; }, live_layers_);
}

void Solid::add_force(ElementSet set, const Trial& trial, const precision::MultiSums& out) const {
  for (const auto& law : laws_.all) law->add_force(*this, set, trial, out);
  if (set == ElementSet::interface) return;

  // Counted as if every spring that has ever yielded does so now, which errs on the high side.
  const int steps = out.count;
  const bool tangent = trial.keeps_tangent || steps > 1;
  const double each = fem::flop::coefficients + fem::flop::tet10_product + 30 + 24 * (steps - 1);
  parallel::count_work(steps * (level_.element_count() * each + soil_elements_ * point_transfer_flop +
                                (live_layers_ + 4 * soil_elements_) * (tangent ? 73 : 34)),
                       level_.element_bytes<double>() +
                           5 * sizeof(float) * (live_layers_ + 4 * soil_elements_) +
                           steps * (2 * trial.increment[0].bytes() + 3 * out[0].bytes() +
                                    (tangent ? 60 * sizeof(float) * soil_elements_ : 0)));
}

void Solid::commit(const precision::Field<double>& increment, const precision::Field<double>& displacement,
                   const SpringForces& forces) {
  const parallel::Phase phase("soil update");
  forces.total.set_zero();
  for (const auto& feed : forces.feed) feed.set_zero();
  for (const auto& law : laws_.all) law->commit(*this, increment, displacement, forces);
  count_layers();
  parallel::count_work(
      level_.element_count() *
              (fem::flop::tet10_product - fem::flop::mass_forces + 30.0 + 60 * materials::mechanisms) +
          soil_elements_ * (fem::flop::corner_strains + 1.5 * point_transfer_flop) + live_layers_ * 36,
      level_.element_bytes<double>() + 2 * increment.bytes() +
          3 * (materials::mechanisms + 1) * forces.total.bytes() +
          2 * 5 * sizeof(float) * (live_layers_ + 2 * soil_elements_));
}

void Solid::add_inertia(ElementSet set, const Trial& trial, const precision::MultiSums& out) const {
  const fem::ElementData<double> data = level_.element_data<double>();
  const fem::Batched<int> slot_to_nodes = level_.elements().nodes();
  const double unscale = 1 / level_.rule().mass_weight();
  const precision::Field<double> acceleration = trial.acceleration[0];
  const precision::Sums<double> force = out[0];
  level_.elements().run<SoilMemory::lanes>(
      "mass product", set, KOKKOS_LAMBDA(int slot) {
        const Doubles mass = unscale * data.element<SoilMemory::lanes>(slot).mass;
        Triple<Doubles> a[10];
        Triple<Doubles> f[10];
        gather_nodes(acceleration, slot_to_nodes.at(slot), a);
        for (int c = 0; c < 3; ++c) {
          Doubles axis[10];
          fem::mass_forces(mass, a, c, axis);
          KANAME_UNROLL
          for (int n = 0; n < 10; ++n) f[n][c] = axis[n];
        }
        scatter_nodes(f, slot_to_nodes.at(slot), force);
      });
  if (set == ElementSet::interface) return;
  parallel::count_work(level_.element_count() * (fem::flop::mass_forces + 32.0),
                       level_.element_bytes<double>() + acceleration.bytes() + 3 * force.bytes());
}

}  // namespace kaname::terms
