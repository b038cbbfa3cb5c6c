#include "parallel/backend.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>
#include <map>
#include <string_view>

#include "core/error.hpp"
#include "parallel/environment.hpp"
#include "parallel/group.hpp"
#include "precision/target.hpp"

#if defined(KANAME_CUDA) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

namespace kaname::parallel {
namespace {

// Before version 5, Open MPI says only how it was built, whatever its transport can do.
bool mpi_reaches_kernels() {
#if !defined(KANAME_CUDA)
  return true;
#elif (defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_MAJOR_VERSION >= 5) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

}  // namespace

#ifdef KANAME_CUDA

void start_backend(const Communicator& comm) {
  int devices = 0;
  comm.agree([&] {
    const cudaError_t error = cudaGetDeviceCount(&devices);
    if (error == cudaSuccess) return;
    throw OutputError(
        "this program was built for NVIDIA GPUs, and rank {} finds none ({}). Give each rank a GPU, or use a "
        "build for CPUs.",
        comm.rank(), cudaGetErrorString(error));
  });
  // Kokkos knows a rank's place in its node only from some launchers' variables.
  const int place = Group::on_this_node(comm).comm().rank();
  Kokkos::InitializationSettings settings;
  if (std::getenv("KOKKOS_DEVICE_ID") == nullptr && std::getenv("KOKKOS_VISIBLE_DEVICES") == nullptr)
    settings.set_device_id(place % devices);
  Kokkos::initialize(settings);
}

std::optional<Device> device() {
  const Kokkos::Cuda space;
  const cudaDeviceProp& card = space.cuda_device_prop();
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  MPI_Get_processor_name(host.data(), &length);
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  std::uint32_t uuid_start = 0;  // Parts of one card share its address.
  for (int i = 0; i < 4; ++i) uuid_start = uuid_start << 8U | static_cast<unsigned char>(card.uuid.bytes[i]);
  return Device{
      fmt::format("{}: {} at {:04x}:{:02x}:{:02x}, UUID {:08x}", host.data(), std::string_view(card.name),
                  card.pciDomainID, card.pciBusID, card.pciDeviceID, uuid_start),
      static_cast<std::int64_t>(total), static_cast<std::int64_t>(total - free)};
}

#else

void start_backend(const Communicator& /*comm*/) { Kokkos::initialize(); }
std::optional<Device> device() { return std::nullopt; }

#endif

std::vector<std::string> device_names(const Communicator& comm) {
  const std::optional<Device> own = device();
  if (!own) return {};
  std::vector<std::string> names;
  for (const auto& [rank, name] : comm.exchange(PerRank<char>{{0, {own->name.begin(), own->name.end()}}}))
    names.emplace_back(name.begin(), name.end());
  return names;
}

std::optional<std::string> shared_device_warning(const std::vector<std::string>& names) {
  std::map<std::string_view, std::size_t> name_to_rank;
  for (std::size_t rank = 0; rank < names.size(); ++rank) {
    const auto [first, is_new] = name_to_rank.try_emplace(names[rank], rank);
    if (is_new) continue;
    return fmt::format(
        "ranks {} and {} share one GPU ({}), and will take turns on it. Start one rank for each GPU.",
        first->second, rank, names[rank]);
  }
  return std::nullopt;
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
