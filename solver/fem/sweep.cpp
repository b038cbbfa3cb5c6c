#include "solver/fem/sweep.hpp"

#include <algorithm>
#include <span>

namespace kaname::fem {
namespace {

/// Takes from `waiting` blocks that have no node in common.
std::vector<Sweep::Range> take_colour(std::vector<Sweep::Range>& waiting, std::span<const int> slot_to_nodes,
                                      std::size_t nodes_each) {
  std::vector<bool> taken(*std::ranges::max_element(slot_to_nodes) + 1);
  std::vector<Sweep::Range> colour;
  std::erase_if(waiting, [&](const Sweep::Range& block) {
    const auto nodes =
        slot_to_nodes.subspan(block.first * nodes_each, (block.last - block.first) * nodes_each);
    if (std::ranges::any_of(nodes, [&](int node) -> bool { return taken[node]; })) return false;
    for (const int node : nodes) taken[node] = true;
    colour.push_back(block);
    return true;
  });
  return colour;
}

}  // namespace

Sweep::Sweep(const std::vector<int>& slot_to_nodes, int nodes_each, int interface_slots)
    : nodes_("slot to nodes", slot_to_nodes, nodes_each) {
  const auto slots = static_cast<int>(slot_to_nodes.size() / nodes_each);
  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  const Range zones[2] = {{0, interface_slots}, {interface_slots, slots}};
  std::vector<Range> blocks;
  for (int z = 0; z < 2; ++z) {
    const auto [first, last] = zones[z];
    if constexpr (precision::vector_bytes == 0) {
      launches_[z] = {zones[z]};
      continue;
    }
    // Long blocks keep their nodes in cache; short ones leave enough of each colour for all threads.
    const int length =
        threads == 1 ? slots : batch_size * std::clamp(slots / batch_size / threads / 128, 4, 128);
    std::vector<Range> waiting;
    for (int slot = first; slot < last; slot += length)
      waiting.push_back({slot, std::min(slot + length, last)});
    while (!waiting.empty()) {
      const auto start = static_cast<int>(blocks.size());
      std::ranges::copy(take_colour(waiting, slot_to_nodes, nodes_each), std::back_inserter(blocks));
      launches_[z].push_back({start, static_cast<int>(blocks.size())});
    }
  }
  blocks_ = precision::upload("sweep blocks", blocks);
}

}  // namespace kaname::fem
