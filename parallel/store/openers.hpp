#pragma once

#include <optional>

#include "parallel/group.hpp"

namespace kaname::store {

/// The ranks that open a file. Parallel file systems slow down or fail when tens of thousands of processes
/// share one, so in a large job each of a few opens it for a team of the next ranks.
class Openers {
 public:
  /// At most as many as KANAME_FILE_RANKS in the environment says, or 2048. Collective.
  explicit Openers(const parallel::Communicator& comm);

  /// This rank's team, whose root opens the file.
  parallel::Communicator team() const { return team_ ? team_->comm() : parallel::Communicator::self(); }
  bool include_this_rank() const { return team().is_root(); }
  /// For those ranks only.
  parallel::Communicator comm() const { return openers_ ? openers_->comm() : all_; }

 private:
  parallel::Communicator all_;
  std::optional<parallel::Group> team_;
  std::optional<parallel::Group> openers_;
};

}  // namespace kaname::store
