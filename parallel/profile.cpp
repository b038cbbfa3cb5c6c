#include "parallel/profile.hpp"

#include <sys/resource.h>

#include <chrono>
#include <optional>
#include <utility>

#include "parallel/processor_time.hpp"
#include "precision/array.hpp"
#include "precision/target.hpp"

namespace kaname::parallel {
namespace {

struct Ledger {
  PhaseCosts phases;
  Cost* current = &phases["other"];
  double since = now();
  std::optional<std::vector<Event>> events;
  std::int64_t reductions = 0;
  bool waits_for_kernels = false;

  void settle() {
    if (waits_for_kernels) Kokkos::DefaultExecutionSpace().fence();
    const double time = now();
    current->seconds += time - since;
    since = time;
  }
};

Ledger& ledger() {
  static Ledger instance;
  return instance;
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  return *this = {seconds + other.seconds,      waiting + other.waiting,       flop + other.flop,
                  bytes + other.bytes,          halo_bytes + other.halo_bytes, launches + other.launches,
                  host_waits + other.host_waits};
}

Cost Cost::operator-(const Cost& other) const {
  return {seconds - other.seconds,      waiting - other.waiting,       flop - other.flop,
          bytes - other.bytes,          halo_bytes - other.halo_bytes, launches - other.launches,
          host_waits - other.host_waits};
}

double Cost::work() const {
  // Estimates for an H100: 4 and 10 us, at about 1e13 operations and bytes a second.
  constexpr double of_a_launch = 4e7;
  constexpr double of_a_wait = 1e8;
  return flop + bytes + (precision::gpu_shape ? of_a_launch * launches + of_a_wait * host_waits : 0);
}

Phase::Phase(const char* name) : outer_(ledger().current) {
  Kokkos::Profiling::pushRegion(name);
  ledger().settle();
  ledger().current = &ledger().phases[name];
}

Phase::~Phase() {
  ledger().settle();
  ledger().current = outer_;
  Kokkos::Profiling::popRegion();
}

void time_phases_exactly() { ledger().waits_for_kernels = true; }

Wait::Wait() : start_(now()) { ProcessorTime::begin_wait(); }
Wait::~Wait() {
  ProcessorTime::end_wait();
  ledger().current->waiting += now() - start_;
}

void count_work(double flop, double bytes) { *ledger().current += {.flop = flop, .bytes = bytes}; }
void count_halo(double bytes) { ledger().current->halo_bytes += bytes; }

PhaseCosts phase_costs() {
  ledger().settle();
  return ledger().phases;
}

Cost total_cost() {
  Cost total{.launches = 1.0 * precision::device_calls.launches,
             .host_waits = 1.0 * precision::device_calls.waits};
  for (const auto& [name, cost] : phase_costs()) total += cost;
  return total;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

std::int64_t reductions() { return ledger().reductions; }

void note(Event event) {
  if (event == Event::reduction) ++ledger().reductions;
  if (ledger().events) ledger().events->push_back(event);
}

std::vector<Event> record_events(const std::function<void()>& work) {
  ledger().events.emplace();
  work();
  return *std::exchange(ledger().events, std::nullopt);
}

}  // namespace kaname::parallel
