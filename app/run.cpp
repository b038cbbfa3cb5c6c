#include <unistd.h>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "io/results/folder.hpp"
#include "io/results/profile.hpp"
#include "io/results/progress.hpp"
#include "io/results/recorder.hpp"
#include "io/results/summary.hpp"
#include "parallel/summed_cost.hpp"

namespace kaname::app {
namespace {

using dynamics::Simulation;
using parallel::Communicator;
using results::Summary;

std::unique_ptr<Simulation> set_up(const Communicator& comm, const cases::Case& input, Summary& summary) {
  const parallel::Phase phase("setup");
  dynamics::Problem problem = cases::make_problem(comm, input, summary.warnings);
  summary.receiver_positions = cases::locate_receivers(comm, input, problem.part);
  summary.elements = comm.sum(std::int64_t{std::ssize(problem.part.mesh.elements)});
  summary.planned_steps = problem.steps;
  warn(summary.warnings);
  auto simulation = std::make_unique<Simulation>(comm, std::move(problem));
  summary.dofs = 3 * simulation->node_count();
  for (std::size_t k = 0; k < input.receivers.size(); ++k) {
    if (simulation->watch(summary.receiver_positions[k])) continue;
    throw InputError("{} is just outside the mesh. Move it inwards.", input.receivers[k].place);
  }
  return simulation;
}

/// Steps to the end, or to a failure of the solution, which it leaves in the summary.
void step_through(Simulation& simulation, results::Recorder& recorder, Summary& summary) {
  // Under mpirun, standard output is a terminal even when it ends up in a file; standard error is not.
  results::Progress progress(summary.planned_steps, isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0);
  const double began = parallel::now();
  while (simulation.steps_done() < summary.planned_steps) {
    const parallel::Cost before = parallel::total_cost();
    try {
      const parallel::Phase phase("other");
      simulation.advance();
    } catch (const SolutionError& error) {
      summary.failure = error.what();
    }
    summary.stepping += parallel::total_cost() - before;
    for (const std::string& notice : simulation.take_notices()) {
      say(progress.interrupt());
      warn({summary.warnings.emplace_back(notice)});
    }
    if (summary.failure) break;
    say(progress.update(simulation.steps_done(), simulation.time(), simulation.statistics().outer_iterations,
                        parallel::now() - began));
    recorder.record();
  }
  say(progress.interrupt());
}

void complete(const Communicator& comm, const Simulation& simulation, Summary& summary) {
  summary.steps = simulation.steps_done();
  summary.statistics = simulation.statistics();
  summary.settings = simulation.settings();
  parallel::Cost& cost = summary.stepping;
  parallel::sum_work(comm, cost);
  const std::int64_t memory = parallel::peak_memory_bytes();
  summary.peak_bytes_per_rank = static_cast<std::int64_t>(comm.max(memory));
  summary.peak_bytes = comm.sum(memory);
}

class Run : public Command {
 public:
  Usage usage() override {
    return {
        "run", "Runs a case, alone or under mpirun",
        "mpirun -n 4 kaname run site.toml --out results/half --set motion.scale=0.5",
        case_.options({{"--out", &out_, "The result folder; by default results/ plus the case's name", "DIR"},
                       {"--overwrite", &overwrite_, "Replaces earlier results in that folder"},
                       {"--profile", &profile_, "Prints and writes the cost of each phase"}})};
  }

  void run(const Communicator& comm) const override {
    const double began = parallel::now();
    const std::filesystem::path folder =
        out_.empty() ? "results" / std::filesystem::path(case_.path).stem() : std::filesystem::path(out_);
    const cases::Case input = case_.read(comm);
    comm.on_root([&] { results::check_folder(folder, overwrite_); });
    Summary summary{.ranks = comm.size()};
    const std::unique_ptr<Simulation> simulation = set_up(comm, input, summary);
    summary.setup_seconds = parallel::now() - began;
    say(fmt::format("{}\n{} elements, {} unknowns, {} steps of {} s, preset {}, on {} rank{}\n", input.title,
                    summary.elements, summary.dofs, summary.planned_steps, input.step,
                    linear::preset_names[static_cast<int>(input.solver.preset)], comm.size(),
                    comm.size() > 1 ? "s" : ""));

    solve(comm, folder, input, *simulation, summary);
    if (profile_) report_profile(comm, folder);
    complete(comm, *simulation, summary);
    summary.total_seconds = parallel::now() - began;
    summary.output_seconds = summary.total_seconds - summary.setup_seconds - summary.stepping.seconds;
    comm.on_root([&] { write_file(folder / results::summary_file, results::summary_json(input, summary)); });
    if (summary.failure) {
      throw SolutionError("{} The results up to that step are in {}", *summary.failure, folder.string());
    }
    say(fmt::format("Finished in {}. The results are in {}\n", results::duration_text(summary.total_seconds),
                    folder.string()));
  }

 private:
  void solve(const Communicator& comm, const std::filesystem::path& folder, const cases::Case& input,
             Simulation& simulation, Summary& summary) const {
    const parallel::Phase phase("output");
    comm.on_root([&] {
      results::check_folder(folder, overwrite_);  // Another run may have begun there during a long set-up.
      results::clear_folder(folder);
      write_file(folder / results::case_file,
                 cases::case_as_run(input, summary.planned_steps, simulation.settings()));
    });
    results::Recorder recorder(comm, folder, input, simulation);
    recorder.record();
    step_through(simulation, recorder, summary);
    recorder.commit();
  }

  static void report_profile(const Communicator& comm, const std::filesystem::path& folder) {
    const results::Profile profile = results::gather_profile(comm, parallel::phase_costs());
    say(results::profile_text(profile, comm.size()));
    comm.on_root([&] { results::write_profile(folder, profile, comm.size()); });
  }

  CaseArguments case_;
  std::string out_;
  bool overwrite_ = false;
  bool profile_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run() { return std::make_unique<Run>(); }

}  // namespace kaname::app
