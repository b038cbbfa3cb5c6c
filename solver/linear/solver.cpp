#include "solver/linear/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "solver/fem/product.hpp"
#include "solver/linear/noise.hpp"

namespace kaname::linear {
namespace {

using precision::Format;

/// The format to raise the narrowest of the inner ones to, if there is one.
std::optional<Format> wider_format(const Settings& settings) {
  const Format narrowest = std::max({settings.storage, settings.arithmetic, settings.halo});
  if (settings.design == Design::jacobi || narrowest == Format::fp64) return std::nullopt;
  return narrowest == Format::fp32 ? Format::fp64 : Format::fp32;
}

}  // namespace

Operator elastic_operator(const fem::Level& level) {
  return [&level](const StepFields& in, const StepSums& out) {
    for (int k = 0; k < in.count; ++k) fem::Product<double, 1>::apply(level, {}, in[k], out[k]);
  };
}

Solver::Solver(const fem::Body& body, const fem::Level& fine, Settings settings,
               const std::vector<bool>& vertex_in_region)
    : fine_(fine), settings_(std::move(settings)), outer_(fine, settings_.steps_at_once) {
  if (settings_.design != Design::jacobi) hierarchy_.emplace(body, fine, vertex_in_region, settings_);
  if (settings_.design == Design::cycle && settings_.smoothing_degree == 0) choose_smoothing_degree();
  make_preconditioner();
}

// Raises the degree for as long as that makes a digit of a trial solve cheaper. Work is counted, not timed,
// so that a busy machine makes the same choice.
void Solver::choose_smoothing_degree() {
  constexpr double flop_per_byte = 2;
  const parallel::Communicator& comm = fine_.comm();
  const precision::Sums<double> load("trial load", fine_.nodes());
  const StepFields r = precision::allocate<precision::Field<double>>("trial r", fine_.nodes(), 1);
  const StepFields x = precision::allocate<precision::Field<double>>("trial x", fine_.nodes(), 1);
  fill_with_noise(fine_, load);
  const double size = std::sqrt(comm.sum(local_dot(fine_.grid().owned, load, load)[0]));

  double least = std::numeric_limits<double>::infinity();
  int best = 2;
  for (const int degree : {2, 3, 5, 8, 12}) {
    settings_.smoothing_degree = degree;
    make_preconditioner();
    copy(r[0], load);
    StepNumbers norms{{size}, 1};
    Iterations spent;
    const parallel::Cost before = parallel::total_cost();
    outer_.solve(elastic_operator(fine_), *preconditioner_, r, norms, x, {1e-4 * size, 200}, spent);
    const parallel::Cost cost = parallel::total_cost() - before;
    const double digits = std::log10(size / norms[0]);
    const double price = comm.sum(cost.flop + flop_per_byte * cost.bytes) / digits;
    if (digits > 0 && price > 1.05 * least) break;  // Whole iterations make the price that uneven.
    if (digits > 0 && price < least) std::tie(least, best) = std::pair(price, degree);
    if (spent.outer <= 12) break;  // Then the smoother is not what holds it back.
  }
  settings_.smoothing_degree = best;
}

void Solver::make_preconditioner() {
  preconditioner_.reset();
  preconditioner_ = !hierarchy_                         ? make_jacobi(fine_)
                    : settings_.storage == Format::fp64 ? make_multilevel<double>(*hierarchy_, settings_)
                    : settings_.storage == Format::fp32
                        ? make_multilevel<float>(*hierarchy_, settings_)
                        : make_multilevel<precision::Fp21>(*hierarchy_, settings_);
}

Status Solver::solve(const Operator& matrix, const StepFields& r, StepNumbers& norms, const StepFields& x,
                     double target, std::int64_t max_iterations) {
  constexpr int patience = 40;
  const std::int64_t last = iterations_.outer + max_iterations;
  for (;;) {
    const std::optional<Format> wider = wider_format(settings_);
    const StopRule stop{target, last - iterations_.outer, wider ? patience : 0};
    const Status status = outer_.solve(matrix, *preconditioner_, r, norms, x, stop, iterations_);
    if (!wider || status == Status::converged || status == Status::iteration_limit) return status;

    for (Format* format : {&settings_.storage, &settings_.arithmetic, &settings_.halo})
      *format = std::min(*format, *wider);
    make_preconditioner();
    if (++fallbacks_ > 1) continue;
    notices_.push_back(fmt::format(
        "The inner solves {} in low precision, and use {} or more from here on. The answer is not affected.",
        status == Status::stalled ? "stalled" : "broke down", precision::name(*wider)));
  }
}

}  // namespace kaname::linear
