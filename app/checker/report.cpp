#include "app/checker/report.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "app/checker/kernels.hpp"
#include "parallel/backend.hpp"
#include "parallel/summed_cost.hpp"
#include "precision/target.hpp"

namespace kaname::checker {

bool report_errors() {
  // Large enough to keep every thread busy, so that a race can show.
  const double unknowns = precision::gpu_shape ? 1e5 : 3000.0 * parallel::host_threads();
  fmt::print("kaname {} ({}), threads: {}\n\n", KANAME_VERSION, parallel::describe_backend(),
             parallel::host_threads());
  fmt::print("{:<34}{:>10}{:>11}\n", "kernel", "error", "tolerance");
  int failures = 0;
  const Visit check = [&](const Kernel& kernel) {
    kernel.run();
    const double error = kernel.error();
    const bool passed = error <= kernel.tolerance;
    failures += passed ? 0 : 1;
    fmt::print("{:<34}{:>10.1e}{:>11.1e}{}\n", kernel.name, error, kernel.tolerance,
               passed ? "" : "  FAILED");
    std::fflush(stdout);
  };
  visit_kernels(unknowns, check);
  visit_solves(check);
  fmt::print("\n{}\n",
             failures == 0 ? "All checks passed." : fmt::format("Checks that FAILED: {}.", failures));
  return failures == 0;
}

void report_times(double unknowns) {
  fmt::print("\n{:<34}{:>12}{:>10}{:>18}\n", "kernel", "unknowns", "ms", "billion a second");
  visit_kernels(unknowns, [](const Kernel& kernel) {
    const double seconds = parallel::time_call(parallel::Communicator::self(), kernel.run, 0.1).seconds;
    fmt::print("{:<34}{:>12.0f}{:>10.3f}{:>18.3f}\n", kernel.name, kernel.unknowns, 1e3 * seconds,
               kernel.unknowns / seconds / 1e9);
    std::fflush(stdout);
  });
}

}  // namespace kaname::checker
