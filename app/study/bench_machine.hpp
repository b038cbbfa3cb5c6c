#pragma once

#include "app/study/table.hpp"
#include "parallel/communicator.hpp"

namespace kaname::study {

/// What all ranks together reach in loops that do nothing else, a second.
struct Machine {
  double bytes = 0;  ///< y += a x, far beyond the cache.
  double fp64_flop = 0;
  double fp32_flop = 0;
};

/// Collective.
Machine measure_machine(const parallel::Communicator& comm);

Table machine_table(const parallel::Communicator& comm, const Machine& machine);

}  // namespace kaname::study
