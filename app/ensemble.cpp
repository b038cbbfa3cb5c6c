#include "app/ensemble/ensemble.hpp"

#include "app/commands.hpp"
#include "app/ensemble/members.hpp"
#include "app/stop.hpp"
#include "io/results/progress.hpp"
#include "parallel/profile.hpp"

namespace kaname::app {
namespace {

class RunEnsemble : public Command {
 public:
  Usage usage() override {
    return {"ensemble", "Runs a case under many motions and soils, and gives their statistics",
            "mpirun -n 4 kaname ensemble site.toml --draw 128 --out results/drawn",
            case_.options(
                {{"--members", &table_, "A table with a row for each member", "FILE.csv"},
                 {"--draw", &draws_, "Draws so many members instead", "N", Range{1, ensemble::max_members}},
                 {"--seed", &seed_, "Of the draw; 1 by default", "S", Range{0}},
                 {"--out", &out_, "The ensemble's folder", "DIR", {}, true},
                 {"--group", &group_, "The ranks of each member; by default as few as its memory allows", "N",
                  Range{}},
                 {"--resume", &resume_, "Runs the members that have not finished, and any new ones"},
                 {"--overwrite", &overwrite_, "Replaces an earlier ensemble in that folder"},
                 {"--wall-time", &wall_time_, "Writes checkpoints and stops before this much time has passed",
                  "H:MM"}})};
  }

  void run(const parallel::Communicator& comm) const override {
    if (table_.empty() == (draws_ == 0))
      throw InputError("give either --members FILE.csv or --draw N. See kaname ensemble --help.");
    if (seed_ >= 0 && draws_ == 0)
      throw InputError("--seed is that of --draw, and has no effect on a table. Remove it.");
    const double start = parallel::now();
    const StopRule rule(wall_time_.empty() ? std::nullopt : std::optional(parse_wall_time(wall_time_)));
    ensemble::run_ensemble(
        comm, cases::load_case(comm, case_.path),
        {out_, case_.overrides, table_, draws_, seed_ < 0 ? 1U : seed_, group_, resume_, overwrite_, say,
         say_alone, warn, [&](const auto& group, double step, double checkpoint) {
           return rule.reason(group, step, checkpoint);
         }});
    say(fmt::format("Finished in {}. The results are in {}\n",
                    results::duration_text(parallel::now() - start), out_));
  }

 private:
  CaseArguments case_;
  std::string table_, out_, wall_time_;
  int draws_ = 0;
  int seed_ = -1;
  int group_ = 0;
  bool resume_ = false;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> make_ensemble() { return std::make_unique<RunEnsemble>(); }

}  // namespace kaname::app
