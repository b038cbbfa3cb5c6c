#include "solver/terms/readings.hpp"

#include <numeric>

#include "solver/terms/solid_points.hpp"

namespace kaname::terms {

using fem::Batched;
using fem::ElementData;
using fem::Level;
using materials::Deviator;
using materials::Tensor;
using precision::Triple;

namespace {

using precision::lane;

int pack_count(const Level& level) {
  return static_cast<int>(level.dof_map().slot_to_element.size()) / SoilMemory::lanes;
}

KANAME_INLINE Doubles weigh_by_mass(const Doubles& mass, const Triple<Doubles> (&a)[10],
                                    const Triple<Doubles> (&b)[10]) {
  Doubles sum{};
  for (int c = 0; c < 3; ++c) {
    Doubles weighed[10];
    fem::mass_forces(mass, a, c, weighed);
    for (int n = 0; n < 10; ++n) sum += weighed[n] * b[n][c];
  }
  return sum;
}

}  // namespace

void read_packs(const Solid& solid, const precision::Array<int>& packs,
                const precision::Field<double>& displacement, const precision::Field<double>& acceleration,
                const Point& base, const precision::Array<Reading>& readings) {
  for (const auto& law : solid.laws().all) law->read(solid, packs, displacement, readings);
  const Batched<int> slot_to_nodes = solid.level().elements().nodes();
  const auto of_base = precision::bit_cast<Triple<double>>(base);
  precision::for_range(
      "read accelerations", 0, static_cast<int>(readings.size()), KOKKOS_LAMBDA(int i) {
        const int slot = packs(i / SoilMemory::lanes) * SoilMemory::lanes + i % SoilMemory::lanes;
        for (int v = 0; v < 4; ++v)
          readings(i).acceleration[v] = acceleration.load<1>(*slot_to_nodes.at(slot, v)) + of_base;
      });
}

void read_all(const Solid& solid, const precision::Field<double>& displacement,
              const std::function<void(int, const Reading&)>& visit) {
  constexpr int most_packs = (1 << 14) / SoilMemory::lanes;  // Readings are large.
  const std::vector<int>& slot_to_element = solid.level().dof_map().slot_to_element;
  for (int first = 0; first < pack_count(solid.level()); first += most_packs) {
    std::vector<int> packs(std::min(most_packs, pack_count(solid.level()) - first));
    std::iota(packs.begin(), packs.end(), first);
    const precision::Array<Reading> readings("readings", packs.size() * SoilMemory::lanes);
    const precision::Array<int> listed = precision::upload("read packs", packs);
    for (const auto& law : solid.laws().all) law->read(solid, listed, displacement, readings);
    int slot = first * SoilMemory::lanes;
    for (const Reading& reading : precision::download(readings)) {
      if (const int element = slot_to_element[slot++]; element >= 0) visit(element, reading);
    }
  }
}

std::vector<float> lost_shares(const Solid& solid) {
  const std::vector<int>& slot_to_element = solid.level().dof_map().slot_to_element;
  const std::vector<SoilMemory::Pack> packs = precision::download(solid.memory().packs);
  const std::vector<float> peaks = precision::download(solid.memory().peaks);
  std::vector<float> shares(solid.level().element_count());
  for (std::size_t slot = 0; slot < slot_to_element.size(); ++slot) {
    if (slot_to_element[slot] < 0 || !packs[slot / SoilMemory::lanes].needs.softens) continue;
    for (int q = 0; q < 4; ++q) shares[slot_to_element[slot]] += peaks[SoilMemory::place(slot, q, 4)] / 4;
  }
  return shares;
}

void raise_strain_peaks(const Level& level, const precision::Field<double>& displacement,
                        const precision::Array<float>& slot_to_peak) {
  const ElementData<double> data = level.element_data<double>();
  const Batched<int> slot_to_nodes = level.elements().nodes();
  precision::for_range(
      "strain peaks", 0, pack_count(level), KOKKOS_LAMBDA(int pack) KANAME_FLATTEN {
        const int slot = pack * SoilMemory::lanes;
        Tensor<Doubles> strain[4];
        Deviator<Doubles> points[4];
        strains_of(data.element<SoilMemory::lanes>(slot), displacement, slot_to_nodes.at(slot), strain);
        point_strains(strain, points);
        Doubles square{};
        for (int q = 0; q < 4; ++q) square = precision::max(square, materials::square_length(points[q]));
        float* peaks = &slot_to_peak(slot);
        store_floats(peaks, 0, precision::max(load_floats(peaks, 0), precision::sqrt(square)));
      });
}

void mass_product(const Level& level, const precision::Field<double>& a, const precision::Field<double>& b,
                  const precision::Scalars<double>& total) {
  const ElementData<double> data = level.element_data<double>();
  const Batched<int> slot_to_nodes = level.elements().nodes();
  const double unscale = 1 / level.rule().mass_weight();
  precision::reduce(
      "inertia work", precision::range_policy(0, pack_count(level)),
      KOKKOS_LAMBDA(int pack, double& sum) KANAME_FLATTEN {
        const int slot = pack * SoilMemory::lanes;
        Triple<Doubles> first[10], second[10];
        gather_nodes(a, slot_to_nodes.at(slot), first);
        gather_nodes(b, slot_to_nodes.at(slot), second);
        const Doubles each = weigh_by_mass(data.element<SoilMemory::lanes>(slot).mass, first, second);
        for (int l = 0; l < SoilMemory::lanes; ++l) sum += unscale * lane(each, l);
      },
      total.view());
}

double stored_energy(const Solid& solid, const precision::Array<double>& material_to_scale,
                     const precision::Field<double>& displacement) {
  double total = 0;
  for (const auto& law : solid.laws().all)
    total += law->stored_energy(solid, material_to_scale, displacement);
  return total;
}

}  // namespace kaname::terms
