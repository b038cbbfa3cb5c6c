#pragma once

#include <optional>
#include <string>

#include "parallel/group.hpp"

namespace kaname::native {

/// Starts MPI and Kokkos, unless they are running.
void start_environment();
/// Ends what was started. Nothing that uses either may be left.
void end_environment();

/// A communicator of its own, which no message of the script's can reach. Collective.
class Ranks {
 public:
  /// Of the ranks of a Fortran handle, or else of all. Throws InputError unless they give one `request`.
  Ranks(std::optional<int> handle, const std::string& request);

  parallel::Communicator comm() const { return group_.comm(); }

 private:
  parallel::Group group_;
};

}  // namespace kaname::native
