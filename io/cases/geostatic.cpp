#include "io/cases/geostatic.hpp"

#include <numeric>

#include "io/cases/overburden.hpp"
#include "io/cases/structure_materials.hpp"
#include "io/cases/virgin_ground.hpp"

namespace kaname::cases {
namespace {

using Quad = std::array<double, 4>;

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
  dynamics::Gravity gravity{
      .acceleration = g,
      .elements = std::vector<dynamics::Geostatic>(mesh.elements.size()),
      .material_is_structure = find_structure_materials(comm, input, structures, problem, stretches)};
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
