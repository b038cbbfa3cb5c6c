#pragma once

#include <filesystem>
#include <optional>

#include "io/checkpoints/folder_lock.hpp"
#include "io/checkpoints/physics.hpp"
#include "io/checkpoints/shelf.hpp"

namespace kaname::app {

/// A run's hold on its result folder, and what it may do with what is there. Collective.
class RunFolder {
 public:
  /// Throws InputError if the folder is in use, or if it holds results that are neither to be resumed nor to
  /// be overwritten. Makes no folder.
  RunFolder(const parallel::Communicator& comm, std::filesystem::path path, bool resume, bool overwrite);

  const std::filesystem::path& path() const { return path_; }
  const checkpoints::Shelf& shelf() const { return shelf_; }

  /// The checkpoint to resume from, if any. Throws InputError if it belongs to other physics, or if the run
  /// is already past `planned_steps`.
  std::optional<checkpoints::Checkpoint> find_checkpoint(const checkpoints::Physics& physics,
                                                         int planned_steps,
                                                         std::vector<std::string>& warnings) const;

  /// How many steps the run that is to be resumed had, if it finished.
  std::optional<int> finished_steps() const { return finished_steps_; }

  /// Makes the folder, or empties it of an earlier run.
  void clear();

  /// Removes the summary, the report, and the checkpoints after `step`.
  void go_back_to(int step) const;

 private:
  void take();

  parallel::Communicator comm_;
  std::filesystem::path path_;
  bool resume_;
  bool overwrite_;
  checkpoints::Shelf shelf_;
  bool taken_ = false;
  std::optional<checkpoints::FolderLock> lock_;  ///< On the root.
  std::optional<int> finished_steps_;
};

}  // namespace kaname::app
