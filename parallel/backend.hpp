#pragma once

#include <string>

/// What this build's kernels run on.
namespace kaname::parallel {

/// Throws Error if the build is for a GPU and finds none.
void check_backend();

/// Of each rank; 1 on a GPU.
int host_threads();

/// Whether halos pass through a copy in host memory: as KANAME_HALO says (`staged` or `direct`), or else if
/// the kernels run on a GPU and MPI does not say that it can reach it. Throws InputError for another value.
bool messages_are_staged();

/// The backend, the vector width and whether FP16 is native, in a line.
std::string describe_backend();

}  // namespace kaname::parallel
