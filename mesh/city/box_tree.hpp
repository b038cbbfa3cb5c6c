#pragma once

#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace kaname::city {

/// Zero if they touch or overlap.
double gap_between(const mesh::Bounds& a, const mesh::Bounds& b);

/// Finds the boxes that are near a place, in a time that hardly grows with their number.
class BoxTree {
 public:
  explicit BoxTree(std::span<const mesh::Bounds> boxes);

  /// Calls `visit` with the number of each box within `reach` of `place`, the nearer mostly first. `visit`
  /// may shorten the reach.
  template <class Visit>
  void visit_near(const mesh::Bounds& place, const double& reach, const Visit& visit, int node = 0) const {
    if (nodes_.empty() || gap_between(nodes_[node].bounds, place) > reach) return;
    if (nodes_[node].second < 0) return visit(nodes_[node].box);
    int near = node + 1, far = nodes_[node].second;
    if (gap_between(nodes_[far].bounds, place) < gap_between(nodes_[near].bounds, place))
      std::swap(near, far);
    visit_near(place, reach, visit, near);
    visit_near(place, reach, visit, far);
  }

  /// In ascending order.
  std::vector<int> near(const mesh::Bounds& place, double reach = 0) const;

 private:
  /// A branch's first child follows it.
  struct Node {
    mesh::Bounds bounds;
    int second = -1;
    int box = 0;
  };

  void add_branch(std::span<const mesh::Bounds> boxes, std::span<int> numbers);

  std::vector<Node> nodes_;
};

}  // namespace kaname::city
