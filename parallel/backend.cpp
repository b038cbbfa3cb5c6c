#include "parallel/backend.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <string_view>

#include "core/error.hpp"
#include "parallel/environment.hpp"
#include "parallel/processor.hpp"
#include "precision/target.hpp"

#if defined(KANAME_CUDA) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

namespace kaname::parallel {
namespace {

bool mpi_reaches_kernels() {
#if !defined(KANAME_CUDA)
  return true;
#elif defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

}  // namespace

void check_backend() {
  check_processor();
#ifdef KANAME_CUDA
  int devices = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&devices); error != cudaSuccess) {
    throw OutputError(
        "this program was built for NVIDIA GPUs and finds none ({}). Run it on a node with a GPU, or use a "
        "build for CPUs.",
        cudaGetErrorString(error));
  }
#endif
}

int host_threads() {
  constexpr bool on_host = std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  return on_host ? Kokkos::DefaultExecutionSpace().concurrency() : 1;
}

bool messages_are_staged() {
  const char* setting = std::getenv("KANAME_HALO");
  const std::string_view choice = setting == nullptr ? "" : setting;
  if (choice.empty()) return !mpi_reaches_kernels();
  if (choice != "staged" && choice != "direct")
    throw InputError("the environment has KANAME_HALO={}. Set it to staged or direct, or unset it.", choice);
  return choice == "staged";
}

std::string describe_backend() {
  const std::string width = precision::gpu_shape ? "one element a thread"
                                                 : fmt::format("{}-bit vectors", 8 * precision::vector_bytes);
  return fmt::format("backend {}, {}, FP16 arithmetic {}", Environment::backend(), width,
                     precision::half_is_native ? "native" : "emulated");
}

}  // namespace kaname::parallel
