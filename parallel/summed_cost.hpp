#pragma once

#include "parallel/communicator.hpp"
#include "parallel/profile.hpp"

namespace kaname::parallel {

/// Replaces the operations and bytes with their sums over all ranks, and leaves the times. Collective.
inline void sum_work(const Communicator& comm, Cost& cost) {
  for (double* count : {&cost.flop, &cost.bytes, &cost.halo_bytes}) *count = comm.sum(*count);
}

}  // namespace kaname::parallel
