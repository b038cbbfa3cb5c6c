#pragma once

// Included only where laws are chosen.

#include "solver/terms/readings.hpp"
#include "solver/terms/solid_points.hpp"

namespace kaname::terms {

/// A loose point, as a law sees it.
struct LooseHistory {
  static constexpr double rounding = 0;
  using Strain = materials::Deviator<double>;

  KANAME_INLINE Strain total() const { return point->total; }
  KANAME_INLINE Strain layer(int s) const { return s < depth ? layers[s] : total(); }
  KANAME_INLINE Strain keep(int s, const Strain& strain) const {
    return (s < 0 ? point->total : layers[s]) = strain;
  }
  KANAME_INLINE double peak() const { return point->peak; }
  KANAME_INLINE void keep_peak(double value) const { point->peak = value; }

  LoosePoint* point;
  Strain* layers;
  int depth;
};

/// Takes the layers up to `depth` into use, and commits. Gives the inelastic stress.
template <class PointLaw, class History, class Strain>
KANAME_INLINE Strain commit_point(const PointLaw& law, History history, int depth, const Strain& increment,
                                  const Strain& total) {
  for (; history.depth < depth; ++history.depth) history.keep(history.depth, history.total());
  history.keep(-1, total);
  return law.commit(history, increment, total);
}

KANAME_INLINE void read_pores(const materials::Response<Doubles> (&responses)[4], const Doubles& lost,
                              Reading* readings) {
  for (int l = 0; l < SoilMemory::lanes; ++l) {
    readings[l].peak_pore_pressure = 0;
    readings[l].lost = precision::lane(lost, l);
    for (int q = 0; q < 4; ++q) {
      readings[l].pore_pressure[q] = precision::lane(responses[q].pore_pressure, l);
      readings[l].peak_pore_pressure += precision::lane(responses[q].peak_pore_pressure, l) / 4;
    }
  }
}

template <class PointLaw>
struct LawTable {
  precision::Array<PointLaw> laws;
  precision::Array<int> material_to_place;

  /// Null for a material that follows another law.
  KANAME_INLINE const PointLaw* of(int material) const {
    return material_to_place(material) < 0 ? nullptr : &laws(material_to_place(material));
  }
};

/// The work of a law on a pack of elements, if they follow it.
template <class PointLaw>
struct LawSweep {
  using Strain = materials::Deviator<Doubles>;
  using Corners = materials::Tensor<Doubles>[4];

  LawSweep(const Solid& solid, const LawTable<PointLaw>& table)
      : table(table),
        memory(solid.memory()),
        data(solid.level().element_data<double>()),
        slot_to_nodes(solid.level().elements().nodes()),
        per_mass_weight(1 / solid.level().rule().mass_weight()) {}

  KANAME_INLINE int material(int slot) const { return data.batch_to_material(slot / fem::batch_size); }
  KANAME_INLINE bool has_rests() const { return memory.rests.size() > 0; }

  /// Replaces each step's strain increment at a point with the change of its inelastic stress. In FP32 a
  /// register takes the next point too.
  template <class Real, bool WithTangent, int Steps>
  KANAME_INLINE void try_point(const PointLaw& law, const SoilMemory::Pack& pack, int slot, int point,
                               Strain (&values)[Steps][4]) const {
    using precision::convert;
    using V = precision::Lanes<Real>;
    const PackHistory history(memory, pack, slot, point);
    materials::Deviator<V> increments[Steps];
    materials::InelasticStress<V> changes[Steps];
    if constexpr (std::is_same_v<Real, double>) {
      for (int k = 0; k < Steps; ++k) increments[k] = values[k][point];
      law.template trial<WithTangent>(history, increments, changes);
    } else {
      KANAME_UNROLL
      for (int i = 0; i < 5 * Steps; ++i)
        increments[i / 5][i % 5] =
            join_points([&](int q) { return convert<Real>(values[i / 5][point + q][i % 5]); });
      law.template trial<WithTangent>(PairHistory<V>{history}, increments, changes);
    }
    KANAME_UNROLL
    for (int k = 0; k < Steps; ++k) {
      KANAME_UNROLL
      for (int i = 0; i < 5; ++i) {
        precision::split<SoilMemory::lanes>(
            changes[k].stress[i], [&](int q, auto part) { values[k][point + q][i] = convert<double>(part); });
        changes[k].directional[materials::tangent_entry(i, i)] += changes[k].isotropic;
      }
      KANAME_UNROLL
      for (int i = 0; i < (WithTangent ? 15 : 0); ++i) {
        precision::split<SoilMemory::lanes>(changes[k].directional[i], [&](int q, auto part) {
          float* to = memory.tangent(pack, k, point + q) + i * fem::batch_size;
          if constexpr (std::is_same_v<Real, double>) store_floats(to, 0, part);
          if constexpr (std::is_same_v<Real, float>) precision::store(to, part);
        });
      }
    }
  }

  template <int Steps, bool WithTangent, class Real>
  KANAME_INLINE void add_force(int slot, const Trial& trial, const precision::MultiSums& forces) const {
    const PointLaw* law = table.of(material(slot));
    if (law == nullptr) return;
    const int* nodes = slot_to_nodes.at(slot);
    fem::Element<Doubles> element = data.template element<SoilMemory::lanes>(slot);
    const SoilMemory::Pack pack = memory.packs(slot / SoilMemory::lanes);
    if (pack.needs.softens) relax_bulk(memory, slot, element);
    Corners t[Steps];
    Strain points[Steps][4];
    for (int k = 0; k < Steps; ++k) {
      strains_of(element, trial.increment[k], nodes, t[k]);
      if (pack.needs.yields) point_strains(t[k], points[k]);
      fem::weigh_elastic_stress(element, t[k]);
    }
    if (pack.needs.yields) {
      for (int q = 0; q < 4; q += std::is_same_v<Real, float> ? 2 : 1)
        try_point<Real, WithTangent>(*law, pack, slot, q, points);
      for (int k = 0; k < Steps; ++k) subtract_inelastic(element, points[k], t[k]);
    }
    const materials::Moduli& moduli = memory.moduli(material(slot));
    for (int k = Steps - 1; k >= 0; --k) {
      for (int earlier = 0; earlier < k; ++earlier) {
        for (int v = 0; v < 4; ++v) {
          KANAME_UNROLL
          for (int i = 0; i < 6; ++i) t[k][v][i] += moduli.remaining[k - earlier] * t[earlier][v][i];
        }
      }
      precision::Triple<Doubles> a[10], f[10];
      gather_nodes(trial.acceleration[k], nodes, a);
      fem::nodal_forces(element, t[k], per_mass_weight * element.mass, a, f);
      scatter_nodes(f, nodes, forces[k]);
    }
  }

  KANAME_INLINE void commit(int slot, const precision::Field<double>& increment,
                            const precision::Field<double>& displacement, const SpringForces& forces) const {
    const PointLaw* law = table.of(material(slot));
    if (law == nullptr) return;
    const int* nodes = slot_to_nodes.at(slot);
    fem::Element<Doubles> element = data.template element<SoilMemory::lanes>(slot);
    SoilMemory::Pack& pack = memory.packs(slot / SoilMemory::lanes);
    Corners t;
    Strain strains[2][4];
    for (int i = pack.needs.yields ? 0 : 1; i < 2; ++i) {
      strains_of(element, i == 0 ? increment : displacement, nodes, t);
      point_strains(t, strains[i]);
    }
    if (pack.needs.yields) {
      for (int q = 0; q < 4 && has_rests(); ++q)
        strains[1][q] = strains[1][q] + PackRest(memory, slot, q).strain();
      int depth = pack.depth;
      for (const Strain& total : strains[1]) depth = law->depth(total, depth);
      for (int q = 0; q < 4; ++q) {
        strains[0][q] =
            commit_point(*law, PackHistory(memory, pack, slot, q), depth, strains[0][q], strains[1][q]);
        if (has_rests()) strains[0][q] = PackRest(memory, slot, q).change_to(strains[0][q]);
      }
      pack.depth = depth;
    }
    if (pack.needs.softens) relax_bulk(memory, slot, element);
    fem::weigh_elastic_stress(element, t);
    if (pack.needs.yields) subtract_inelastic(element, strains[0], t);
    precision::Triple<Doubles> f[10];
    for (int c = 0; c < 3; ++c) {
      Doubles axis[10] = {};
      fem::add_stress_forces(element, t, c, axis);
      KANAME_UNROLL
      for (int n = 0; n < 10; ++n) f[n][c] = axis[n];
    }
    scatter_nodes(f, nodes, forces.total);
    const materials::Moduli& moduli = memory.moduli(material(slot));
    for (int l = 0; l < materials::mechanisms && moduli.feed[l] != 0; ++l) {
      for (int n = 0; n < 10; ++n) forces.feed[l].add(nodes + n * fem::batch_size, f[n] * moduli.feed[l]);
    }
  }

  KANAME_INLINE void hold(int slot) const {
    const PointLaw* law = table.of(material(slot));
    const SoilMemory::Pack pack = memory.packs(slot / SoilMemory::lanes);
    for (int q = 0; law != nullptr && pack.needs.yields && q < 4; ++q) {
      const PackHistory history(memory, pack, slot, q);
      PackRest(memory, slot, q).keep(history.total(), law->read(history, history.total()));
    }
  }

  /// Sets the corners' strains, the stresses integrated against their barycentric coordinates, and the
  /// points' responses. Gives the stored energy.
  KANAME_INLINE Doubles read(int slot, const precision::Field<double>& displacement, Corners& strain,
                             Corners& t, materials::Response<Doubles> (&responses)[4]) const {
    fem::Element<Doubles> element = data.template element<SoilMemory::lanes>(slot);
    const SoilMemory::Pack pack = memory.packs(slot / SoilMemory::lanes);
    if (pack.needs.softens) relax_bulk(memory, slot, element);
    strains_of(element, displacement, slot_to_nodes.at(slot), strain);
    for (int v = 0; v < 4; ++v) t[v] = strain[v];
    fem::weigh_elastic_stress(element, t);
    Doubles energy{};
    for (int i = 0; i < 24; ++i) energy += t[i / 6][i % 6] * strain[i / 6][i % 6];
    if (!pack.needs.yields) return energy / 2;
    Strain points[4];
    point_strains(strain, points);
    for (int q = 0; q < 4; ++q) {
      const Strain total = has_rests() ? points[q] + PackRest(memory, slot, q).strain() : points[q];
      responses[q] = table.of(material(slot))->read(PackHistory(memory, pack, slot, q), total);
      if (has_rests()) PackRest(memory, slot, q).subtract_from(responses[q], points[q]);
      points[q] = responses[q].inelastic;
      energy -= 5 * element.shear * responses[q].unstored;
    }
    subtract_inelastic(element, points, t);
    return energy / 2;
  }

  LawTable<PointLaw> table;
  SoilMemory memory;
  fem::ElementData<double> data;
  fem::Batched<int> slot_to_nodes;
  double per_mass_weight;
};

template <class PointLaw>
class LawKernels : public Law {
 public:
  void add(std::size_t material, const PointLaw& law) {
    material_to_place_.resize(material, -1);
    material_to_place_.push_back(static_cast<int>(laws_.size()));
    laws_.push_back(law);
  }

  void upload(std::size_t materials) override {
    material_to_place_.resize(materials, -1);
    table_ = {precision::upload("laws", laws_), precision::upload("material to law", material_to_place_)};
  }

  template <int Steps, bool WithTangent, class Real = double>
  void sweep_forces(const Solid& solid, fem::ElementSet set, const Trial& trial,
                    const precision::MultiSums& out) const {
    const LawSweep<PointLaw> sweep(solid, table_);
    solid.level().elements().run<SoilMemory::lanes>(
        "soil trial", set,
        KOKKOS_LAMBDA(int slot) { sweep.template add_force<Steps, WithTangent, Real>(slot, trial, out); });
  }

  void add_force(const Solid& solid, fem::ElementSet set, const Trial& trial,
                 const precision::MultiSums& out) const override {
    using Rough = std::conditional_t<precision::gpu_shape, double, float>;
    const bool rough = trial.is_rough;
    const auto kernel =
        out.count == 4
            ? (rough ? &LawKernels::sweep_forces<4, true, Rough> : &LawKernels::sweep_forces<4, true>)
        : out.count == 2
            ? (rough ? &LawKernels::sweep_forces<2, true, Rough> : &LawKernels::sweep_forces<2, true>)
        : rough               ? &LawKernels::sweep_forces<1, true, Rough>
        : trial.keeps_tangent ? &LawKernels::sweep_forces<1, true>
                              : &LawKernels::sweep_forces<1, false>;
    (this->*kernel)(solid, set, trial, out);
  }

  void commit(const Solid& solid, const precision::Field<double>& increment,
              const precision::Field<double>& displacement, const SpringForces& forces) const override {
    const LawSweep<PointLaw> sweep(solid, table_);
    const auto kernel = KOKKOS_LAMBDA(int slot) { sweep.commit(slot, increment, displacement, forces); };
    for (const fem::ElementSet set : {fem::ElementSet::interface, fem::ElementSet::interior})
      solid.level().elements().run<SoilMemory::lanes>("soil update", set, kernel);
  }

  void hold(const Solid& solid) const override {
    const LawSweep<PointLaw> sweep(solid, table_);
    precision::for_range(
        "hold soil", 0, static_cast<int>(sweep.memory.packs.size()),
        KOKKOS_LAMBDA(int pack) { sweep.hold(pack * SoilMemory::lanes); });
  }

  void read(const Solid& solid, const precision::Array<int>& packs,
            const precision::Field<double>& displacement,
            const precision::Array<Reading>& readings) const override {
    const LawSweep<PointLaw> sweep(solid, table_);
    precision::for_range(
        "read elements", 0, static_cast<int>(packs.size()), KOKKOS_LAMBDA(int p) {
          const int slot = packs(p) * SoilMemory::lanes;
          if (sweep.table.of(sweep.material(slot)) == nullptr) return;
          materials::Tensor<Doubles> strain[4], t[4];
          materials::Response<Doubles> responses[4];
          sweep.read(slot, displacement, strain, t, responses);
          if (sweep.memory.packs(packs(p)).needs.softens)
            read_pores(responses, lost_share<double>(sweep.memory, slot), &readings(p * SoilMemory::lanes));
          // The weights are V / 20 (1 + delta), whose inverse is 20 / V (delta - 1 / 5).
          const Doubles unweigh = sweep.memory.moduli(sweep.material(slot)).shear /
                                  sweep.data.template element<SoilMemory::lanes>(slot).shear;
          for (int i = 0; i < 24; ++i) {
            const Doubles sum = fem::sum_of_four(t[0][i % 6], t[1][i % 6], t[2][i % 6], t[3][i % 6]);
            for (int l = 0; l < SoilMemory::lanes; ++l) {
              Reading& reading = readings(p * SoilMemory::lanes + l);
              reading.stress[i / 6][i % 6] = precision::lane(unweigh * (t[i / 6][i % 6] - 0.2 * sum), l);
              reading.strain[i / 6][i % 6] = precision::lane(strain[i / 6][i % 6], l);
            }
          }
        });
  }

  double stored_energy(const Solid& solid, const precision::Array<double>& material_to_scale,
                       const precision::Field<double>& displacement) const override {
    const LawSweep<PointLaw> sweep(solid, table_);
    double total = 0;
    precision::reduce(
        "stored energy", precision::range_policy(0, static_cast<int>(sweep.memory.packs.size())),
        KOKKOS_LAMBDA(int pack, double& sum) KANAME_FLATTEN {
          const int slot = pack * SoilMemory::lanes;
          if (sweep.table.of(sweep.material(slot)) == nullptr) return;
          materials::Tensor<Doubles> strain[4], t[4];
          materials::Response<Doubles> responses[4];
          const Doubles each =
              material_to_scale(sweep.material(slot)) * sweep.read(slot, displacement, strain, t, responses);
          for (int l = 0; l < SoilMemory::lanes; ++l) sum += precision::lane(each, l);
        },
        total);
    return total;
  }

  void strain(const LoosePoints& loose, bool commits) const override {
    const LawTable<PointLaw> table = table_;
    precision::for_range(
        "loose points", 0, static_cast<int>(loose.points.size()), KOKKOS_LAMBDA(int p) KANAME_FLATTEN {
          LoosePoint& point = loose.points(p);
          const PointLaw* law = table.of(point.material);
          if (law == nullptr || !law->needs.yields) return;
          const LooseHistory history{&point, loose.layers.data() + point.first_layer, point.depth};
          if (commits) {
            const materials::Deviator<double> total = point.total + point.increment;
            point.depth = law->depth(total, point.depth);
            point.inelastic = commit_point(*law, history, point.depth, point.increment, total);
          } else if (point.is_due) {
            const materials::Deviator<double> increments[1] = {point.increment};
            materials::InelasticStress<double> changes[1];
            law->template trial<true>(history, increments, changes);
            point.change = changes[0];
          }
        });
  }

 private:
  std::vector<PointLaw> laws_;
  std::vector<int> material_to_place_;
  LawTable<PointLaw> table_;
};

template <class PointLaw>
void Laws::add(const PointLaw& law) {
  std::shared_ptr<LawKernels<PointLaw>> kernels;
  for (const auto& known : all)
    kernels = kernels ? kernels : std::dynamic_pointer_cast<LawKernels<PointLaw>>(known);
  if (!kernels) all.push_back(kernels = std::make_shared<LawKernels<PointLaw>>());
  kernels->add(material_to_needs.size(), law);
  material_to_needs.push_back(law.needs);
}

}  // namespace kaname::terms
