#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/input_files.hpp"
#include "parallel/store/archive.hpp"

namespace kaname::run {

struct Checkpoint {
  int step;
  store::Archive archive;  ///< Whole, and ready to restore from.
};

/// The checkpoints of a result folder: `checkpoints/step-N.h5`, of which the newest two are kept. Collective.
class CheckpointFolder {
 public:
  CheckpointFolder(const parallel::Communicator& comm, const std::filesystem::path& result_folder)
      : comm_(comm), folder_(result_folder / "checkpoints") {}

  std::filesystem::path path_of(int step) const;

  /// Of the checkpoints that are there, whole or not; the newest first.
  std::vector<int> steps() const;

  /// Throws InputError if another file has the name of the checkpoint of a step up to `last_step`.
  void check_names(int last_step, const InputFiles& inputs) const;

  /// Saves what `serialize` names. A failure leaves the earlier checkpoints as they were. A file in the way
  /// that is not known for a checkpoint gets `.kept` after its name.
  void save(int step, const std::function<void(store::Archive&)>& serialize) const;

  /// The newest that is whole, with a warning for each that is passed over; nothing if there is none at all.
  /// Throws InputError if all are damaged.
  std::optional<Checkpoint> open_newest(std::vector<std::string>& warnings) const;

  /// Removes those of this step and later, and any that was cut short.
  void remove_from(int step) const;

 private:
  void remove_unless(const std::function<bool(int step)>& is_kept) const;

  parallel::Communicator comm_;
  std::filesystem::path folder_;
};

}  // namespace kaname::run
