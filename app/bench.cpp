#include <algorithm>

#include "app/commands.hpp"
#include "app/study/bench_kernels.hpp"
#include "app/study/bench_solvers.hpp"
#include "app/study/bench_weak.hpp"
#include "core/error.hpp"
#include "io/cases/problem.hpp"

namespace kaname::app {
namespace {

/// The mesh that kernels are timed on when no case is given.
constexpr std::string_view plain_ground = R"(
material.soil = { vs = 200.0, poisson = 0.35, density = 1800.0 }
ground = { size = [80.0, 80.0], layers = [{ material = "soil", thickness = 40.0 }] }
mesh.size = 2.0
motion = { kind = "outcrop", synthetic = { pga = 1.0, duration = 10.0 } }
time.step = 0.01
)";

constexpr std::array<std::string_view, 6> bench_parts{"products", "updates",    "presets",
                                                      "features", "tolerances", "weak"};

class Bench : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = case_.options(
        {{"--only", &parts_,
          "Some of products,updates and, with a case, presets,features,tolerances,weak; by default all but "
          "the last two",
          "LIST", bench_parts},
         {"--presets", &presets_, "Those to compare; by default pcge,gamera,mothra,auto", "LIST",
          multigrid::preset_names},
         {"--steps", &steps_, "How many of the case's steps each solver takes; by default 8", "N", Range{}},
         json_option(json_)});
    options.front().required = false;
    return {"bench", "Times the kernels and, with a case, the solvers side by side",
            "mpirun -n 2 kaname bench site.toml --only presets --presets gamera,auto", options};
  }

  void run(const parallel::Communicator& comm) const override {
    const bool has_case = !case_.path.empty();
    const Words possible = Words(bench_parts).first(has_case ? bench_parts.size() : 2);
    std::vector<std::string> parts = parts_;
    if (parts.empty()) parts.assign(possible.begin(), possible.begin() + (has_case ? 4 : 2));
    for (const std::string& part : parts) {
      if (std::ranges::count(possible, part) == 0)
        throw InputError("--only {} needs a case. Name one.", part);
    }
    std::vector<multigrid::Preset> presets;
    for (const std::string& name : presets_)
      presets.push_back(named<multigrid::Preset>(name, multigrid::preset_names));

    const cases::Case input =
        has_case ? case_.read(comm) : cases::parse_case(plain_ground, ".", case_.overrides);
    std::vector<std::string> warnings;
    const dynamics::Problem problem = cases::make_problem(comm, input, warnings);
    if (has_case) warn(warnings);
    const int steps = std::min(steps_, problem.steps);

    std::vector<study::Table> tables;
    const auto show = [&](study::Table table) {
      if (!json_) say(study::table_text(table));
      tables.push_back(std::move(table));
    };
    const study::Machine machine = study::measure_machine(comm);
    show(study::machine_table(comm, machine));
    for (const std::string& part : parts) {
      if (part == "products") show(study::bench_products(comm, problem, machine));
      if (part == "updates") show(study::bench_updates(comm, machine));
      if (part == "presets")
        show(study::bench_solvers(comm, problem, steps, part,
                                  study::preset_contenders(presets, problem.solver)));
      if (part == "features")
        show(study::bench_solvers(comm, problem, steps, part, study::feature_contenders(problem.solver)));
      if (part == "tolerances")
        show(study::bench_solvers(comm, problem, steps, part, study::tolerance_contenders(problem.solver)));
      if (part == "weak") show(study::bench_weak(comm, input, steps));
    }
    if (json_) say(study::tables_json(tables));
  }

 private:
  CaseArguments case_;
  std::vector<std::string> parts_;
  std::vector<std::string> presets_{"pcge", "gamera", "mothra", "auto"};
  int steps_ = 8;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench() { return std::make_unique<Bench>(); }

}  // namespace kaname::app
