#include "io/run/run_folder.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/folder.hpp"
#include "io/results/json.hpp"
#include "io/text/words.hpp"

namespace kaname::run {
namespace {

std::optional<int> read_finished_steps(const std::filesystem::path& summary_path) {
  results::Json summary = results::read_summary(summary_path);
  if (summary["status"] != "finished" || !summary["steps"].is_number_integer()) return std::nullopt;
  return summary["steps"].get<int>();
}

}  // namespace

RunFolder::RunFolder(const parallel::Communicator& comm, const Options& request, bool has_overrides,
                     const InputFiles& inputs)
    : comm_(comm),
      path_(request.folder),
      resume_(request.resume),
      overwrite_(request.overwrite),
      warn_(request.warn),
      inputs_(inputs),
      checkpoints_(comm, path_) {
  bool exists = false;
  comm.on_root([&] {
    exists = std::filesystem::exists(path_);
    if (exists && !std::filesystem::is_directory(path_))
      throw InputError("{}: is a file, but results need a folder. Choose another --out.", path_.string());
    const std::filesystem::path as_run = path_ / results::case_file;
    keeps_case_ = inputs.find(as_run) && results::is_of_kind(as_run, results::kind_of(results::case_file));
    own_files_ = {std::string(results::summary_file), std::string(results::report_file)};
    if (!keeps_case_) own_files_.emplace_back(results::case_file);
    if (request.profile) {
      own_files_.emplace_back(results::profile_table_file);
      own_files_.emplace_back(results::profile_file);
    }
    results::check_results(path_, own_files_, inputs, false);  // Now, and not only after a long set-up.
  });
  comm.broadcast(exists);
  if (exists) take();
  resume_ = resume_ && exists && !checkpoints_.steps().empty();
  comm.on_root([&] {
    check_own_case(has_overrides);
    if (resume_) finished_steps_ = read_finished_steps(path_ / results::summary_file);
  });
  comm.broadcast(finished_steps_);
}

// Overrides of a resumed run cannot change its physics, so its case still describes it.
void RunFolder::check_own_case(bool has_overrides) const {
  if (!keeps_case_ || !has_overrides) return;
  const std::string name = (path_ / results::case_file).string();
  if (resume_)
    return warn_(
        {fmt::format("{}: is the case that is run, so it stays as it is, without the --set.", name)});
  throw InputError(
      "{}: is the case that is run, and would be replaced by one with the --set. Run a copy of it, or choose "
      "another --out.",
      name);
}

void RunFolder::take() {
  comm_.on_root([&] {
    results::make_folder(path_);
    if (lock_.emplace(path_).holds()) return;
    warn_({fmt::format("{}: its file system has no locks, so nothing keeps a second run out.",
                       path_.string())});
  });
  taken_ = true;
  const bool has_checkpoints = !checkpoints_.steps().empty();
  if (overwrite_ || (resume_ && has_checkpoints)) return;
  if (has_checkpoints) {
    throw InputError(
        "{}: holds earlier results. Choose another --out, replace them with --overwrite, or go on with "
        "--resume.",
        path_.string());
  }
  comm_.on_root([&] {
    const std::vector<std::filesystem::path> earlier = results::earlier_results(path_, inputs_);
    if (earlier.empty()) return;
    throw InputError(
        "{}: holds earlier results, such as {}. Choose another --out, or replace them with --overwrite.{}",
        path_.string(), earlier.front().lexically_relative(path_).string(),
        resume_ ? " They have no checkpoint to resume from." : "");
  });
}

void RunFolder::refuse_changes(const std::vector<std::string>& changes) const {
  if (changes.empty()) return;
  throw InputError(
      "{}: cannot be resumed, because the case has changed: {}. Undo that, choose another --out, or start "
      "again with --overwrite in place of --resume.",
      path_.string(), text::shortened(changes, 10, "; "));
}

void RunFolder::check_length(const Checkpoint& checkpoint, int planned_steps) const {
  if (const int reached = finished_steps_.value_or(checkpoint.step); reached > planned_steps) {
    throw InputError(
        "{}: has reached step {}, but the case now ends at step {}. Raise time.duration, or choose another "
        "--out.",
        path_.string(), reached, planned_steps);
  }
}

void RunFolder::claim(std::vector<std::string> recorded, int planned_steps) const {
  recorded.insert(recorded.end(), own_files_.begin(), own_files_.end());
  comm_.on_root([&] { results::check_results(path_, recorded, inputs_, overwrite_ || resume_); });
  if (!resume_) checkpoints_.check_names(planned_steps, inputs_);
}

void RunFolder::write_case(const std::string& text) const {
  comm_.on_root([&] {
    if (!keeps_case_) write_file(path_ / results::case_file, text);
  });
}

void RunFolder::clear() {
  if (!taken_) take();          // Which checks again: another run may have begun there during a long set-up.
  checkpoints_.remove_from(1);  // That of step 0 goes last, so that a job that is killed here can be resumed.
  comm_.on_root(
      [&] { std::ranges::for_each(results::earlier_results(path_, inputs_), results::remove_file); });
  checkpoints_.remove_from(0);
}

void RunFolder::go_back_to(int step) const {
  comm_.on_root([&] {
    for (const std::string_view name : {results::summary_file, results::report_file})
      std::filesystem::remove(path_ / name);
  });
  checkpoints_.remove_from(step + 1);
}

}  // namespace kaname::run
