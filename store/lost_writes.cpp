#include "store/lost_writes.hpp"

#include <mpi.h>

#include <cerrno>
#include <utility>

namespace kaname::store {
namespace {

int lost_write = 0;

/// Makes a call that tells whether it succeeded, and keeps its failure.
template <class Call>
int absorb(const Call& call) {
  errno = 0;
  if (!call() && lost_write == 0) lost_write = errno != 0 && errno != EAGAIN ? errno : EIO;
  return MPI_SUCCESS;
}

}  // namespace

int take_lost_write() { return std::exchange(lost_write, 0); }

}  // namespace kaname::store

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void* values, int count, MPI_Datatype type,
                      MPI_Status* status) {
  return kaname::store::absorb([&] {
    MPI_Status outcome{};
    MPI_Count size = 0;
    MPI_Count written = 0;
    MPI_Type_size_x(type, &size);
    if (PMPI_File_write_at(file, offset, values, count, type, &outcome) == MPI_SUCCESS) {
      MPI_Get_elements_x(&outcome, MPI_BYTE, &written);
    }
    if (status != MPI_STATUS_IGNORE) MPI_Status_set_elements_x(status, MPI_BYTE, size * count);
    return written == size * count;
  });
}

int MPI_File_set_size(MPI_File file, MPI_Offset size) {
  return kaname::store::absorb([&] { return PMPI_File_set_size(file, size) == MPI_SUCCESS; });
}

int MPI_File_sync(MPI_File file) {
  return kaname::store::absorb([&] { return PMPI_File_sync(file) == MPI_SUCCESS; });
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
