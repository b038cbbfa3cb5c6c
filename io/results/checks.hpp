#pragma once

#include <span>

#include "io/results/findings.hpp"
#include "parallel/communicator.hpp"
#include "solver/dynamics/energy.hpp"
#include "solver/dynamics/problem.hpp"

/// `strains` are the peak shear strains of this rank's elements.
namespace kaname::results {

/// Whether mesh and time step resolve what shakes the model. Collective.
Check check_frequency(const parallel::Communicator& comm, const dynamics::Problem& problem,
                      std::span<const float> strains);

/// Whether each soil stayed where its curve is known. Collective.
Check check_strain(const parallel::Communicator& comm, const dynamics::Problem& problem,
                   std::span<const float> strains);

Check check_energy(const dynamics::Energies& last, double relative_imbalance);

}  // namespace kaname::results
