#pragma once

#include <vector>

#include "parallel/communicator.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::cases {

/// The mean height of each material's elements. A soil's bands of depth all get the whole soil's. Collective.
std::vector<double> mean_heights(const parallel::Communicator& comm, const dynamics::Problem& problem);

/// The Hz that an element of this size resolves at small strain, in a material of that mean height.
double resolved_frequency(const fem::Material& material, double size, double mean_height);

}  // namespace kaname::cases
