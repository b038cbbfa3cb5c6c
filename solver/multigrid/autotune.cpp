#include "solver/multigrid/autotune.hpp"

#include <algorithm>
#include <ctime>
#include <limits>

#include "parallel/backend.hpp"
#include "solver/krylov/norms.hpp"
#include "solver/multigrid/method.hpp"
#include "solver/multigrid/noise.hpp"
#include "solver/multigrid/solver.hpp"

namespace kaname::multigrid {
namespace {

using precision::Field;
using precision::Format;

/// An elastic system to try settings on.
class TrialSystem {
 public:
  struct Result {
    parallel::Cost cost;  ///< This rank's.
    double digits = 0;
  };

  TrialSystem(const fem::Body& body, const Hierarchy& hierarchy)
      : hierarchy_(hierarchy), load_("trial load", level().nodes()) {
    load_.upload(rough_load(body, level().dof_map()));
  }

  const fem::Level& level() const { return hierarchy_.fine; }
  Method method(const Settings& settings) const { return {level(), &hierarchy_, settings}; }

  Result solve(Method& method, int steps, double reduction, int max_iterations) {
    for (; r_.count < steps; x_.count = ++r_.count) {
      r_[r_.count] = {"trial r", level().nodes()};
      x_[r_.count] = {"trial x", level().nodes()};
    }
    const double size = krylov::norm_of(level().space(), load_);
    krylov::ColumnNumbers norms{.count = steps};
    for (int k = 0; k < steps; ++k) {
      r_[k].assign(load_);
      norms[k] = size;
    }
    krylov::Iterations spent;
    const parallel::Cost before = parallel::total_cost();
    method.solve(elastic_operator(level()), r_.first(steps), norms, x_.first(steps),
                 {reduction * size, max_iterations}, spent);
    return {parallel::total_cost() - before, std::log10(size / norms[0])};
  }

 private:
  const Hierarchy& hierarchy_;
  Field<double> load_;
  precision::MultiVector r_;
  precision::MultiVector x_;
};

/// The time of two iterations.
struct Timing {
  double seconds = std::numeric_limits<double>::infinity();
  double waiting_share = 0;
  bool had_a_core = false;  ///< On every rank.
};

Timing time_iterations(TrialSystem& system, const Settings& settings) {
  const parallel::Communicator& comm = system.level().comm();
  Method method = system.method(settings);
  Timing fastest;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const std::clock_t start = std::clock();
    const auto [cost, digits] = system.solve(method, settings.steps_at_once, 0, 2);
    const double running = 1.0 * (std::clock() - start) / CLOCKS_PER_SEC / parallel::host_threads();
    const Timing timing{comm.max(cost.seconds), comm.min(cost.waiting / cost.seconds),
                        comm.min(running / cost.seconds) > 0.9};
    if (digits > 0 && timing.seconds < fastest.seconds) fastest = timing;
  }
  return fastest;
}

}  // namespace

bool zone_pays(const fem::Body& body, const Hierarchy& hierarchy, Settings settings) {
  constexpr double clear_gain = 0.97;  // It also adds messages.
  const auto elements = [](const fem::Level& level) { return level.comm().sum(1.0 * level.element_count()); };
  if (!precision::gpu_shape && elements(hierarchy.zone->region.level) < 0.01 * elements(hierarchy.fine))
    return true;
  TrialSystem system(body, hierarchy);
  settings.steps_at_once = 1;
  const auto work_a_digit = [&](Region zone) {
    settings.zone = zone;
    Method method = system.method(settings);
    const auto [cost, digits] = system.solve(method, 1, 2e-5, 10);
    return hierarchy.fine.comm().max(cost.work()) / digits;
  };
  const double with_zone = work_a_digit(settings.zone);
  return with_zone > 0 && with_zone < clear_gain * work_a_digit(Region::none);
}

Settings choose_formats(const fem::Body& body, const Hierarchy& hierarchy, Settings settings) {
  constexpr std::int64_t least_nodes = 100'000;
  constexpr double clear_gain = 0.85;
  const parallel::Communicator& comm = hierarchy.fine.comm();
  const Settings::Open open = std::exchange(settings.open, {});
  const bool messages_are_open = comm.size() > 1 && (open.halo || open.steps_at_once);
  if (!(messages_are_open || (open.arithmetic && precision::half_is_native))) return settings;
  if (comm.sum(std::int64_t{hierarchy.fine.dof_map().owned}) < least_nodes) return settings;

  TrialSystem system(body, hierarchy);
  Timing best = time_iterations(system, settings);
  if (!best.had_a_core) return settings;
  // `share` is how many of the iterations the change leaves.
  const auto consider = [&]<class T>(T Settings::*setting, T value, double share) {
    Settings candidate = settings;
    candidate.*setting = value;
    const Timing timing = time_iterations(system, candidate);
    if (!(share * timing.seconds < clear_gain * best.seconds)) return;
    // The machine may just have been busier before, so the best so far gets another chance.
    if (share * timing.seconds < clear_gain * time_iterations(system, settings).seconds)
      std::tie(settings, best) = std::pair(candidate, timing);
  };
  if (open.arithmetic && precision::half_is_native) consider(&Settings::arithmetic, Format::fp16, 1);
  // Shorter messages and fewer of them can save only the time that even the busiest rank spends waiting.
  if (open.halo && best.waiting_share > 1 - clear_gain) consider(&Settings::halo, Format::fp16, 1);
  if (open.steps_at_once && best.waiting_share > 0.5) consider(&Settings::steps_at_once, 4, 0.4);
  return settings;
}

}  // namespace kaname::multigrid
