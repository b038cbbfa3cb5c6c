#pragma once

#include <filesystem>

#include "io/results/fields.hpp"
#include "io/results/receivers.hpp"

namespace kaname::results {

/// Writes a simulation's motion as it goes. Collective; throws OutputError on all ranks.
class Recorder {
 public:
  /// The folder must have been cleared, and the simulation must watch the case's receivers and no other
  /// points.
  Recorder(const parallel::Communicator& comm, const std::filesystem::path& folder, const cases::Case& input,
           const dynamics::Simulation& simulation);

  /// Records the simulation's present state.
  void record();

  /// Makes whole files of all that was recorded.
  void commit();

 private:
  const dynamics::Simulation& simulation_;
  ReceiverFiles receivers_;
  FieldFiles fields_;
  long long steps_per_snapshot_;  ///< 0 for no snapshots.
};

}  // namespace kaname::results
