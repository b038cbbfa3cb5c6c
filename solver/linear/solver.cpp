#include "solver/linear/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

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

Solver::Solver(const fem::Body& body, const fem::Level& fine, Settings settings,
               const std::vector<bool>& vertex_in_region)
    : fine_(fine), settings_(std::move(settings)), outer_(fine, settings_.steps_at_once) {
  if (settings_.design != Design::jacobi)
    hierarchy_.emplace(body, fine, vertex_in_region, settings_.assemble_coarse);
  make_preconditioner();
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
    ++fallbacks_;
    notices_.push_back(fmt::format(
        "The inner solves {} in low precision, and use {} from here on. The answer is not affected.",
        status == Status::stalled ? "stalled" : "broke down", precision::name(*wider)));
  }
}

}  // namespace kaname::linear
