#pragma once

#include <vector>

#include "mesh/structures.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::results {

/// An estimate of each stick's first period on its ground at small strain, in its footprint's weaker
/// direction. The footing is a rigid, embedded rectangle with the static stiffness of Pais and Kausel (1988),
/// and the layers below it count as they would in a cone that widens downwards. Only the root's buildings
/// count, and only the root gets periods. Collective.
std::vector<double> periods_on_soil(const parallel::Communicator& comm, const dynamics::Problem& problem,
                                    const std::vector<mesh::Building>& buildings);

}  // namespace kaname::results
