#pragma once

#include <optional>

#include "solver/dynamics/problem.hpp"

/// What a case's coarse mesh tells of its fine one. An unknown's work depends on the soil, the structures and
/// the shaking, but little on the size of the elements. Nothing here depends on the machine's speed.
namespace kaname::study {

struct Trial {
  int steps = 0;                ///< Those taken.
  double unknowns = 0;          ///< Of the coarse mesh.
  double flop_per_unknown = 0;  ///< In a step, over the whole run.
  double soil_layers = 0;       ///< Of history that an element of soil had by their end.
};

/// Takes the run's first steps or, if it is long, the first of its strong shaking. Nothing if the mesh is too
/// large to try in about a minute. Collective.
std::optional<Trial> try_steps(const parallel::Communicator& comm, dynamics::Problem problem);

/// The problem's settings with no choice left to `auto`. Whether the zone pays is tried where the mesh is
/// small enough, and formats stay as they are. Collective.
multigrid::Settings settled_settings(const parallel::Communicator& comm, dynamics::Problem problem);

}  // namespace kaname::study
