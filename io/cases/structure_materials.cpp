#include "io/cases/structure_materials.hpp"

#include <algorithm>

#include "io/cases/raster_lines.hpp"
#include "io/cases/structures.hpp"

namespace kaname::cases {
namespace {

/// How a material lies in the model.
struct Extent {
  int corners = 0;   ///< How many of the four lines at the model's corners it is on.
  double bases = 0;  ///< The share of all lines at whose lower end it is.
  double top = -HUGE_VAL;
  int last_line = -1;
};

std::vector<Extent> extents_of(std::span<const LineStretch> stretches, std::size_t materials) {
  const auto is_end = [](int place) { return place == 0 || place == raster - 1; };
  std::vector<Extent> extents(materials);
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const int line = stretches[k].line;
    Extent& extent = extents[stretches[k].material];
    if (std::exchange(extent.last_line, line) != line && is_end(line % raster) && is_end(line / raster))
      ++extent.corners;
    if (k + 1 == stretches.size() || stretches[k + 1].line != line) extent.bases += 1.0 / (raster * raster);
    extent.top = std::max(extent.top, stretches[k].top);
  }
  return extents;
}

bool is_like_soil(const materials::Material& material) {
  return material.yields() || (material.vs < 1500 && material.density >= 900);
}

/// 1 for the materials of layers. Where nothing names them, they are guessed. Collective.
std::vector<int> mark_layers(const parallel::Communicator& comm, const Case& input,
                             std::span<const materials::Material> all, std::span<const Extent> extents) {
  std::vector<int> marks(all.size());
  comm.on_root([&] {
    const std::vector<std::string> names = layer_materials(input);
    for (std::size_t m = 0; m < all.size(); ++m)
      marks[m] = std::ranges::count(names, all[m].name) > 0 ? 1 : 0;
  });
  comm.broadcast(marks);
  if (std::ranges::count(marks, 1) > 0) return marks;
  for (std::size_t m = 0; m < all.size(); ++m) {
    const int corners_needed = is_like_soil(all[m]) ? 1 : 4;
    marks[m] = all[m].yields() || extents[m].bases > 0.25 || extents[m].corners >= corners_needed ? 1 : 0;
  }
  return marks;
}

std::vector<int> listed_members(const Case& input, const mesh::Structures& structures) {
  std::vector<int> members;
  const auto add = [&](const auto& list) {
    for (const auto& one : list) members.push_back(one.material);
  };
  add(structures.piles);
  add(structures.tunnels);
  add(structures.stations);
  return input.gravity->structures.value_or(members);
}

}  // namespace

std::vector<bool> find_structure_materials(const parallel::Communicator& comm, const Case& input,
                                           const mesh::Structures& structures,
                                           const dynamics::Problem& problem,
                                           std::span<const LineStretch> stretches) {
  const std::vector<materials::Material>& all = problem.materials;
  std::vector<bool> is_structure(input.materials.size());
  is_structure.resize(all.size(), true);  // Those that a map's buildings add.
  for (const int material : listed_members(input, structures)) is_structure[material] = true;
  if (input.gravity->structures) return is_structure;

  const std::vector<Extent> extents = extents_of(stretches, all.size());
  const std::vector<int> is_layer = mark_layers(comm, input, all, extents);
  double ground_top = -HUGE_VAL;
  for (std::size_t m = 0; m < all.size(); ++m) {
    if (is_layer[m] != 0) ground_top = std::max(ground_top, extents[m].top);
  }
  ground_top += 1e-3 * (problem.part.bounds.max[2] - problem.part.bounds.min[2]);
  for (std::size_t m = 0; m < all.size(); ++m) {
    is_structure[m] =
        is_layer[m] == 0 && (is_structure[m] || !is_like_soil(all[m]) || extents[m].top > ground_top);
  }
  return is_structure;
}

}  // namespace kaname::cases
