#pragma once

#include <functional>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::study {

/// A model that is built when it is needed.
struct ModelSource {
  std::string name;
  std::function<dynamics::Problem(const parallel::Communicator&)> make;  ///< Collective.
  bool is_generated_grid = false;
};

/// Random layered ground of a few thousand elements, with boulders, blocks, buildings and boxes. Every other
/// one may have thin walls, saturated layers or slivers, and every eleventh is a district if
/// `with_districts`.
std::vector<ModelSource> training_models(int count, std::uint64_t seed, bool with_districts);

/// Shapes that `training_models` never makes, on grids: a round tunnel, square piles, a thin-walled basement,
/// a box in saturated soil, badly shaped elements in plain ground, and a block beside a wet lens.
std::vector<ModelSource> held_out_models();

}  // namespace kaname::study
