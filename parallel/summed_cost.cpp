#include "parallel/summed_cost.hpp"

#include <Kokkos_Core.hpp>
#include <limits>

namespace kaname::parallel {

Cost time_call(const Communicator& comm, const std::function<void()>& work, double least_seconds) {
  constexpr int least_calls = 4;
  Cost best{.seconds = std::numeric_limits<double>::infinity()};
  double spent = 0;
  for (int call = 0; call < least_calls || spent < least_seconds; ++call) {
    comm.barrier();
    const Cost before = total_cost();
    work();
    Kokkos::fence();
    Cost cost = total_cost() - before;
    cost.seconds = comm.max(cost.seconds);
    spent += cost.seconds;
    if (cost.seconds < best.seconds) best = cost;
  }
  sum_work(comm, best);
  return best;
}

}  // namespace kaname::parallel
