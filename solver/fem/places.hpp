#pragma once

#include <optional>

#include "solver/fem/level.hpp"

namespace kaname::fem {

/// The nodes of a quadratic level as results show them: a tied one at each of its places.
class Places {
 public:
  /// The level must outlive it. Collective.
  Places(const Body& body, const Level& level);

  /// Its nodes are the places.
  const DofMap& dof_map() const { return untied_ ? *untied_ : level_.dof_map(); }
  int node_at(int place) const { return untied_ ? place_to_node_[place] : place; }
  /// The level's node at each place that this rank owns.
  std::vector<int> owned_nodes() const;
  /// Names a place alike on any number of ranks.
  parallel::Key key(int place) const;
  /// True at just one of a node's places.
  bool is_first(int place) const;

 private:
  const Body& body_;
  const Level& level_;
  std::optional<DofMap> untied_;
  std::vector<int> place_to_node_;
};

/// For each node, the sum of what all ranks that hold it give. Doubles hold whole numbers up to 2^53.
/// Collective.
std::vector<double> sum_at_nodes(const parallel::Communicator& comm, const DofMap& dof_map,
                                 const std::vector<double>& values);

/// Chooses each vertex that any rank has chosen, at any of its places. Collective.
std::vector<bool> chosen_anywhere(const Level& level, std::vector<bool> vertex_is_chosen);

}  // namespace kaname::fem
