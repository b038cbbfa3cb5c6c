#include "solver/dynamics/model.hpp"

#include "mesh/geometry.hpp"
#include "mesh/topology.hpp"

namespace kaname::dynamics {
namespace {

Point impedance(const materials::Material& material, int normal_axis) {
  Point speeds{material.vs, material.vs, material.vs};
  speeds[normal_axis] = material.vp;
  return material.density * speeds;
}

std::vector<mesh::BoundaryFace> untied_faces(const Problem& problem) {
  std::vector<mesh::BoundaryFace> faces = problem.part.faces;
  std::erase_if(faces, [&](const mesh::BoundaryFace& face) {
    return face.axis != 2 && problem.sides[face.axis] == Sides::tied;
  });
  return faces;
}

double area_of(const mesh::Mesh& mesh, const mesh::BoundaryFace& face) {
  const auto [a, b, c] = mesh::points_of(mesh, face);
  return norm(cross(b - a, c - a)) / 2;
}

/// Spread evenly, a stick's mass also gives its floors' inertia in rocking.
void add_vertical_masses(const Problem& problem, fem::Body& body) {
  for (const mesh::Footing& footing : problem.part.footings) {
    const double per_area = problem.sticks[footing.building].mass() / footing.area;
    for (const mesh::BoundaryFace& face : footing.faces)
      body.dashpots.push_back({face.element, face.corners, {}, {0, 0, per_area * area_of(body.mesh, face)}});
  }
}

fem::Body make_body(const Model& model, const Stage& stage) {
  const Problem& problem = model.problem;
  const mesh::Part& part = problem.part;
  fem::Body body{.mesh = part.mesh,
                 .vertex_ids = part.vertex_ids,
                 .rule = stage.rule,
                 .vertex_images = part.vertex_images};
  for (const Point& vertex : part.mesh.vertices) {
    fem::Axes& held = body.vertex_to_held.emplace_back();
    for (const auto& [axis, upper, axes] : stage.constraints) {
      const double plane = (upper ? part.bounds.max : part.bounds.min)[axis];
      if (std::abs(vertex[axis] - plane) <= mesh::plane_tolerance(part.bounds)) held |= axes;
    }
  }
  for (const materials::Material& material : problem.materials)
    body.moduli.push_back(materials::step_moduli(material, model.relaxation, body.rule.mass_weight()));
  for (const mesh::BoundaryFace& face : model.faces) {
    const int material = part.mesh.element_to_material[face.element];
    const Point per_area =
        face.axis == 2 ? model.base_impedance(material) : impedance(problem.materials[material], face.axis);
    body.dashpots.push_back({face.element, face.corners, area_of(part.mesh, face) * per_area});
  }
  add_vertical_masses(problem, body);
  return body;
}

}  // namespace

Model::Model(const parallel::Communicator& comm, Problem input, const std::optional<Stage>& stage)
    : problem(std::move(input)),
      laws(problem.materials, problem.choose_law),
      relaxation(problem.band, problem.step),
      faces(stage && !stage->has_dashpots ? decltype(faces)() : untied_faces(problem)),
      body(make_body(*this, stage.value_or(shaking(problem)))),
      level(comm, body, fem::Order::quadratic),
      places(body, level) {}

Point Model::base_impedance(int material) const {
  return impedance(problem.halfspace.value_or(problem.materials[material]), 2);
}

std::vector<Point> Model::nodal_masses() const {
  const fem::DofMap& dof_map = level.dof_map();
  std::vector<Point> masses(level.nodes());
  const auto add = [&](int node, const Point& mass) { masses[node] = masses[node] + mass; };
  for (std::size_t e = 0; e < body.mesh.elements.size(); ++e) {
    const double mass =
        body.moduli[body.mesh.element_to_material[e]].density * mesh::signed_volume(body.mesh.corners(e));
    for (int n = 0; n < 10; ++n)
      add(dof_map.nodes_of(e)[n], (n < 4 ? -mass / 20 : mass / 5) * Point{1, 1, 1});
  }
  for (const fem::Dashpot& dashpot : body.dashpots) {
    const std::vector<int> nodes = dof_map.face_nodes(dashpot.element, dashpot.corners);
    for (int n = 3; n < 6; ++n) add(nodes[n], 1.0 / 3 * dashpot.mass);
  }
  return masses;
}

}  // namespace kaname::dynamics
