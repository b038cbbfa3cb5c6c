#include "solver/multigrid/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solver/multigrid/autotune.hpp"
#include "solver/multigrid/method.hpp"

namespace kaname::multigrid {

using krylov::Status;

namespace {

using precision::Format;

/// The format to raise the narrowest of the inner ones to, if there is one.
std::optional<Format> wider_format(const Settings& settings) {
  const Format narrowest = std::max({settings.storage, settings.arithmetic, settings.halo});
  if (settings.design == Design::jacobi || narrowest == Format::fp64) return std::nullopt;
  return narrowest == Format::fp32 ? Format::fp64 : Format::fp32;
}

}  // namespace

krylov::Operator elastic_operator(const fem::Level& level) {
  return krylov::Operator(
      [&level]<class Real>(const krylov::FieldsOf<Real>& in, const krylov::SumsOf<Real>& out) {
        const Format format = std::is_same_v<Real, double> ? Format::fp64 : Format::fp32;
        for (int k = 0; k < in.count; ++k)
          fem::Product<Real, 1>::apply(level, {format, format}, in[k], out[k]);
      });
}

Solver::Solver(const fem::Body& body, const fem::Level& fine, Settings settings, const Placement& placement)
    : fine_(fine), settings_(std::move(settings)) {
  if (settings_.design != Design::jacobi) {
    hierarchy_ = std::make_unique<Hierarchy>(body, fine, settings_, placement);
    const parallel::Phase phase("trial");
    if (settings_.open.zone && !(hierarchy_->zone && zone_pays(body, *hierarchy_, settings_))) {
      settings_.zone = Region::none;
      hierarchy_->zone.reset();
    }
    settings_ = choose_formats(body, *hierarchy_, settings_);
  }
  make_method();
}

Solver::~Solver() = default;

void Solver::make_method() {
  method_.reset();
  Settings settings = settings_;
  if (followed_) settings.zone = Region::rule;  // Any but none: `follow` builds only what is wanted.
  method_ = std::make_unique<Method>(followed_ ? *followed_ : fine_, hierarchy_.get(), settings);
}

void Solver::follow(const fem::Body& body, Placement placement, const std::vector<bool>& vertex_on_seam) {
  std::vector<bool>& in_zone = placement.vertex_in_zone;
  if (settings_.zone == Region::none) in_zone.clear();
  in_zone.resize(vertex_on_seam.size());
  for (std::size_t v = 0; v < in_zone.size(); ++v) in_zone[v] = in_zone[v] || vertex_on_seam[v];
  method_.reset();
  hierarchy_.reset();
  followed_.reset();
  followed_ =
      std::make_unique<fem::Level>(fine_.comm(), body, fem::DofMap(fine_.comm(), body, fine_.dof_map()));
  if (settings_.design != Design::jacobi)
    hierarchy_ = std::make_unique<Hierarchy>(body, *followed_, settings_, placement);
  make_method();
}

Status Solver::solve(const krylov::Operator& matrix, const precision::MultiVector& r,
                     krylov::ColumnNumbers& norms, const precision::MultiVector& x, double target,
                     std::int64_t max_iterations) {
  constexpr int patience = 40;
  const std::int64_t last = iterations_.outer + max_iterations;
  for (;;) {
    const std::optional<Format> wider = wider_format(settings_);
    const krylov::StopRule stop{target, last - iterations_.outer, wider ? patience : 0};
    const Status status = method_->solve(matrix, r, norms, x, stop, iterations_);
    if (status == Status::converged || status == Status::iteration_limit) return status;
    // An FP32 outer loop is the first suspect, and going back on it is nothing to tell the user.
    if (std::exchange(settings_.outer, Format::fp64) == Format::fp32) {
      make_method();
      continue;
    }
    if (!wider) return status;

    for (Format* format : {&settings_.storage, &settings_.arithmetic, &settings_.halo})
      *format = std::min(*format, *wider);
    make_method();
    if (++fallbacks_ > 1) continue;
    notices_.push_back(fmt::format(
        "The inner solves {} in low precision, and use {} or more from here on. The answer is not affected.",
        status == Status::stalled ? "stalled" : "broke down", precision::name(*wider)));
  }
}

}  // namespace kaname::multigrid
