#pragma once

#include <filesystem>

#include "core/error.hpp"
#include "io/results/fields.hpp"
#include "io/results/receivers.hpp"
#include "store/archive.hpp"

namespace kaname::results {

/// Writes a simulation's motion as it goes. Collective; throws OutputError on all ranks.
class Recorder {
 public:
  /// The folder must have been cleared, and the simulation must watch the case's receivers and no other
  /// points.
  Recorder(const parallel::Communicator& comm, const std::filesystem::path& folder, const cases::Case& input,
           const dynamics::Simulation& simulation);

  void begin() { fields_.emplace(comm_, folder_, simulation_.slab(), material_names_); }
  /// These files cannot yet be continued.
  void carry(store::Archive& archive) const {
    if (archive.restoring()) throw InputError("these results cannot be resumed. Use --overwrite.");
  }

  /// Records the simulation's present state.
  void record();

  /// Makes whole files of all that was recorded.
  void commit();

 private:
  const dynamics::Simulation& simulation_;
  ReceiverFiles receivers_;
  parallel::Communicator comm_;
  std::filesystem::path folder_;
  std::vector<std::string> material_names_;
  std::optional<FieldFiles> fields_;
  long long steps_per_snapshot_;  ///< 0 for no snapshots.
};

}  // namespace kaname::results
