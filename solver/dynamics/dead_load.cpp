#include "solver/dynamics/dead_load.hpp"

namespace kaname::dynamics {

CornerStresses stresses_of(const Geostatic& ground) {
  CornerStresses stresses{};
  for (int v = 0; v < 4; ++v)
    stresses[v] = {-ground.horizontal(v), -ground.horizontal(v), -ground.vertical[v]};
  return stresses;
}

std::vector<Point> nodal_weights(const Model& model) {
  std::vector<Point> weights = model.nodal_masses();
  for (Point& weight : weights) weight = {0, 0, -model.problem.gravity->acceleration * weight[2]};
  return weights;
}

void subtract_stresses(const Model& model, int element, const CornerStresses& stresses,
                       std::vector<Point>& forces) {
  const fem::Shape shape(model.body.mesh.corners(element));
  fem::Element<double> slopes{};
  for (int i = 0; i < 9; ++i) slopes.gradients[i / 3][i % 3] = shape.gradients[1 + i / 3][i % 3];
  materials::Tensor<double> weighed[4];
  for (int i = 0; i < 6; ++i) {
    const double sum = stresses[0][i] + stresses[1][i] + stresses[2][i] + stresses[3][i];
    for (int v = 0; v < 4; ++v) weighed[v][i] = shape.volume / 20 * (stresses[v][i] + sum);
  }
  for (int c = 0; c < 3; ++c) {
    double axis[10] = {};
    fem::add_stress_forces(slopes, weighed, c, axis);
    for (int n = 0; n < 10; ++n) forces[model.level.dof_map().nodes_of(element)[n]][c] -= axis[n];
  }
}

}  // namespace kaname::dynamics
