#include "io/cases/tuning.hpp"

#include <unordered_map>

#include "core/error.hpp"
#include "io/cases/sway.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/enlarge.hpp"
#include "mesh/geometry.hpp"

namespace kaname::cases {
namespace {

using Buildings = std::vector<mesh::Building>;

/// More change a period by a few tenths of a per cent. A building that has more is tuned on its coarse
/// elements, split evenly.
constexpr std::size_t most_tuned_elements = 16'000;

std::vector<std::vector<int>> elements_by_material(const mesh::Mesh& mesh) {
  std::vector<std::vector<int>> material_to_elements(mesh.material_names.size());
  for (int element = 0; element < mesh.elements.size(); ++element)
    material_to_elements[mesh.element_to_material[element]].push_back(element);
  return material_to_elements;
}

/// Numbered afresh, and of one material.
mesh::Piece excerpt_of(const mesh::Mesh& whole, const std::vector<int>& elements) {
  mesh::Piece piece{.mesh = {.material_names = {"building"}}};
  std::unordered_map<int, int> whole_to_own;
  for (const int element : elements) {
    piece.element_ids.push_back(std::ssize(piece.element_ids));
    for (int& vertex : piece.mesh.elements.emplace_back(whole.elements[element])) {
      const auto [entry, is_new] = whole_to_own.try_emplace(vertex, whole_to_own.size());
      if (is_new) {
        piece.mesh.vertices.push_back(whole.vertices[vertex]);
        piece.vertex_ids.push_back(entry->second);
      }
      vertex = entry->second;
    }
  }
  piece.mesh.element_to_material.resize(elements.size());
  return piece;
}

double tuned_speed(mesh::Piece piece, const mesh::Building& building) {
  fem::Body body{std::move(piece.mesh), std::move(piece.vertex_ids)};
  for (const Point& vertex : body.mesh.vertices)
    body.vertex_to_held.push_back(vertex[2] < building.base + 1e-6 ? fem::all_axes : 0);
  if (std::ranges::count(body.vertex_to_held, fem::all_axes) < 3) {
    throw InputError(
        "building {} has lost its footing to another structure. Move that, or skip the building.",
        building.id);
  }
  return sway_period(std::move(body), building.base) / building.period;
}

/// Gives each rank the elements of its buildings, but not of their copies in other tiles, nor of those that
/// have too many.
mesh::Mesh deal_buildings(const parallel::Communicator& comm, const mesh::Piece& piece,
                          const Buildings& buildings) {
  const std::vector<std::vector<int>> material_to_elements = elements_by_material(piece.mesh);
  std::vector<int> element_to_building(piece.element_ids.size(), -1);
  std::vector<std::int64_t> counts(buildings.size());
  for (int k = 0; k < buildings.size(); ++k) {
    const auto [min, max] = city::prism_bounds(buildings[k].footprint[0], 0, 0);
    for (const int element : material_to_elements[buildings[k].material]) {
      const Point at = mesh::centre(piece.mesh.corners(element));
      if (at[0] > max[0] || at[1] > max[1]) continue;
      element_to_building[element] = k;
      ++counts[k];
    }
  }
  comm.sum(std::span(counts));
  std::vector<bool> is_dealt;
  std::vector<std::int32_t> ranks;
  for (const int k : element_to_building) {
    is_dealt.push_back(k >= 0 && counts[k] <= most_tuned_elements);
    if (is_dealt.back()) ranks.push_back(k % comm.size());
  }
  return mesh::migrate(comm, mesh::marked_part(piece, is_dealt), ranks).mesh;
}

}  // namespace

void tune_periods(const mesh::Mesh& mesh, Buildings& buildings) {
  const std::vector<std::vector<int>> material_to_elements = elements_by_material(mesh);
  for (mesh::Building& building : buildings)
    building.vs = tuned_speed(excerpt_of(mesh, material_to_elements[building.material]), building);
}

Retuning::Retuning(const parallel::Communicator& comm, const mesh::Piece& coarse, const Buildings& buildings)
    : comm_(comm), coarse_(deal_buildings(comm, coarse, buildings)) {}

void Retuning::apply(const mesh::Piece& refined, Buildings& buildings) const {
  const mesh::Mesh fine = deal_buildings(comm_, refined, buildings);
  const std::vector<std::vector<int>> before = elements_by_material(coarse_),
                                      after = elements_by_material(fine);
  std::vector<double> speeds(buildings.size());
  comm_.agree([&] {
    for (std::size_t k = comm_.rank(); k < buildings.size(); k += comm_.size()) {
      const int m = buildings[k].material;
      mesh::Piece own = after[m].empty() ? excerpt_of(coarse_, before[m]) : excerpt_of(fine, after[m]);
      while (after[m].empty() && !before[m].empty() && 8 * own.element_ids.size() <= most_tuned_elements)
        own = mesh::refine(parallel::Communicator::self(), own);
      if (own.element_ids.size() > before[m].size()) speeds[k] = tuned_speed(std::move(own), buildings[k]);
    }
  });
  comm_.max(speeds);
  for (std::size_t k = 0; k < buildings.size(); ++k) {
    if (speeds[k] > 0) buildings[k].vs = speeds[k];
  }
}

}  // namespace kaname::cases
