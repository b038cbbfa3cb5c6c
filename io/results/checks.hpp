#pragma once

#include <span>

#include "io/cases/case.hpp"
#include "io/results/findings.hpp"
#include "mesh/structures.hpp"
#include "parallel/communicator.hpp"
#include "solver/dynamics/problem.hpp"
#include "solver/observers/energy.hpp"

/// `strains` are the peak shear strains of this rank's elements.
namespace kaname::results {

/// Whether the mesh and the time step resolve what shakes the model, whether its sides suit that, and whether
/// the buildings' own frequencies are kept. `forecast` is the Hz of a mesh that is yet to be refined.
/// Collective.
std::vector<Check> check_model(const parallel::Communicator& comm, const cases::Case& input,
                               const dynamics::Problem& problem, const mesh::Structures& structures,
                               std::span<const float> strains, std::optional<double> forecast = {});

/// Whether each soil stayed where its curve is known. Collective.
Check check_strain(const parallel::Communicator& comm, const dynamics::Problem& problem,
                   std::span<const float> strains);

Check check_energy(const observers::Energies& last, double relative_imbalance);

/// What the stage of gravity found, and what it took for structures. Collective.
Check check_gravity(const parallel::Communicator& comm, const cases::Case& input,
                    const dynamics::Problem& problem);

/// The names of the case's materials that gravity takes for structures, if any element has them. Collective.
std::vector<std::string> structure_names(const parallel::Communicator& comm, const cases::Case& input,
                                         const dynamics::Problem& problem);

}  // namespace kaname::results
