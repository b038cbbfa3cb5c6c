#pragma once

#include "solver/dynamics/model.hpp"

namespace kaname::dynamics {

using CornerStresses = std::array<materials::Tensor<double>, 4>;

CornerStresses stresses_of(const Geostatic& ground);

/// This rank's part of the weight of the elements and the sticks, at each node.
std::vector<Point> nodal_weights(const Model& model);

/// Takes the force of an element's stresses from those at its nodes.
void subtract_stresses(const Model& model, int element, const CornerStresses& stresses,
                       std::vector<Point>& forces);

}  // namespace kaname::dynamics
