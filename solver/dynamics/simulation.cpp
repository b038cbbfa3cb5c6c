#include "solver/dynamics/simulation.hpp"

#include <algorithm>

#include "parallel/huge_pages.hpp"
#include "parallel/store/archive.hpp"
#include "solver/dynamics/linear_system.hpp"
#include "solver/dynamics/sampler.hpp"
#include "solver/dynamics/settle.hpp"
#include "solver/dynamics/softening.hpp"
#include "solver/dynamics/stepper.hpp"
#include "solver/region/selection.hpp"

namespace kaname::dynamics {
namespace {

/// The statistics that add up over the jobs of a run.
constexpr std::array<std::pair<const char*, std::int64_t Statistics::*>, 6> counters{
    {{"statistics/newton_iterations", &Statistics::newton_iterations},
     {"statistics/outer_iterations", &Statistics::outer_iterations},
     {"statistics/fine_iterations", &Statistics::fine_iterations},
     {"statistics/coarse_iterations", &Statistics::coarse_iterations},
     {"statistics/region_iterations", &Statistics::region_iterations},
     {"statistics/reductions", &Statistics::reductions}}};

Statistics continued(Statistics now, const Statistics& earlier) {
  for (const auto& [name, counter] : counters) now.*counter += earlier.*counter;
  now.precision_fallbacks += earlier.precision_fallbacks;
  now.max_residual = std::max(now.max_residual, earlier.max_residual);
  return now;
}

}  // namespace

struct Simulation::Parts {
  Parts(const parallel::Communicator& comm, Problem problem, const terms::SoilMemory& settled)
      : model(comm, std::move(problem)),
        selection(region::tied_alike(model.level, region::select(comm, model.body, model.problem.solver))),
        solver(model.body, model.level, model.problem.solver, selection.placement),
        stepper(model, solver, settled),
        softening(model),
        sampler(stepper.state()),
        node_count(comm.sum(std::int64_t{model.places.dof_map().owned})) {}

  Model model;
  region::Selection selection;
  multigrid::Solver solver;
  Stepper stepper;
  Softening softening;
  Sampler sampler;
  std::int64_t node_count;
  std::int64_t reductions = 0;
  Statistics restored;
};

Simulation::Simulation(const parallel::Communicator& comm, Problem problem, store::Archive* resumed) {
  terms::SoilMemory settled;
  if (problem.gravity && resumed != nullptr) restore_settled(comm, *resumed, problem);
  if (problem.gravity && resumed == nullptr) settled = settle(comm, problem);
  parts_ = std::make_unique<Parts>(comm, std::move(problem), settled);
  parallel::use_huge_pages();
}

Simulation::~Simulation() = default;

void Simulation::advance() {
  const std::int64_t before = parallel::reductions();
  parts_->softening.follow(state().solid, parts_->solver, parts_->selection.placement);
  parts_->stepper.advance();
  parts_->reductions += parallel::reductions() - before;
}

int Simulation::steps_done() const { return parts_->stepper.state().steps_done; }
double Simulation::time() const { return problem().start + steps_done() * problem().step; }
std::int64_t Simulation::node_count() const { return parts_->node_count; }
const Problem& Simulation::problem() const { return parts_->model.problem; }
const State& Simulation::state() const { return parts_->stepper.state(); }
const multigrid::Settings& Simulation::settings() const { return parts_->solver.settings(); }

Statistics Simulation::statistics() const {
  const krylov::Iterations& iterations = parts_->solver.iterations();
  const Statistics now{.newton_iterations = parts_->stepper.newton_iterations(),
                       .outer_iterations = iterations.outer,
                       .fine_iterations = iterations.fine,
                       .coarse_iterations = iterations.coarse,
                       .region_iterations = iterations.region,
                       .reductions = parts_->reductions,
                       .precision_fallbacks = parts_->solver.fallbacks(),
                       .region_fraction = parts_->selection.fraction,
                       .max_residual = parts_->stepper.max_residual()};
  return continued(now, parts_->restored);
}

void Simulation::serialize(store::Archive& archive) {
  parts_->stepper.serialize(archive);
  Problem& solved = parts_->model.problem;
  if (solved.gravity && !archive.restoring())
    serialize_settled(archive, solved.part, solved.gravity->settled);
  Statistics sums = statistics();
  for (const auto& [name, counter] : counters) {
    if (!archive.restoring() || archive.contains(name)) archive.common(name, sums.*counter);
  }
  archive.common("statistics/precision_fallbacks", sums.precision_fallbacks);
  archive.common("statistics/max_residual", sums.max_residual);
  if (archive.restoring()) parts_->restored = sums;
}

std::vector<std::string> Simulation::take_notices() { return parts_->solver.take_notices(); }
bool Simulation::watch(const Point& at) { return parts_->sampler.watch(at); }
std::vector<Motion> Simulation::sample() const { return parts_->sampler.sample(); }
std::vector<Motion> Simulation::slab_motion(const CutOff* cut_off) const {
  return parts_->sampler.slab_motion(cut_off);
}

Slab Simulation::slab() const {
  Slab slab = parts_->sampler.slab();
  slab.element_in_region = parts_->selection.element_in_region;
  slab.element_difficulty = parts_->selection.element_difficulty;
  return slab;
}

LinearSystem Simulation::next_system() {
  return solve_and_assemble(parts_->model, parts_->solver, parts_->stepper.next_load());
}

}  // namespace kaname::dynamics
