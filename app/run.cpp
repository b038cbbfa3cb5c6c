#include "io/run/run.hpp"

#include <unistd.h>

#include "app/commands.hpp"
#include "app/stop.hpp"
#include "io/results/progress.hpp"

namespace kaname::app {
namespace {

using parallel::Communicator;

class Run : public Command {
 public:
  Usage usage() override {
    return {
        "run", "Runs a case, alone or under mpirun",
        "mpirun -n 4 kaname run site.toml --out results/half --set motion.scale=0.5",
        case_.options({{"--out", &out_, "The result folder; by default results/ plus the case's name", "DIR"},
                       {"--resume", &resume_,
                        "Goes on from the newest checkpoint in that folder, or starts if it is new"},
                       {"--overwrite", &overwrite_, "Replaces earlier results in that folder"},
                       {"--wall-time", &wall_time_,
                        "Writes a checkpoint and stops before this much time has passed", "H:MM"},
                       {"--profile", &profile_, "Prints and writes the cost of each phase"}})};
  }

  void run(const Communicator& comm) const override {
    const StopRule rule(wall_time_.empty() ? std::nullopt : std::optional(parse_wall_time(wall_time_)));
    const cases::CaseText written = cases::load_case(comm, case_.path);
    const std::filesystem::path name = written.file.empty() ? "case" : written.file.stem();
    const std::filesystem::path path = out_.empty() ? "results" / name : std::filesystem::path(out_);
    // Under mpirun, standard output is a terminal even when it ends up in a file; standard error is not.
    const bool is_terminal = isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
    const auto stop = [&](double step, double checkpoint) { return rule.reason(comm, step, checkpoint); };
    const std::optional<results::Summary> summary = run::run(
        comm, written, case_.overrides, {path, resume_, overwrite_, profile_, say, warn, is_terminal, stop});
    if (summary) run::check_finished(*summary, path);
    say(fmt::format("{}. The results are in {}\n",
                    summary ? "Finished in " + results::duration_text(summary->total_seconds)
                            : "The run has already finished",
                    path.string()));
  }

 private:
  CaseArguments case_;
  std::string out_;
  std::string wall_time_;
  bool resume_ = false;
  bool overwrite_ = false;
  bool profile_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run() { return std::make_unique<Run>(); }

}  // namespace kaname::app
