#include "solver/dynamics/simulation.hpp"

#include "solver/dynamics/linear_system.hpp"
#include "solver/dynamics/observer.hpp"
#include "solver/dynamics/stepper.hpp"
#include "solver/region/selection.hpp"

namespace kaname::dynamics {

struct Simulation::Parts {
  Parts(const parallel::Communicator& comm, Problem problem)
      : model(comm, std::move(problem)),
        selection(region::select(comm, model.body, model.problem.solver)),
        solver(model.body, model.level, model.problem.solver, selection.vertex_is_chosen),
        stepper(model, solver),
        observer(stepper.state()),
        node_count(comm.sum(std::int64_t{model.level.grid().owned})) {}

  Model model;
  region::Selection selection;
  linear::Solver solver;
  Stepper stepper;
  Observer observer;
  std::int64_t node_count;
};

Simulation::Simulation(const parallel::Communicator& comm, Problem problem)
    : parts_(std::make_unique<Parts>(comm, std::move(problem))) {}

Simulation::~Simulation() = default;

void Simulation::advance() { parts_->stepper.advance(); }
int Simulation::steps_done() const { return parts_->stepper.state().steps_done; }
double Simulation::time() const { return problem().start + steps_done() * problem().step; }
std::int64_t Simulation::node_count() const { return parts_->node_count; }
const Problem& Simulation::problem() const { return parts_->model.problem; }
const State& Simulation::state() const { return parts_->stepper.state(); }
const linear::Settings& Simulation::settings() const { return parts_->solver.settings(); }

Statistics Simulation::statistics() const {
  const linear::Iterations& iterations = parts_->solver.iterations();
  return {.newton_iterations = parts_->stepper.newton_iterations(),
          .outer_iterations = iterations.outer,
          .fine_iterations = iterations.fine,
          .coarse_iterations = iterations.coarse,
          .region_iterations = iterations.region,
          .precision_fallbacks = parts_->solver.fallbacks(),
          .region_fraction = parts_->selection.fraction,
          .max_residual = parts_->stepper.max_residual()};
}

std::vector<std::string> Simulation::take_notices() { return parts_->solver.take_notices(); }
bool Simulation::watch(const Point& at) { return parts_->observer.watch(at); }
std::vector<Motion> Simulation::sample() const { return parts_->observer.sample(); }
std::vector<Motion> Simulation::slab_motion() const { return parts_->observer.slab_motion(); }

Slab Simulation::slab() const {
  Slab slab = parts_->observer.slab();
  slab.element_in_region = parts_->selection.element_in_region;
  slab.element_difficulty = parts_->selection.element_difficulty;
  return slab;
}

LinearSystem Simulation::next_system() {
  return solve_and_assemble(parts_->model, parts_->solver, parts_->stepper.next_load());
}

}  // namespace kaname::dynamics
