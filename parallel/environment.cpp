#include "parallel/environment.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <chrono>
#include <cstdio>
#include <thread>

#include "parallel/backend.hpp"

namespace kaname::parallel {
namespace {

// Failing ranks meet here, where no half-finished collective of the others can match them.
MPI_Comm failure_channel = MPI_COMM_NULL;

bool all_ranks_arrive(double seconds) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(failure_channel, &request);
  const double deadline = MPI_Wtime() + seconds;
  int arrived = 0;
  while (MPI_Test(&request, &arrived, MPI_STATUS_IGNORE) == MPI_SUCCESS && arrived == 0 &&
         MPI_Wtime() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return arrived != 0;
}

}  // namespace

Environment::Environment() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_dup(MPI_COMM_WORLD, &failure_channel);
  start_backend();
}

Environment::~Environment() {
  Kokkos::finalize();
  MPI_Comm_free(&failure_channel);
  MPI_Finalize();
}

void Environment::report_failure(const std::string& message, ExitStatus status) const {
  constexpr double patience = 5;
  int rank = 0;
  MPI_Comm_rank(failure_channel, &rank);
  if (all_ranks_arrive(patience)) {
    if (rank == 0) std::fprintf(stderr, "kaname: error: %s\n", message.c_str());
    return;
  }
  std::fprintf(stderr, "kaname: error on rank %d: %s\n", rank, message.c_str());
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
}

std::string Environment::backend() { return Kokkos::DefaultExecutionSpace::name(); }

}  // namespace kaname::parallel
