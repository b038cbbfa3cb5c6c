#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "io/cases/case.hpp"
#include "io/results/summary.hpp"

/// A run of a case into a result folder, with its checkpoints.
namespace kaname::run {

struct Options {
  std::filesystem::path folder;
  bool resume = false;
  bool overwrite = false;
  bool profile = false;

  /// Get, on every rank, the lines of progress and the warnings.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
  std::function<void(const std::vector<std::string>&)> warn = [](const std::vector<std::string>&) {};
  bool is_terminal = false;  ///< Then progress is one line that is written over.

  /// Why not to take another step, if at all, given the seconds of this rank's longest step and checkpoint.
  /// All ranks must get the same answer.
  std::function<std::optional<std::string>(double, double)> stop = [](double, double) {
    return std::nullopt;
  };

  bool has_report = true;
};

/// All that `kaname run` does. The summary says whether the run finished, stopped or failed; there is none if
/// the run to be resumed had finished already. Throws InputError and OutputError. Collective.
std::optional<results::Summary> run(const parallel::Communicator& comm, const cases::CaseText& written,
                                    const cases::Overrides& overrides, const Options& options);

/// Throws the Error that ends `kaname run` if the run failed or was stopped.
void check_finished(const results::Summary& summary, const std::filesystem::path& folder);

}  // namespace kaname::run
