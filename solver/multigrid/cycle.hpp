#pragma once

#include "solver/multigrid/multilevel.hpp"

namespace kaname::multigrid {

/// `Design::cycle`, for one or two sets of W steps. It makes no reductions.
template <class Storage, int W>
class Cycle {
 public:
  using Field = precision::Field<Storage, W>;
  using Fields = precision::PerColumn<Field>;
  static constexpr bool keeps_load = true;

  Cycle(const Hierarchy& hierarchy, const Settings& settings)
      : hierarchy_(hierarchy),
        formats_{settings.arithmetic, settings.halo},
        fine_(*hierarchy.smoothed_fine, std::max(settings.smoothing_degree, 1), formats_),
        coarse_(*hierarchy.smoothed_coarse,
                chebyshev_degree(hierarchy.smoothed_coarse->condition, std::sqrt(settings.coarse_tolerance)),
                formats_) {
    const int sets = settings.steps_at_once / W;
    if (!std::is_same_v<Field, precision::Field<float>> || settings.outer == precision::Format::fp64) {
      loads = precision::allocate<Field>("cycle r", hierarchy.fine.nodes(), sets);
      solutions = precision::allocate<Field>("cycle x", hierarchy.fine.nodes(), sets);
    }
    coarse_sums_ = precision::allocate<Sums>("coarse sums", hierarchy.coarse.nodes(), sets);
    coarse_r_ = precision::allocate<Field>("coarse r", hierarchy.coarse.nodes(), sets);
    coarse_x_ = precision::allocate<Field>("coarse x", hierarchy.coarse.nodes(), sets);
    if (hierarchy.zone && settings.zone != Region::none)
      zone_.emplace(*hierarchy.zone, std::max(settings.zone_degree, 1), sets, formats_);
    if (const auto& region = hierarchy.smoothed_region)
      region_.emplace(*region,
                      chebyshev_degree(region->smoothed.condition,
                                       std::pow(settings.region_tolerance, hierarchy.region_degree_factor)),
                      sets, formats_);
  }

  /// From `loads` to `solutions`. Collective.
  void solve(krylov::Iterations& iterations) const { solve(loads, solutions, iterations); }

  /// Sets x to roughly A^-1 r. Collective.
  void solve(const Fields& r, const Fields& x, krylov::Iterations& iterations) const {
    iterations.fine += fine_.smooth(r, x, true);
    if (zone_) {
      zone_->take_loads(r);
      zone_->smooth(x);
    }
    for (int s = 0; s < r.count; ++s) {
      hierarchy_.transfer.restrict(r[s], coarse_sums_[s]);
      hierarchy_.corner_product->subtract(x[s], coarse_sums_[s]);
    }
    hierarchy_.coarse.complete(coarse_sums_, formats_.halo);
    for (int s = 0; s < r.count; ++s) krylov::copy(coarse_r_[s], coarse_sums_[s]);
    solve_coarse(iterations);
    for (int s = 0; s < r.count; ++s) hierarchy_.transfer.template prolong<true>(coarse_x_[s], x[s]);
    if (zone_) zone_->smooth(x);
    iterations.fine += fine_.smooth(r, x, false);
  }

  /// Only where the outer CG's vectors are of another type.
  Fields loads;
  Fields solutions;

 private:
  using Sums = precision::Sums<typename Field::Real, W>;

  void solve_coarse(krylov::Iterations& iterations) const {
    iterations.coarse += coarse_.smooth(coarse_r_, coarse_x_, true);
    if (region_) {
      region_->take_loads(coarse_r_);
      iterations.region += region_->smooth(coarse_x_);
    }
    iterations.coarse += coarse_.smooth(coarse_r_, coarse_x_, false);
  }

  const Hierarchy& hierarchy_;
  fem::ProductFormats formats_;
  Smoother<Storage, W> fine_;
  Smoother<Storage, W> coarse_;
  precision::PerColumn<Sums> coarse_sums_;
  Fields coarse_r_;
  Fields coarse_x_;
  std::optional<SubdomainSmoother<Storage, W>> zone_;
  std::optional<SubdomainSmoother<Storage, W>> region_;
};

}  // namespace kaname::multigrid
