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

/// Those, and how flat the elements are: the inputs of all but the region's network.
std::vector<std::string> zone_feature_names();

/// The values at the first vertex, then those at the second, and so on.
struct Features {
  std::vector<float> of_region;
  std::vector<float> of_zone;
};

/// Collective.
Features vertex_features(const Neighbourhood& around);

}  // namespace kaname::region
