#include "io/cases/geostatic.hpp"

#include <numeric>

#include "io/cases/overburden.hpp"
#include "io/cases/raster_lines.hpp"
#include "io/cases/virgin_ground.hpp"

namespace kaname::cases {
namespace {

using Quad = std::array<double, 4>;

/// How a material lies in the model.
struct Extent {
  double lines = 0;  ///< The share of them that it is on.
  double bases = 0;  ///< Likewise, at their lower end.
  double top = -HUGE_VAL;
  int last_line = -1;
};

std::vector<Extent> extents_of(std::span<const LineStretch> stretches, std::size_t materials) {
  constexpr double share = 1.0 / (raster * raster);
  std::vector<Extent> extents(materials);
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const LineStretch& stretch = stretches[k];
    Extent& extent = extents[stretch.material];
    if (std::exchange(extent.last_line, stretch.line) != stretch.line) extent.lines += share;
    if (k + 1 == stretches.size() || stretches[k + 1].line != stretch.line) extent.bases += share;
    extent.top = std::max(extent.top, stretch.top);
  }
  return extents;
}

bool is_like_soil(const materials::Material& material) {
  return material.vs < 1500 && material.density >= 900;
}

std::vector<bool> guess_structures(const dynamics::Problem& problem, std::span<const LineStretch> stretches) {
  const std::vector<materials::Material>& all = problem.materials;
  const std::vector<Extent> extents = extents_of(stretches, all.size());
  const auto is_layer = [&](std::size_t m) { return extents[m].lines > 0.99; };
  bool has_soil = false;
  for (std::size_t m = 0; m < all.size(); ++m) has_soil = has_soil || (is_layer(m) && is_like_soil(all[m]));
  double ground_top = -HUGE_VAL;
  for (std::size_t m = 0; m < all.size(); ++m) {
    if (all[m].yields() || extents[m].bases > 0.25 || (is_layer(m) && (is_like_soil(all[m]) || !has_soil)))
      ground_top = std::max(ground_top, extents[m].top);
  }
  ground_top += 1e-3 * (problem.part.bounds.max[2] - problem.part.bounds.min[2]);
  std::vector<bool> is_structure(all.size());
  for (std::size_t m = 0; m < all.size(); ++m) {
    const bool may_be_ground =
        all[m].yields() || is_like_soil(all[m]) || is_layer(m) || extents[m].bases > 0.25;
    is_structure[m] = !may_be_ground || extents[m].top > ground_top;
  }
  return is_structure;
}

std::vector<bool> find_structures(const Case& input, const mesh::Structures& structures,
                                  const dynamics::Problem& problem, std::span<const LineStretch> stretches) {
  std::vector<bool> is_structure(problem.materials.size());
  if (input.gravity->structures) {
    for (const int material : *input.gravity->structures) is_structure[material] = true;
  } else {
    is_structure = guess_structures(problem, stretches);
  }
  for (const mesh::Building& building : structures.buildings) is_structure[building.material] = true;
  return is_structure;
}

/// Adds the integrals of each barycentric coordinate times the positive part of a linear field, over a piece
/// of a tetrahedron of unit volume. `corners` are the piece's, in those coordinates.
void add_positive_part(const std::array<Quad, 4>& corners, const Quad& values, double volume, Quad& sums) {
  const auto low = std::ranges::min_element(values) - values.begin();
  const auto high = std::ranges::max_element(values) - values.begin();
  if (values[high] <= 0) return;
  if (values[low] >= 0) {
    const double sum = std::reduce(values.begin(), values.end());
    for (int i = 0; i < 16; ++i) sums[i % 4] += volume / 20 * (values[i / 4] + sum) * corners[i / 4][i % 4];
    return;
  }
  const double share = values[high] / (values[high] - values[low]);
  for (const auto moved : {low, high}) {
    std::array<Quad, 4> piece = corners;
    Quad at_piece = values;
    for (int v = 0; v < 4; ++v) piece[moved][v] = std::lerp(corners[high][v], corners[low][v], share);
    at_piece[moved] = 0;
    add_positive_part(piece, at_piece, volume * (moved == low ? share : 1 - share), sums);
  }
}

// It does the same work as the true pressure, so a water table that runs through elements moves nothing.
Quad nearest_to_positive_part(const Quad& values) {
  Quad sums{};
  add_positive_part({{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, values, 1, sums);
  const double all = std::reduce(sums.begin(), sums.end());
  for (double& sum : sums) sum = 20 * sum - 4 * all;
  return sums;
}

/// Soil that the water table reaches, or that is too incompressible to be dry.
std::vector<bool> find_saturated(const parallel::Communicator& comm, const dynamics::Problem& problem,
                                 const dynamics::Gravity& gravity) {
  constexpr double wettest_speed_ratio = 3.3;  // That of a Poisson ratio of 0.45.
  std::vector<double> is_wet(problem.materials.size());
  for (std::size_t e = 0; e < gravity.elements.size(); ++e) {
    const Quad& head = gravity.elements[e].head;
    if (std::reduce(head.begin(), head.end()) > 0) is_wet[problem.part.mesh.element_to_material[e]] = 1;
  }
  comm.max(is_wet);
  std::vector<bool> is_saturated(is_wet.size());
  for (std::size_t m = 0; m < is_wet.size(); ++m) {
    const materials::Material& material = problem.materials[m];
    is_saturated[m] = !gravity.material_is_structure[m] &&
                      (is_wet[m] > 0 || material.vp > wettest_speed_ratio * material.vs);
  }
  return is_saturated;
}

}  // namespace

dynamics::Gravity weigh_ground(const parallel::Communicator& comm, const Case& input,
                               const mesh::Structures& structures, const dynamics::Problem& problem) {
  const mesh::Mesh& mesh = problem.part.mesh;
  const double g = input.gravity->acceleration;
  const std::vector<LineStretch> stretches = raster_stretches(comm, problem.part);
  dynamics::Gravity gravity{.acceleration = g,
                            .elements = std::vector<dynamics::Geostatic>(mesh.elements.size()),
                            .material_is_structure = find_structures(input, structures, problem, stretches)};
  const VirginGround ground(problem, stretches, gravity.material_is_structure);
  std::vector<double> verticals(mesh.vertices.size()), heads(mesh.vertices.size());
  for (std::size_t v = 0; v < mesh.vertices.size(); ++v) {
    const Point& at = mesh.vertices[v];
    verticals[v] = g * ground.mass_above(at);
    if (input.water_table) heads[v] = g * water_density * (ground.surface(at) - *input.water_table - at[2]);
  }
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const int material = mesh.element_to_material[e];
    if (gravity.material_is_structure[material]) continue;
    dynamics::Geostatic& element = gravity.elements[e];
    for (int v = 0; v < 4; ++v) {
      element.vertical[v] = verticals[mesh.elements[e][v]];
      element.head[v] = heads[mesh.elements[e][v]];
    }
    element.pore = nearest_to_positive_part(element.head);
    const auto k0 = input.gravity->material_to_k0.find(material);
    element.k0 = k0 == input.gravity->material_to_k0.end() ? materials::DepthRule().k0 : k0->second;
  }
  gravity.material_drains = find_saturated(comm, problem, gravity);
  return gravity;
}

}  // namespace kaname::cases
