#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace kaname::parallel {

/// What this rank has spent. Operations and bytes are counted by the kernels, not sampled.
struct Cost {
  double seconds = 0;
  double waiting = 0;     ///< The part of `seconds` spent in reductions and waiting for halos.
  double flop = 0;        ///< Additions, multiplications, divisions and roots, in any precision.
  double bytes = 0;       ///< Each array that a kernel reads or writes, once for each of the two.
  double halo_bytes = 0;  ///< Sent to other ranks.
  double launches = 0;    ///< This and `host_waits` are not kept by phase.
  double host_waits = 0;

  /// Operations and bytes, and on a GPU as many more as it could have done during launches and waits.
  double work() const;

  Cost& operator+=(const Cost& other);
  Cost operator-(const Cost& other) const;
};

/// Books all cost within its scope to `name`, except that of phases nested in it. Also a Kokkos Tools region.
class Phase {
 public:
  explicit Phase(const char* name);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

 private:
  Cost* outer_;
};

/// Has each phase wait for a GPU's kernels, whose time otherwise goes to the next phase that needs a result.
void time_phases_exactly();

/// Books its scope as waiting for other ranks.
class Wait {
 public:
  Wait();
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait();

 private:
  double start_;
};

void count_work(double flop, double bytes);
void count_halo(double bytes);

using PhaseCosts = std::map<std::string, Cost, std::less<>>;

/// This rank's cost since the program began, by phase and in all.
PhaseCosts phase_costs();
Cost total_cost();

/// Seconds on a steady clock.
double now();

/// The largest resident size of this process so far, as the operating system reports it.
std::int64_t peak_memory_bytes();

/// Marks in the order of work and communication.
enum class Event { halo_begin, halo_end, reduction, elements, vector_work };

void note(Event event);

/// How many reductions this rank has noted.
std::int64_t reductions();

/// The events that `work` notes on this rank, in order.
std::vector<Event> record_events(const std::function<void()>& work);

}  // namespace kaname::parallel
