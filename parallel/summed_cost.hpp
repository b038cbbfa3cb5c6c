#pragma once

#include "parallel/communicator.hpp"
#include "parallel/profile.hpp"

namespace kaname::parallel {

/// Replaces the operations and bytes with their sums over all ranks, and leaves the times. Collective.
inline void sum_work(const Communicator& comm, Cost& cost) {
  for (double* count : {&cost.flop, &cost.bytes, &cost.halo_bytes}) *count = comm.sum(*count);
}

/// The least seconds that the slowest rank took over calls that fill `least_seconds`, and one call's work on
/// all ranks. Collective.
Cost time_call(const Communicator& comm, const std::function<void()>& work, double least_seconds = 0.05);

}  // namespace kaname::parallel
