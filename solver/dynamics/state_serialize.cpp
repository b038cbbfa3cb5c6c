// How a state goes into a checkpoint and back, in a form that knows nothing of ranks or of SIMD lanes.

#include <fmt/core.h>

#include <algorithm>

#include "parallel/store/archive.hpp"
#include "solver/dynamics/node_serializer.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/dynamics/stick_serializer.hpp"
#include "solver/terms/solid_points.hpp"

namespace kaname::dynamics {
namespace {

using store::Per;
using terms::SoilMemory;

/// Of one element's total strain, or one spring's: five numbers at each of four Gauss points.
constexpr int layer_floats = 4 * 5;

void define_items(store::Archive& archive, const Model& model) {
  const mesh::Part& part = model.problem.part;
  std::vector<parallel::Key> keys(model.places.dof_map().owned);
  for (int place = 0; place < keys.size(); ++place) keys[place] = model.places.key(place);
  archive.define(Per::node, keys);
  keys.clear();
  for (const std::int64_t id : part.element_ids) keys.push_back({id, 0});
  archive.define(Per::element, keys);
}

/// Copies between `values`, with a row for each slot that has a number in `slot_to_row`, and one layer of the
/// history. Layer 0 is the total strain, and layer s + 1 that of spring s.
void copy_layer(const SoilMemory& memory, int layer, const precision::Array<int>& slot_to_row,
                const precision::Array<float>& values, bool into_history) {
  precision::for_range(
      "carry soil", 0, static_cast<int>(memory.packs.size()), KOKKOS_LAMBDA(int p) {
        const SoilMemory::Pack pack = memory.packs(p);
        if (!pack.needs.yields || layer > pack.depth) return;
        // A restored element may share its pack with others that have yielded further. Springs that never
        // yielded have the total strain, so that goes into every layer first.
        const int last = into_history && layer == 0 ? pack.depth : layer;
        for (int k = 0; k < layer_floats; ++k) {
          double numbers[SoilMemory::lanes];
          precision::store(numbers, terms::load_floats(memory.strain(pack, layer - 1, k / 5), k % 5));
          for (int l = 0; l < SoilMemory::lanes; ++l) {
            const std::int64_t row = slot_to_row(p * SoilMemory::lanes + l);
            if (row >= 0 && into_history) numbers[l] = values(row * layer_floats + k);
            if (row >= 0 && !into_history) values(row * layer_floats + k) = static_cast<float>(numbers[l]);
          }
          for (int target = layer; into_history && target <= last; ++target) {
            terms::store_floats(memory.strain(pack, target - 1, k / 5), k % 5,
                                precision::load<terms::Doubles>(numbers));
          }
        }
      });
}

/// How many layers of each element hold anything: none if it is elastic.
std::vector<std::int32_t> serialize_depths(store::Archive& archive, const fem::Level& level,
                                           const SoilMemory& memory) {
  const std::vector<int>& slot_to_element = level.dof_map().slot_to_element;
  std::vector<SoilMemory::Pack> packs = precision::download(memory.packs);
  const auto for_soil = [&](const auto& visit) {
    for (std::size_t slot = 0; slot < slot_to_element.size(); ++slot) {
      SoilMemory::Pack& pack = packs[slot / SoilMemory::lanes];
      if (slot_to_element[slot] >= 0 && pack.needs.yields) visit(slot_to_element[slot], pack);
    }
  };
  std::vector<std::int32_t> depths(level.element_count());
  for_soil([&](int element, const SoilMemory::Pack& pack) { depths[element] = pack.depth + 1; });
  archive.rows(Per::element, "state/soil/layers", depths);
  if (!archive.restoring()) return depths;
  for_soil([&](int element, SoilMemory::Pack& pack) {
    pack.depth = std::clamp(depths[element] - 1, pack.depth, pack.needs.layers);
  });
  Kokkos::deep_copy(memory.packs, precision::HostSpan<SoilMemory::Pack>(packs.data(), packs.size()));
  return depths;
}

// A layer at a time, since the history is most of a run's memory and there is no room for a copy.
void serialize_soil(store::Archive& archive, const Model& model, const SoilMemory& memory) {
  const std::vector<int>& slot_to_element = model.level.dof_map().slot_to_element;
  const std::vector<std::int32_t> depths = serialize_depths(archive, model.level, memory);
  const double deepest = model.level.comm().max(depths.empty() ? 0 : std::ranges::max(depths));
  for (int layer = 0; layer < deepest; ++layer) {
    std::vector<int> rows(slot_to_element.size(), -1);
    std::vector<parallel::Key> keys;
    for (std::size_t slot = 0; slot < rows.size(); ++slot) {
      const int element = slot_to_element[slot];
      if (element < 0 || depths[element] <= layer) continue;
      rows[slot] = static_cast<int>(keys.size());
      keys.push_back({model.problem.part.element_ids[element], 0});
    }
    const auto slot_to_row = precision::upload("carried rows", rows);
    const precision::Array<float> stored("carried strains", keys.size() * layer_floats);
    if (!archive.restoring()) copy_layer(memory, layer, slot_to_row, stored, false);
    std::vector<float> strains = precision::download(stored);
    archive.rows(keys, fmt::format("state/soil/layer_{}", layer), strains, layer_floats);
    if (archive.restoring())
      copy_layer(memory, layer, slot_to_row, precision::upload("carried strains", strains), true);
  }
}

/// For an array that has `count` numbers for each slot.
void serialize_by_slot(store::Archive& archive, const fem::Level& level, const std::string& name,
                       const precision::Array<float>& array, std::size_t count) {
  const std::vector<int>& slot_to_element = level.dof_map().slot_to_element;
  std::vector<float> values = precision::download(array);
  std::vector<float> rows(count * level.element_count());
  const auto for_numbers = [&](const auto& visit) {
    for (std::size_t i = 0; i < count * slot_to_element.size(); ++i) {
      const std::int64_t element = slot_to_element[i / count];
      if (element >= 0)
        visit(rows[count * element + i % count], values[SoilMemory::place(i / count, i % count, count)]);
    }
  };
  for_numbers([](float& row, float value) { row = value; });
  archive.rows(Per::element, name, rows, static_cast<int>(count));
  for_numbers([](float row, float& value) { value = row; });
  Kokkos::deep_copy(array, precision::HostSpan<float>(values.data(), values.size()));
}

void serialize_sticks(store::Archive& archive, const Model& model, const terms::Sticks& sticks) {
  StickSerializer serializer(archive, model, sticks);
  serializer.serialize_chains("state/sticks/chains", sticks.data().chains);
  for (std::size_t d = 0; d < terms::StickData::directions; ++d)
    serializer.serialize_rows(fmt::format("state/sticks/floors_{}", d), sticks.data().states,
                              d * sticks.rows());
  for (int derivative = 0; derivative < 3; ++derivative)
    serializer.serialize_field(fmt::format("state/sticks/motion_{}", derivative), sticks.motion(derivative));
}

void serialize_point(store::Archive& archive, const std::string& name, Point& point) {
  std::vector<double> numbers(point.begin(), point.end());
  archive.common(name, numbers);
  point = {numbers.at(0), numbers.at(1), numbers.at(2)};
}

}  // namespace

void State::serialize(store::Archive& archive) {
  define_items(archive, model);
  archive.common("state/steps_done", steps_done);
  serialize_point(archive, "state/base/displacement", base.displacement);
  serialize_point(archive, "state/base/velocity", base.velocity);
  serialize_point(archive, "state/base/acceleration", base.acceleration);
  NodeSerializer nodes(archive, model);
  nodes.serialize_whole("state/displacement", displacement);
  nodes.serialize_whole("state/velocity", velocity);
  nodes.serialize_whole("state/acceleration", acceleration);
  if (!model.body.rule.is_trapezoid()) {
    nodes.serialize_whole("state/auxiliary", auxiliary);
  } else {
    auxiliary.assign(acceleration);
  }
  nodes.serialize_parts("state/spring_force", springs.total);
  if (renewal) nodes.serialize_parts("state/renewed_force", *renewal);
  for (int l = 0; l < materials::mechanisms; ++l) {
    nodes.serialize_parts(fmt::format("state/mechanism_{}/feed", l), springs.feed[l]);
    nodes.serialize_parts(fmt::format("state/mechanism_{}/relaxed", l), relaxed[l]);
  }
  serialize_soil(archive, model, solid.memory());
  if (model.laws.keep_peaks())
    serialize_by_slot(archive, model.level, "state/soil/peak_strain", solid.memory().peaks, 4);
  if (model.problem.gravity && solid.yields()) {
    serialize_by_slot(archive, model.level, "state/soil/at_rest", solid.memory().rests,
                      4 * SoilMemory::rest_floats);
  }
  solid.count_layers();
  if (sticks) serialize_sticks(archive, model, *sticks);
}

}  // namespace kaname::dynamics
