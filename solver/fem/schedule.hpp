#pragma once

#include <span>
#include <vector>

namespace kaname::fem {

/// The nodes of each batch of elements, in an order that keeps neighbours together.
using Batches = std::vector<std::span<const int>>;

/// For batches of `nodes_each` nodes.
Batches even_batches(std::span<const int> nodes, int nodes_each);

/// The batches of each thread, ascending. No node belongs to two threads.
using Round = std::vector<std::vector<int>>;

/// Rounds that hold each batch from `first` to before `last` once. Every thread gets an even stretch of
/// them, so the first round has all but the batches where the stretches' elements meet.
std::vector<Round> schedule(const Batches& batches, int first, int last, int threads);

}  // namespace kaname::fem
