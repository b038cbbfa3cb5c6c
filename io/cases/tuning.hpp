#pragma once

#include "mesh/piece.hpp"
#include "mesh/structures.hpp"

namespace kaname::cases {

/// Sets each building's `vs` so that its elements, on a fixed base, have its period. Throws InputError.
void tune_periods(const mesh::Mesh& mesh, std::vector<mesh::Building>& buildings);

/// The same after refinement, which makes a building softer. The ranks take the buildings in turn, and the
/// speeds are the same on any number of them. Collective.
class Retuning {
 public:
  Retuning(const parallel::Communicator& comm, const mesh::Piece& coarse,
           const std::vector<mesh::Building>& buildings);

  void apply(const mesh::Piece& refined, std::vector<mesh::Building>& buildings) const;

 private:
  parallel::Communicator comm_;
  mesh::Mesh coarse_;  ///< Of this rank's buildings.
};

}  // namespace kaname::cases
