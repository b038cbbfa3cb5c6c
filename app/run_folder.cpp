#include "app/run_folder.hpp"

#include <fmt/format.h>

#include <fstream>

#include "app/command.hpp"
#include "core/error.hpp"
#include "io/results/folder.hpp"
#include "io/results/json.hpp"

namespace kaname::app {
namespace {

std::optional<int> read_finished_steps(const std::filesystem::path& summary_path) {
  std::ifstream file(summary_path);
  const results::Json summary = results::Json::parse(file, nullptr, false);
  if (!summary.is_object() || summary.value("status", "") != "finished") return std::nullopt;
  return summary.value("steps", 0);
}

void refuse_changes(const std::filesystem::path& folder, std::vector<std::string> changes) {
  constexpr std::size_t most_shown = 10;
  if (changes.empty()) return;
  if (const std::size_t count = changes.size(); count > most_shown) {
    changes.resize(most_shown);
    changes.push_back(fmt::format("and {} more", count - most_shown));
  }
  throw InputError(
      "{}: cannot be resumed, because the case has changed: {}. Undo that, choose another --out, or start "
      "again with --overwrite in place of --resume.",
      folder.string(), fmt::join(changes, "; "));
}

}  // namespace

RunFolder::RunFolder(const parallel::Communicator& comm, std::filesystem::path path, bool resume,
                     bool overwrite)
    : comm_(comm), path_(std::move(path)), resume_(resume), overwrite_(overwrite), shelf_(comm, path_) {
  bool exists = false;
  comm.on_root([&] {
    results::check_folder(path_, true);
    exists = std::filesystem::exists(path_);
  });
  comm.broadcast(exists);
  if (exists) take();
  resume_ = resume_ && exists && !shelf_.steps().empty();
  if (!resume_) return;
  comm.on_root([&] { finished_steps_ = read_finished_steps(path_ / results::summary_file); });
  comm.broadcast(finished_steps_);
}

void RunFolder::take() {
  comm_.on_root([&] {
    results::make_folder(path_);
    if (lock_.emplace(path_).holds()) return;
    warn({fmt::format("{}: its file system has no locks, so nothing keeps a second run out.",
                      path_.string())});
  });
  taken_ = true;
  const bool has_checkpoints = !shelf_.steps().empty();
  if (overwrite_ || (resume_ && has_checkpoints)) return;
  if (has_checkpoints) {
    throw InputError(
        "{}: holds earlier results. Choose another --out, replace them with --overwrite, or go on with "
        "--resume.",
        path_.string());
  }
  try {
    comm_.on_root([&] { results::check_folder(path_, false); });
  } catch (const InputError& error) {
    throw InputError("{}{}", error.what(), resume_ ? " They have no checkpoint to resume from." : "");
  }
}

std::optional<checkpoints::Checkpoint> RunFolder::find_checkpoint(const checkpoints::Physics& physics,
                                                                  int planned_steps,
                                                                  std::vector<std::string>& warnings) const {
  std::optional<checkpoints::Checkpoint> checkpoint = resume_ ? shelf_.open_newest(warnings) : std::nullopt;
  if (!checkpoint) return checkpoint;
  checkpoints::Physics earlier;
  earlier.carry(checkpoint->archive);
  refuse_changes(path_, physics.changes_since(earlier));
  if (const int reached = finished_steps_.value_or(checkpoint->step); reached > planned_steps) {
    throw InputError(
        "{}: has reached step {}, but the case now ends at step {}. Raise time.duration, or choose another "
        "--out.",
        path_.string(), reached, planned_steps);
  }
  return checkpoint;
}

void RunFolder::clear() {
  if (!taken_) take();    // Which checks again: another run may have begun there during a long set-up.
  shelf_.remove_from(1);  // That of step 0 goes last, so that a job that is killed here can be resumed.
  comm_.on_root([&] { results::clear_folder(path_); });
  shelf_.remove_from(0);
}

void RunFolder::go_back_to(int step) const {
  comm_.on_root([&] {
    for (const std::string_view name : {results::summary_file, results::report_file})
      std::filesystem::remove(path_ / name);
  });
  shelf_.remove_from(step + 1);
}

}  // namespace kaname::app
