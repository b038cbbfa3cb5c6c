#include "solver/dynamics/model.hpp"

#include "mesh/geometry.hpp"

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
    const std::array<Point, 4> c = part.mesh.corners(face.element);
    const auto [i, j, k] = face.corners;
    const int material = part.mesh.element_to_material[face.element];
    const Point per_area =
        face.axis == 2 ? model.base_impedance(material) : impedance(problem.materials[material], face.axis);
    body.dashpots.push_back(
        {face.element, face.corners, norm(cross(c[j] - c[i], c[k] - c[i])) / 2 * per_area});
  }
  return body;
}

}  // namespace

Model::Model(const parallel::Communicator& comm, Problem input, const std::optional<Stage>& stage)
    : problem(std::move(input)),
      laws(problem.materials, problem.choose_law),
      relaxation(problem.band, problem.step),
      faces(untied_faces(problem)),
      body(make_body(*this, stage.value_or(shaking(problem)))),
      level(comm, body, fem::Order::quadratic),
      places(body, level) {}

Point Model::base_impedance(int material) const {
  return impedance(problem.halfspace.value_or(problem.materials[material]), 2);
}

}  // namespace kaname::dynamics
