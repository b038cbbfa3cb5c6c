#include "parallel/environment.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

#include "core/text.hpp"
#include "parallel/backend.hpp"
#include "parallel/processor.hpp"

namespace kaname::parallel {
namespace {

bool all_ranks_arrive(MPI_Comm channel, double seconds) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(channel, &request);
  const double deadline = MPI_Wtime() + seconds;
  int arrived = 0;
  while (MPI_Test(&request, &arrived, MPI_STATUS_IGNORE) == MPI_SUCCESS && arrived == 0 &&
         MPI_Wtime() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return arrived != 0;
}

}  // namespace

Environment::Environment() : owns_kokkos_(!Kokkos::is_initialized()) {
  if (owns_kokkos_) check_processor();
  int is_running = 0, provided = 0;
  MPI_Initialized(&is_running);
  owns_mpi_ = is_running == 0;
  if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  try {
    if (owns_kokkos_) start_backend(Communicator::world());
  } catch (const Error&) {
    if (owns_mpi_) MPI_Finalize();
    throw;
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &failure_channel_);
}

Environment::~Environment() {
  if (owns_kokkos_) Kokkos::finalize();
  int host_has_ended_mpi = 0;
  MPI_Finalized(&host_has_ended_mpi);
  if (host_has_ended_mpi != 0) return;
  MPI_Comm_free(&failure_channel_);
  if (owns_mpi_) MPI_Finalize();
}

int Environment::run(const std::function<void(const Environment&)>& work) {
  std::optional<Environment> environment;
  const std::optional<Error> error = error_of([&] { work(environment.emplace()); });
  if (!error) return static_cast<int>(ExitStatus::done);
  int ended_together = 0;
  MPI_Finalized(&ended_together);
  if (environment) {
    environment->report_failure(printable(error->what(), "\n"), error->status());
  } else if (ended_together == 0 || read_launch().copy == 0) {
    std::fprintf(stderr, "kaname: error: %s\n", error->what());
  }
  return static_cast<int>(error->status());
}

Environment::Launch Environment::read_launch() {
  // Slurm's come last, since another launcher may run within one of its steps.
  constexpr std::array<std::array<const char*, 2>, 4> sizes_and_ranks{
      {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
       {"PMI_SIZE", "PMI_RANK"},
       {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
       {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};
  const auto number = [](const char* variable) {
    const char* text = std::getenv(variable);
    return text == nullptr ? 0 : std::atoi(text);
  };
  for (const auto& [size, rank] : sizes_and_ranks) {
    if (number(size) > 0) return {size, number(size), number(rank)};
  }
  return {};
}

int Environment::launched_copies() {
  const Launch launch = read_launch();
  return launch.variable != nullptr ? launch.copies : 0;
}

bool Environment::is_stray_copy() const {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks == 1 && launch_.copies > 1;
}

void Environment::check_launcher() const {
  if (!is_stray_copy()) return;
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  const std::string_view library(version.data());
  throw InputError(
      "the launcher started {} separate copies, not one job, so it belongs to another MPI than kaname's "
      "({}). Use that MPI's mpirun, or srun with its --mpi. If separate runs are meant, unset {} for each.",
      launch_.copies, library.substr(0, library.find_first_of(",\n")), launch_.variable);
}

void Environment::report_failure(const std::string& message, ExitStatus status) const {
  constexpr double patience = 5;
  int rank = 0;
  MPI_Comm_rank(failure_channel_, &rank);
  if (all_ranks_arrive(failure_channel_, patience)) {
    if (rank != 0 || (is_stray_copy() && launch_.copy != 0)) return;
    std::fprintf(stderr, "kaname: %s%s\n", status == ExitStatus::stopped ? "" : "error: ", message.c_str());
    return;
  }
  std::fprintf(stderr, "kaname: error on rank %d: %s\n", rank, message.c_str());
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
}

std::string Environment::backend() { return Kokkos::DefaultExecutionSpace::name(); }

}  // namespace kaname::parallel
