#include "io/cases/unrecorded_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "io/cases/geometry_record.hpp"
#include "io/cases/structures.hpp"
#include "mesh/city/build.hpp"

namespace kaname::cases {
namespace {

using Changes = std::vector<std::string>;

constexpr double level_slack = 0.01;  // m

/// The case's own geometry, in the terms of a city whichever mesher it is for.
std::optional<city::Plan> own_plan(const Case& input) {
  try {
    const MeshSpec spec = without_mesh_file(input).mesh;
    if (!spec.layout) return spec.city ? std::optional(*spec.city) : std::nullopt;
    city::Plan plan{.size = spec.layout->size, .boxes = spec.layout->boxes};
    for (const mesh::Layer& layer : spec.layout->layers)
      plan.layers.push_back({layer.material, layer.thickness});
    return plan;
  } catch (const InputError&) {
    return std::nullopt;  // Such a mesh has always run beside tables that cannot be read.
  }
}

/// The z of the surface and of each layer's bottom; none unless all are flat.
std::vector<double> flat_levels(const city::Plan& plan) {
  if (!plan.terrain.empty() || !plan.boreholes.empty()) return {};
  std::vector<double> levels{0};
  for (const city::Layer& layer : plan.layers) {
    if (!layer.thickness && !layer.bottom) return {};
    levels.push_back(
        std::min(levels.back(), layer.bottom.value_or(levels.back() - layer.thickness.value_or(0))));
  }
  return levels;
}

void compare_extent(const parallel::Communicator& comm, const city::Plan& plan, const mesh::Mesh& mesh,
                    Changes& changes) {
  std::array<double, 3> far{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const Point& p : mesh.vertices)
    far = {std::max(far[0], p[0]), std::max(far[1], p[1]), std::max(far[2], -p[2])};
  comm.max(far);
  for (const int axis : {0, 1}) {
    const double tiles = std::max(1.0, std::round(far[axis] / plan.size[axis]));
    if (std::abs(far[axis] - tiles * plan.size[axis]) <= level_slack) continue;
    changes.push_back(
        fmt::format("it ends at {} = {:g}, but ground.size at {:g}", "xy"[axis], far[axis], plan.size[axis]));
  }
  if (const std::vector<double> levels = flat_levels(plan);
      !levels.empty() && std::abs(far[2] + levels.back()) > level_slack)
    changes.push_back(fmt::format("it is {:g} m deep, but the layers are {:g} m", far[2], -levels.back()));
}

/// Those of layers, unless a structure is of them too.
std::set<int> ground_materials(const city::Plan& plan) {
  std::set<int> materials;
  for (const city::Layer& layer : plan.layers) materials.insert(layer.material);
  for (const mesh::Box& box : plan.boxes) materials.erase(box.material);
  for (const mesh::Tunnel& tunnel : plan.tunnels) materials.erase(tunnel.material);
  for (const mesh::Station& station : plan.stations) materials.erase(station.material);
  for (const city::PlannedPile& planned : plan.piles) materials.erase(planned.pile.material);
  if (plan.buildings) materials.erase(plan.buildings->foundation.value_or(-1));
  return materials;
}

/// An element of the ground may not reach into a layer of another material.
void compare_layers(const parallel::Communicator& comm, const city::Plan& plan, const mesh::Mesh& mesh,
                    Changes& changes) {
  const std::vector<double> levels = flat_levels(plan);
  if (levels.empty()) return;
  const std::set<int> materials = ground_materials(plan);
  // The mesher of cities lets an interface stray where following it would leave a sliver.
  const double stray = plan.material_names.empty() ? 0 : 0.5;
  std::vector<double> layer_to_intruder(plan.layers.size(), -1);
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const int material = mesh.element_to_material[e];
    if (!materials.contains(material)) continue;
    const auto [lowest, highest] =
        std::ranges::minmax(mesh.corners(e), {}, [](const Point& p) { return p[2]; });
    for (std::size_t k = 0; k < plan.layers.size(); ++k) {
      const double overlap = std::min(highest[2], levels[k]) - std::max(lowest[2], levels[k + 1]);
      if (material != plan.layers[k].material && overlap > level_slack + stray * (highest[2] - lowest[2]))
        layer_to_intruder[k] = material;
    }
  }
  comm.max(layer_to_intruder);
  for (std::size_t k = 0; k < plan.layers.size(); ++k) {
    if (layer_to_intruder[k] < 0) continue;
    changes.push_back(fmt::format("it has \"{}\" between z = {:g} and {:g}, where the layer is of \"{}\"",
                                  mesh.material_names[static_cast<int>(layer_to_intruder[k])], levels[k],
                                  levels[k + 1], mesh.material_names[plan.layers[k].material]));
  }
}

template <class Item, class Shape>
void compare_lists(std::string_view kind, const std::vector<Item>& saved, const std::vector<Item>& planned,
                   const Shape& shape, Changes& changes) {
  if (saved.size() != planned.size()) {
    changes.push_back(fmt::format("it has {} {}, but the case {}", saved.size(), kind, planned.size()));
    return;
  }
  for (std::size_t k = 0; k < saved.size(); ++k) {
    if (shape(saved[k]) != shape(planned[k]))
      changes.push_back(fmt::format("\"{}\" has another shape or place", planned[k].name));
  }
}

void compare_structures(const city::Plan& plan, const mesh::Structures& saved, Changes& changes) {
  std::vector<mesh::Station> stations = plan.stations;
  std::ranges::move(city::as_stations(plan.boxes), std::back_inserter(stations));
  std::vector<mesh::Pile> piles;
  for (const city::PlannedPile& planned : plan.piles) piles.push_back(planned.pile);
  // What is computed from the case's numbers may be rounded otherwise on another processor.
  const auto mm = [](double length) { return std::llround(1000 * length + 0.123); };
  compare_lists(
      "tunnels", saved.tunnels, plan.tunnels,
      [](const mesh::Tunnel& one) { return std::tuple(one.axis, one.diameter, one.lining); }, changes);
  compare_lists(
      "stations and hollow boxes", saved.stations, stations,
      [](const mesh::Station& one) {
        return std::tuple(one.from, one.to, one.width, one.top, one.bottom, one.wall, one.floors,
                          one.columns.size());
      },
      changes);
  compare_lists(
      "piles", saved.piles, piles,
      [&](const mesh::Pile& one) {
        return std::tuple(mm(one.head[0]), mm(one.head[1]), mm(one.head[2] - one.tip[2]), one.diameter);
      },
      changes);
  if (!plan.buildings && !saved.buildings.empty())
    changes.emplace_back("it has buildings, but the case has none");
}

}  // namespace

void check_unrecorded_mesh(const parallel::Communicator& comm, const Case& input, const mesh::Piece& piece,
                           const mesh::Structures& structures) {
  if (input.mesh.file.empty() || input.written_geometry.items.empty()) return;
  bool is_unrecorded = false;
  comm.on_root([&] { is_unrecorded = lacks_geometry_record(input); });
  comm.broadcast(is_unrecorded);
  const std::optional<city::Plan> plan = is_unrecorded ? own_plan(input) : std::nullopt;
  if (!plan) return;
  Changes changes;
  compare_extent(comm, *plan, piece.mesh, changes);
  if (input.mesh.group_to_material.empty()) compare_layers(comm, *plan, piece.mesh, changes);
  compare_structures(*plan, structures, changes);
  refuse_other_geometry(input, changes);
}

}  // namespace kaname::cases
