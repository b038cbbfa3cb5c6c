#pragma once

#include <filesystem>
#include <optional>

#include "io/run/checkpoint_folder.hpp"
#include "io/run/folder_lock.hpp"
#include "io/run/run.hpp"

namespace kaname::run {

/// A run's hold on its result folder, and what it may do with what is there. Collective.
class RunFolder {
 public:
  /// Throws InputError if the folder is in use, or if it holds results that are neither to be resumed nor to
  /// be overwritten. Makes no folder. `inputs` has the case already, and gains the other files as they are
  /// read.
  RunFolder(const parallel::Communicator& comm, const Options& request, bool has_overrides,
            const InputFiles& inputs);

  const std::filesystem::path& path() const { return path_; }
  const CheckpointFolder& checkpoints() const { return checkpoints_; }

  /// The checkpoint to resume from, if any.
  std::optional<Checkpoint> find_checkpoint(std::vector<std::string>& warnings) const {
    return resume_ ? checkpoints_.open_newest(warnings) : std::nullopt;
  }

  /// Throws InputError if the case to be resumed has any changes.
  void refuse_changes(const std::vector<std::string>& changes) const;

  /// Throws InputError if the run is already past `planned_steps`.
  void check_length(const Checkpoint& checkpoint, int planned_steps) const;

  /// How many steps the run that is to be resumed had, if it finished.
  std::optional<int> finished_steps() const { return finished_steps_; }

  /// Throws InputError if a run that records these files would replace an input or a file that no run wrote.
  /// Comes before any change to the folder.
  void claim(std::vector<std::string> recorded, int planned_steps) const;

  /// Writes the case as it is run, unless that file is the case that was read.
  void write_case(const std::string& text) const;

  /// Makes the folder, or empties it of an earlier run.
  void clear();

  /// Removes the summary, the report, and the checkpoints after `step`.
  void go_back_to(int step) const;

 private:
  void take();
  void check_own_case(bool has_overrides) const;

  parallel::Communicator comm_;
  std::filesystem::path path_;
  bool resume_;
  bool overwrite_;
  decltype(Options::warn) warn_;
  const InputFiles& inputs_;
  std::vector<std::string> own_files_;  ///< Those that the recorder does not write. On the root.
  bool keeps_case_ = false;             ///< On the root.
  CheckpointFolder checkpoints_;
  bool taken_ = false;
  std::optional<FolderLock> lock_;  ///< On the root.
  std::optional<int> finished_steps_;
};

}  // namespace kaname::run
