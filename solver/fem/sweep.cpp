#include "solver/fem/sweep.hpp"

namespace kaname::fem {

Sweep::Sweep(const std::vector<int>& slot_to_nodes, int nodes_each, int interface_slots)
    : Sweep(even_batches(slot_to_nodes, nodes_each * batch_size), interface_slots) {
  nodes_ = {"slot to nodes", slot_to_nodes, nodes_each};
}

Sweep::Sweep(const Batches& batches, int interface_slots) {
  const Range zones[2] = {{0, interface_slots},
                          {interface_slots, static_cast<int>(batches.size()) * batch_size}};
  for (int z = 0; z < 2; ++z)
    launches_[z] = precision::gpu_shape ? std::vector{zones[z]} : add_rounds(batches, zones[z]);
}

std::vector<Sweep::Range> Sweep::add_rounds(const Batches& batches, Range slots) {
  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  std::vector<Range> launches;
  for (const Round& round : schedule(batches, slots.first / batch_size, slots.last / batch_size, threads)) {
    const auto first_task = static_cast<int>(tasks_.size());
    for (const std::vector<int>& share : round) add_task(share);
    launches.push_back({first_task, static_cast<int>(tasks_.size())});
  }
  return launches;
}

void Sweep::add_task(const std::vector<int>& batches) {
  const auto first_block = static_cast<int>(blocks_.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    if (i == 0 || batches[i] != batches[i - 1] + 1) blocks_.push_back({.first = batches[i] * batch_size});
    blocks_.back().last = (batches[i] + 1) * batch_size;
  }
  tasks_.push_back({first_block, static_cast<int>(blocks_.size())});
}

}  // namespace kaname::fem
