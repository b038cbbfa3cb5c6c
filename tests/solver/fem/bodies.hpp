#pragma once

#include "mesh/part.hpp"
#include "mesh/prepare.hpp"
#include "solver/fem/level.hpp"
#include "tests/mesh/samples.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {

inline const materials::Material soft_clay{.vs = 150, .vp = 1400, .density = 1600};
inline const materials::Material dry_rock{.vs = 500, .vp = 900, .density = 2100};

/// With no dashpots and nothing fixed. A very long step leaves the stiffness alone.
inline fem::Body free_body(const mesh::Part& part, const std::vector<materials::Material>& materials,
                           double step) {
  fem::Body body{.mesh = part.mesh,
                 .vertex_ids = part.vertex_ids,
                 .vertex_to_held = std::vector<fem::Axes>(part.vertex_ids.size()),
                 .rule = fem::TimeRule(step)};
  for (const materials::Material& material : materials)
    body.moduli.push_back(
        materials::step_moduli(material, materials::Relaxation({}, step), body.rule.mass_weight()));
  return body;
}

inline mesh::Part part_of(const parallel::Communicator& comm, mesh::Mesh whole) {
  mesh::prepare(whole, "test mesh");
  return mesh::distribute(comm, std::move(whole));
}

/// Two layers of irregular elements.
inline mesh::Part distorted_ground(const parallel::Communicator& comm = parallel::Communicator::self()) {
  mesh::Layout layout = mesh::flat_ground(6);
  layout.material_to_size = {6, 7, 7};
  return part_of(comm, mesh::shaken(mesh::generate(layout), 0.9));
}

/// With a fixed base and dashpots on the sides.
inline fem::Body held_body(const mesh::Part& part, const std::vector<materials::Material>& materials) {
  fem::Body body = free_body(part, materials, 0.01);
  for (std::size_t v = 0; v < part.mesh.vertices.size(); ++v)
    body.vertex_to_held[v] = part.mesh.vertices[v][2] < part.bounds.min[2] + 1e-6 ? fem::all_axes : 0;
  for (const mesh::BoundaryFace& face : part.faces) {
    const double size = 1e6 * static_cast<double>(1 + part.element_ids[face.element] % 3);
    if (face.axis != 2) body.dashpots.push_back({face.element, face.corners, size * Point{2, 7, 3}});
  }
  return body;
}

/// A function of position at the nodes, and zero at the fixed ones.
std::vector<Point> at_nodes(const fem::Body& body, const fem::DofMap& dof_map, const auto& function) {
  std::vector<Point> values(dof_map.nodes());
  for (int node = 0; node < dof_map.nodes(); ++node) {
    if (!node_is_fixed(body, dof_map, node)) values[node] = function(node_position(body, dof_map, node));
  }
  return values;
}

/// Rough values below `size` that depend on position alone, and so agree between ranks.
inline std::vector<Point> noise(const fem::Body& body, const fem::DofMap& dof_map, int seed,
                                double size = 1) {
  return at_nodes(body, dof_map, [&](const Point& x) {
    const double phase = (3 + seed) * dot(x, {12.9, 78.2, 37.7});
    return size * Point{std::sin(phase), std::sin(1.7 * phase), std::cos(2.3 * phase)};
  });
}

inline precision::Field<double> field_of(const std::vector<Point>& values) {
  precision::Field<double> field("test field", static_cast<int>(values.size()));
  field.upload(values);
  return field;
}

}  // namespace kaname::test
