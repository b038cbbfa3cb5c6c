#include "solver/observers/stress_field.hpp"

#include <algorithm>

#include "parallel/store/archive.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::observers {

using materials::mechanisms;
using precision::Array;

/// The elements that are read at once.
struct StressBatch {
  struct Slot {
    int row = -1;
    int material = 0;
  };

  Array<int> packs;
  Array<Slot> slots;
};

/// By row.
struct StressRows {
  Array<float> stress, strain;
  Array<float> relaxed;  ///< By the next step's end, for each mechanism and value.
  Kokkos::Array<double, mechanisms> decay;
};

namespace {

void relax_stresses(const Array<StressBatch::Slot>& slots, const Array<terms::Reading>& readings,
                    const Array<materials::Moduli>& moduli, const StressRows& rows) {
  precision::for_range(
      "stress field", 0, static_cast<int>(slots.size()), KOKKOS_LAMBDA(int slot) {
        if (slots(slot).row < 0) return;
        for (int i = 0; i < 6; ++i) {
          const std::size_t place = std::size_t{6} * slots(slot).row + i;
          double springs = 0, strain = 0;
          for (int v = 0; v < 4; ++v) {
            springs += readings(slot).stress[v][i] / 4;
            strain += readings(slot).strain[v][i] / 4;
          }
          double stress = springs;
          for (int l = 0; l < mechanisms; ++l) {
            float& relaxed = rows.relaxed(place * mechanisms + l);
            stress -= relaxed;
            relaxed =
                static_cast<float>(rows.decay[l] * relaxed + moduli(slots(slot).material).feed[l] * springs);
          }
          rows.stress(place) = static_cast<float>(stress);
          rows.strain(place) = static_cast<float>(strain);
        }
      });
}

}  // namespace

struct StressField::Parts {
  const dynamics::State& state;
  StressRows rows;
  std::vector<StressBatch> batches;
  Array<terms::Reading> readings;
  std::vector<int> elements;
};

StressField::StressField(const dynamics::State& state, const std::vector<int>& elements) {
  constexpr int lanes = terms::SoilMemory::lanes;
  constexpr std::size_t most_slots = precision::gpu_shape ? 1 << 19 : 1 << 12;  // Readings are large.
  const std::size_t values = 6 * elements.size();
  parts_ = std::make_unique<Parts>(
      Parts{state,
            {Array<float>("stress", values), Array<float>("strain", values),
             Array<float>("relaxed stress", mechanisms * values),
             precision::bit_cast<decltype(StressRows::decay)>(state.model.relaxation.decay)}});
  parts_->elements = elements;
  const std::vector<std::int32_t>& element_to_material = state.model.body.mesh.element_to_material;
  std::vector<int> element_to_row(element_to_material.size(), -1);
  for (int row = 0; row < elements.size(); ++row) element_to_row[elements[row]] = row;
  const std::vector<int>& slot_to_element = state.model.level.dof_map().slot_to_element;
  std::vector<int> packs;
  std::vector<StressBatch::Slot> slots;
  for (std::size_t first = 0; first < slot_to_element.size(); first += lanes) {
    const std::span<const int> pack(&slot_to_element[first], lanes);
    if (std::ranges::any_of(pack, [&](int e) { return e >= 0 && element_to_row[e] >= 0; })) {
      packs.push_back(static_cast<int>(first / lanes));
      for (const int e : pack)
        slots.push_back(e < 0 ? StressBatch::Slot{}
                              : StressBatch::Slot{element_to_row[e], element_to_material[e]});
    }
    if (slots.empty() || (slots.size() < most_slots && first + lanes < slot_to_element.size())) continue;
    parts_->batches.push_back({precision::upload("stress packs", std::exchange(packs, {})),
                               precision::upload("stress slots", std::exchange(slots, {}))});
  }
  parts_->readings =
      Array<terms::Reading>("stress readings", parts_->batches.empty() ? 0 : parts_->batches[0].slots.size());
}

StressField::~StressField() = default;

void StressField::update() {
  const terms::Solid& solid = parts_->state.solid;
  for (const StressBatch& batch : parts_->batches) {
    for (const auto& law : solid.laws().all)
      law->read(solid, batch.packs, parts_->state.displacement, parts_->readings);
    relax_stresses(batch.slots, parts_->readings, solid.memory().moduli, parts_->rows);
  }
}

std::array<std::vector<float>, 2> StressField::read() const {
  std::vector<float> stresses = precision::download(parts_->rows.stress);
  if (const std::optional<dynamics::Gravity>& gravity = parts_->state.model.problem.gravity) {
    const std::vector<float> lost = terms::lost_shares(parts_->state.solid);
    for (std::size_t row = 0; row < parts_->elements.size(); ++row) {
      const std::size_t e = parts_->elements[row];
      for (int i = 0; i < 24; ++i) stresses[6 * row + i % 6] += gravity->settled.stresses[24 * e + i] / 4;
      for (int c = 0; c < 2; ++c)
        stresses[6 * row + c] -= lost[e] * static_cast<float>(gravity->elements[e].push_at());
    }
  }
  return {stresses, precision::download(parts_->rows.strain)};
}

void StressField::serialize(store::Archive& archive, std::span<const parallel::Key> keys) {
  std::vector<float> relaxed = precision::download(parts_->rows.relaxed);
  archive.rows(keys, "fields/relaxed", relaxed, 6 * mechanisms);
  if (archive.restoring()) parts_->rows.relaxed = precision::upload("relaxed stress", relaxed);
}

}  // namespace kaname::observers
