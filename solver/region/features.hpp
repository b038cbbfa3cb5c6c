#pragma once

#include <string>

#include "solver/region/neighbourhood.hpp"

/// What can be known of a vertex without solving. None of it depends on units, position, rotation,
/// numbering or partition.
namespace kaname::region {

/// The trace of each element's stiffness matrix, on the corner mesh.
Values element_stiffness(const fem::Body& body);

/// At each vertex, the decimal logarithm of stiffness over inertia and damping on the diagonal of the corner
/// mesh's operator. The ratio is about the square of the number of elements that a wave crosses in a step.
/// Collective.
Values stiffness_over_inertia(const Neighbourhood& around);

/// A network is tied to these, so a feature that changes its meaning must change its name.
std::vector<std::string> feature_names();

/// The features of the first vertex, then those of the second, and so on. Collective.
std::vector<float> vertex_features(const Neighbourhood& around);

/// Likewise for the zone's network: those, and how flat the elements are.
std::vector<std::string> zone_feature_names();
std::vector<float> zone_features(const Neighbourhood& around);

}  // namespace kaname::region
