#pragma once

#include <string>

#include "core/error.hpp"

namespace kaname::parallel {

/// Starts MPI and Kokkos, and ends them. One per process, outliving every view and communicator.
class Environment {
 public:
  Environment();
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  /// Prints why the job ends, once. Returns if all ranks get here within a few seconds of each
  /// other; otherwise the failure is this rank's alone, and the whole job is aborted with `status`.
  void report_failure(const std::string& message, ExitStatus status) const;

  /// The name of the Kokkos execution space that kernels run on.
  static std::string backend();
};

}  // namespace kaname::parallel
