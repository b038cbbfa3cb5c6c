#include "app/study/workload.hpp"

#include <algorithm>
#include <numbers>

#include "solver/dynamics/stepper.hpp"

namespace kaname::study {
namespace {

constexpr int short_steps = 30;

std::vector<Point> plain_shaking(double step) {
  std::vector<Point> acceleration;
  for (int n = 0; n <= short_steps; ++n) {
    const auto wave = [&](double hertz) { return std::sin(2 * std::numbers::pi * hertz * n * step); };
    acceleration.push_back({wave(1.3) + wave(3.1), wave(2.2), wave(3.7) / 2});
  }
  return acceleration;
}

dynamics::Problem one_step_at_once(dynamics::Problem problem) {
  problem.solver.steps_at_once = 1;
  problem.solver.open = {};
  return problem;
}

}  // namespace

dynamics::Problem short_run(dynamics::Problem problem) {
  const std::vector<Point>& motion = problem.acceleration;
  const auto peak = std::ranges::max_element(motion, {}, [](const Point& a) { return dot(a, a); });
  if (motion.size() <= short_steps || norm(*peak) == 0) {
    problem.acceleration = plain_shaking(problem.step);
  } else {
    const auto first = std::max<std::ptrdiff_t>(peak - motion.begin() - short_steps, 0);
    problem.acceleration = std::vector(motion.begin() + first, motion.begin() + first + short_steps + 1);
    problem.start += first * problem.step;
  }
  problem.steps = short_steps;
  multigrid::Settings& solver = problem.solver;
  if (solver.design != multigrid::Design::cycle)
    solver = {.tolerance = solver.tolerance, .guess_tolerance = solver.guess_tolerance};
  solver.region = solver.zone = multigrid::Region::ann;
  solver.rows = multigrid::Rows::ann;
  solver.network.clear();
  solver.open = {.zone = true};
  return problem;
}

Workload::Workload(const parallel::Communicator& comm, dynamics::Problem problem)
    : model_(comm, one_step_at_once(short_run(std::move(problem)))),
      around_(comm, model_.body),
      features_(region::vertex_features(around_)) {
  const multigrid::Settings& settings = model_.problem.solver;
  // By rule, so that no network shapes what the next is trained on.
  multigrid::Solver solver(model_.body, model_.level, settings,
                           region::tied_alike(model_.level, {{region::rule_vertices(around_)}}).placement);
  dynamics::Stepper stepper(model_, solver);
  for (int step = 0; step < short_steps; ++step) {
    if (step % 10 == 9) {
      const auto [residual, norm, accepted] = stepper.next_guess();
      if (norm > 0) {
        solves_.push_back(
            {{"workload", residual.nodes()}, norm, std::clamp(accepted, 1e-8 * norm, 0.1 * norm)});
        solves_.back().load.assign(residual);
      }
    }
    stepper.advance();
  }
  if (solves_.empty()) throw SolutionError("nothing moves in it.");
}

double Workload::work(const region::Networks& networks, double strictness) const {
  // The last iterations gain about this share of what the mean one does.
  constexpr double late_gain = 0.75;
  const multigrid::Settings& settings = model_.problem.solver;
  const fem::Level& level = model_.level;
  multigrid::Solver solver(
      model_.body, level, settings,
      region::tied_alike(level, region::select(around_, features_, networks, settings)).placement);
  const auto r = precision::allocate<precision::Field<double>>("workload r", level.nodes(), 1);
  const auto x = precision::allocate<precision::Field<double>>("workload x", level.nodes(), 1);
  double total = 0;
  for (const Solve& solve : solves_) {
    r[0].assign(solve.load);
    krylov::ColumnNumbers left{{solve.norm}, 1};
    const double target = strictness * solve.target;
    const parallel::Cost before = parallel::total_cost();
    solver.solve(multigrid::elastic_operator(level), r, left, x, target, settings.max_iterations);
    const double needless = std::log(target / left[0]) / std::log(solve.norm / left[0]) / late_gain;
    total += (parallel::total_cost() - before).work() * (1 - std::clamp(needless, 0.0, 0.5));
  }
  return level.comm().sum(total);
}

}  // namespace kaname::study
