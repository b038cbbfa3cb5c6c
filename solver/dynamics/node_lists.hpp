#pragma once

#include <map>
#include <vector>

#include "precision/array.hpp"

namespace kaname::dynamics {

/// A list of items for each of some nodes, for a kernel that gives a node to a thread.
template <class Item>
struct NodeLists {
  NodeLists() = default;
  explicit NodeLists(const std::map<int, std::vector<Item>>& node_to_items) {
    std::vector<int> listed;
    std::vector<int> ends{0};
    std::vector<Item> all;
    for (const auto& [node, its_items] : node_to_items) {
      listed.push_back(node);
      all.insert(all.end(), its_items.begin(), its_items.end());
      ends.push_back(static_cast<int>(all.size()));
    }
    nodes = precision::upload("listed nodes", listed);
    starts = precision::upload("list starts", ends);
    items = precision::upload("list items", all);
  }

  precision::Array<int> nodes;
  precision::Array<int> starts;  ///< Of each node's items, and then their end.
  precision::Array<Item> items;
};

}  // namespace kaname::dynamics
