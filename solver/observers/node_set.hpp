#pragma once

#include <vector>

#include "parallel/sharing.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::dynamics {
class CutOff;
struct State;
}  // namespace kaname::dynamics

namespace kaname::observers {

/// One rank's slab of some of the model's nodes. They are numbered through the ranks in order, each once.
struct NodeSet {
  /// At this rank's nodes.
  std::vector<dynamics::Motion> motion(const dynamics::State& state, const dynamics::CutOff& cut_off) const;

  std::int64_t first_node = 0;
  std::vector<int> nodes;           ///< Of the grid.
  std::vector<Point> positions;     ///< In the user's coordinates.
  std::vector<parallel::Key> keys;  ///< The same on any number of ranks.

 protected:
  /// Takes in the nodes of each rank's cells, which are given as places and get the set's numbers.
  /// Collective.
  void gather(const dynamics::State& state, std::vector<std::int64_t>& cell_to_nodes);
};

/// The elements whose centres lie in a box, in the user's coordinates, and their nodes.
struct Excerpt : NodeSet {
  /// Collective.
  Excerpt(const dynamics::State& state, const mesh::Bounds& box);

  std::vector<int> elements;                   ///< Of this rank.
  std::vector<std::int64_t> element_to_nodes;  ///< Ten each, in VTK's order.
};

}  // namespace kaname::observers
