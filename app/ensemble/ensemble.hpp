#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "io/cases/case.hpp"

namespace kaname::ensemble {

struct Request {
  std::filesystem::path folder;
  cases::Overrides overrides;
  std::filesystem::path table;  ///< Unless there are draws.
  int draws = 0;
  std::uint64_t seed = 1;
  int group = 0;  ///< The ranks of a member; 0 to choose.
  bool resume = false;
  bool overwrite = false;

  Tell tell = tell_nobody;        ///< Is called on all ranks.
  Tell tell_alone = tell_nobody;  ///< Is called on the first rank of one group.
  std::function<void(const std::vector<std::string>&)> warn;
  /// As that of `run::Options`, within a group.
  std::function<std::optional<std::string>(const parallel::Communicator&, double, double)> stop;
};

/// All that `kaname ensemble` does. If members failed or were stopped, it throws that once the tables are
/// written. Collective.
void run_ensemble(const parallel::Communicator& comm, const cases::CaseText& written, const Request& request);

}  // namespace kaname::ensemble
