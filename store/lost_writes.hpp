#pragma once

namespace kaname::store {

/// The `errno` of the first MPI-IO write that failed on this rank since the last call, or 0.
///
/// When a write fails on one rank, HDF5 skips collective calls there, and all ranks wait for ever. So through
/// MPI's profiling interface it is told that every write succeeded, and the failure is picked up here.
int take_lost_write();

}  // namespace kaname::store
