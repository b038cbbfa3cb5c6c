#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"

/// What this build's kernels run on.
namespace kaname::parallel {

/// Starts Kokkos, and deals a node's GPUs to its ranks in turn. Throws Error on all ranks if the build is for
/// a GPU and any rank finds none. Collective.
void start_backend(const Communicator& comm);

/// The GPU that a rank runs on.
struct Device {
  std::string name;  ///< Of its host, its kind and its place on the bus.
  std::int64_t bytes = 0;
  std::int64_t used_bytes = 0;  ///< By all processes.
};

/// This rank's; nothing in a build for CPUs.
std::optional<Device> device();

/// The names of all ranks' devices, on the root; none in a build for CPUs. Collective.
std::vector<std::string> device_names(const Communicator& comm);

/// What to tell the user if two ranks' devices have one name.
std::optional<std::string> shared_device_warning(const std::vector<std::string>& names);

/// Of each rank; 1 on a GPU.
int host_threads();

/// Whether halos pass through a copy in host memory: as KANAME_HALO says (`staged` or `direct`), or else if
/// the kernels run on a GPU and MPI does not say that it can reach it. Throws InputError for another value.
bool messages_are_staged();

/// The backend, the vector width and whether FP16 is native, in a line.
std::string describe_backend();

}  // namespace kaname::parallel
