#include "python/native/ranks.hpp"

#include "parallel/environment.hpp"
#include "parallel/huge_pages.hpp"

namespace kaname::native {
namespace {

/// Not destroyed with the static objects, which outlive MPI.
parallel::Environment* environment = nullptr;

parallel::Communicator ranks_of(std::optional<int> handle) {
  int is_running = 0;
  MPI_Initialized(&is_running);
  if (handle && is_running == 0) {
    throw InputError(
        "comm belongs to another MPI than kaname's. Build mpi4py for kaname's: pip install --no-binary "
        "mpi4py "
        "--force-reinstall mpi4py");
  }
  start_environment();
  if (handle) return parallel::Communicator(MPI_Comm_f2c(*handle));
  environment->check_launcher();
  return parallel::Communicator::world();
}

}  // namespace

void start_environment() {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended != 0) throw OutputError("MPI has been ended, and cannot start again in this process.");
  if (environment != nullptr) return;
  environment = new parallel::Environment;
  parallel::allow_huge_pages();
}

void end_environment() { delete std::exchange(environment, nullptr); }

Ranks::Ranks(std::optional<int> handle, const std::string& request) : group_(ranks_of(handle), 0) {
  std::string of_root = request;
  comm().broadcast(of_root);
  comm().agree([&] {
    if (request == of_root) return;
    throw InputError(
        "ranks 0 and {} were given different cases, settings or folders for one run. For a run on each rank, "
        "give comm=MPI.COMM_SELF.",
        comm().rank());
  });
}

}  // namespace kaname::native
