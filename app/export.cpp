#include "app/commands.hpp"
#include "core/error.hpp"
#include "io/cases/problem.hpp"
#include "io/results/system.hpp"

namespace kaname::app {
namespace {

class Export : public Command {
 public:
  Usage usage() override {
    return {"export", "Writes the elastic operator and the load of one step, for other solvers",
            "kaname export site.toml --step 20 --out system.h5",
            case_.options({{"--step", &step_, "The step, counting from 1", "N", {}, true},
                           {"--out", &out_.path, "The file to write", "FILE.h5", {}, true},
                           out_.overwrite_option()})};
  }

  void run(const parallel::Communicator& comm) const override {
    InputFiles inputs;
    const cases::Case input = case_.read(comm);
    comm.on_root([&] { export_alone(input, inputs); });
  }

 private:
  void export_alone(const cases::Case& input, const InputFiles& inputs) const {
    out_.check(inputs);
    const auto alone = parallel::Communicator::self();
    std::vector<std::string> warnings;
    dynamics::Problem problem = cases::make_problem(alone, input, warnings);
    warn(warnings);
    if (step_ < 1 || step_ > problem.steps) {
      throw InputError("--step {} must be from 1 to {}, the case's last step.", step_, problem.steps);
    }
    dynamics::Simulation simulation(alone, std::move(problem));
    while (simulation.steps_done() < step_ - 1) simulation.advance();
    const dynamics::LinearSystem system = simulation.next_system();
    warn(simulation.take_notices());
    results::write_system(out_.prepare(inputs), system);
    say(fmt::format("Wrote step {} to {}: {} unknowns and {} entries, solved in {:.3g} s.\n", step_,
                    out_.path, system.load.size(), system.values.size(), system.solve_seconds));
  }

  CaseArguments case_;
  int step_ = 0;
  OutputFile out_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<Export>(); }

}  // namespace kaname::app
