#pragma once

#include "parallel/communicator.hpp"

namespace kaname::parallel {

/// Some of a communicator's ranks, in their order. Making one is collective, and its end among its members.
class Group {
 public:
  /// The ranks that give the same `colour`, which is not negative.
  Group(const Communicator& all, int colour) { MPI_Comm_split(all.handle(), colour, all.rank(), &handle_); }
  /// The ranks that share this one's memory.
  static Group on_this_node(const Communicator& all) { return Group(all); }

  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() { MPI_Comm_free(&handle_); }

  Communicator comm() const { return Communicator(handle_); }

 private:
  explicit Group(const Communicator& all) {
    MPI_Comm_split_type(all.handle(), MPI_COMM_TYPE_SHARED, all.rank(), MPI_INFO_NULL, &handle_);
  }

  MPI_Comm handle_ = MPI_COMM_NULL;
};

}  // namespace kaname::parallel
