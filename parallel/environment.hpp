#pragma once

#include <mpi.h>

#include <functional>
#include <string>

#include "core/error.hpp"

namespace kaname::parallel {

/// Starts MPI and Kokkos unless they are running, and ends what it started. It must outlive every
/// view and communicator. Collective over all processes.
class Environment {
 public:
  /// Throws Error on all ranks, leaving nothing started, if the build is for a GPU and any finds none.
  Environment();
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  /// For a program's `main`: does `work` in an environment, reports any failure, and gives the exit status.
  static int run(const std::function<void(const Environment&)>& work);

  /// Throws InputError if a launcher started several copies that MPI did not join into one job.
  void check_launcher() const;

  /// Prints why the job ends, once. Returns if all ranks get here within a few seconds of each
  /// other; otherwise the failure is this rank's alone, and the whole job is aborted with `status`.
  void report_failure(const std::string& message, ExitStatus status) const;

  /// How many copies of the program a launcher has started; 0 if there was none. Only before MPI starts.
  static int launched_copies();

  /// The name of the Kokkos execution space that kernels run on.
  static std::string backend();

 private:
  /// What a launcher's variables say, as opposed to MPI.
  struct Launch {
    const char* variable = nullptr;
    int copies = 1;
    int copy = 0;
  };

  static Launch read_launch();
  bool is_stray_copy() const;

  Launch launch_ = read_launch();  ///< Before MPI starts, since that sets such variables too.
  /// Failing ranks meet here, where no half-finished collective of the others can match them.
  MPI_Comm failure_channel_ = MPI_COMM_NULL;
  bool owns_mpi_ = false;
  bool owns_kokkos_ = false;
};

}  // namespace kaname::parallel
