#pragma once

// Included only by the files that instantiate `make_multilevel`, one for each storage.

#include "solver/linear/inner_cg.hpp"
#include "solver/linear/multilevel.hpp"
#include "solver/linear/region_solve.hpp"

namespace kaname::linear {

template <class Storage, int W>
class Multilevel : public Preconditioner {
 public:
  Multilevel(const Hierarchy& hierarchy, const Settings& settings)
      : hierarchy_(hierarchy),
        settings_(settings),
        fine_(hierarchy.fine, settings.steps_at_once / W, {settings.arithmetic, settings.halo}),
        coarse_(hierarchy.coarse, settings.steps_at_once / W, fine_.formats()) {
    if (hierarchy.region) region_.emplace(*hierarchy.region, coarse_);
  }

  void apply(const StepFields& r, const StepNumbers& norms, const StepFields& z,
             Iterations& iterations) override {
    const parallel::Phase phase("transfers");
    // Residuals of norm 1 keep all that follows well inside a float's range.
    StepNumbers inverse_norms;
    for (int k = 0; k < r.count; ++k) inverse_norms[k] = norms[k] > 0 ? 1 / norms[k] : 0;
    for (int s = 0; s < fine_.sets.size(); ++s) narrow(r, inverse_norms, s * W, fine_.sets[s]);
    if (const auto& smoother = hierarchy_.smoother) {
      iterations.fine += smoother->smooth(fine_, settings_.smoothing_degree);
      fine_.correct();
      correct_from_coarse(iterations);
      iterations.fine += smoother->smooth(fine_, settings_.smoothing_degree);
      for (const Vectors& set : fine_.sets) combine(set.x, 1, set.x, 1, set.p);
    } else {
      correct_from_coarse(iterations);
      iterations.fine += fine_.solve(settings_.fine_tolerance, max_fine_iterations);
    }
    for (int s = 0; s < fine_.sets.size(); ++s) widen(fine_.sets[s], norms, s * W, z);
  }

  using Vectors = InnerVectors<Storage, W>;
  using Real = typename Vectors::Real;

  /// How many nodes change their precision at a time. Two vectors' items alternate, and go one by one.
  static constexpr int L = W == 1 && precision::vector_bytes > 0 ? 4 : 1;

  /// Starts a set from zero, on the scaled residuals of the steps from `first` on that there are.
  static void narrow(const StepFields& r, const StepNumbers& scales, int first, const Vectors& set) {
    precision::for_range(
        "narrow residual", 0, (set.r.nodes() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
          for (int w = 0, k = first; w < W; ++w, ++k) {
            const auto value = r[k < r.count ? k : 0].template load<L>(i * L) * scales[k];
            set.r.store(i * L * W + w, precision::convert<Real>(value));
          }
        });
    set.x.set_zero();
    parallel::count_work(3.0 * set.r.items(), W * r[0].bytes() + 2 * set.r.bytes());
  }

  static void widen(const Vectors& set, const StepNumbers& scales, int first, const StepFields& z) {
    precision::for_range(
        "widen solution", 0, (set.x.nodes() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
          for (int w = 0, k = first; w < W && k < z.count; ++w, ++k) {
            z[k].store(i * L, precision::convert<double>(set.x.template load<L>(i * L * W + w)) * scales[k]);
          }
        });
    parallel::count_work(3.0 * set.x.items(), W * z[0].bytes() + set.x.bytes());
  }

 private:
  static constexpr int max_fine_iterations = 100;
  static constexpr int max_coarse_iterations = 1000;

  void correct_from_coarse(Iterations& iterations) {
    precision::PerStep<precision::Sums<Real, W>> restricted{.count = static_cast<int>(fine_.sets.size())};
    for (int s = 0; s < restricted.count; ++s) {
      restricted[s] = coarse_.sets[s].q;
      hierarchy_.transfer.restrict(fine_.sets[s].r, restricted[s]);
    }
    hierarchy_.coarse.complete(restricted, settings_.halo);
    for (const Vectors& set : coarse_.sets) {
      copy(set.r, set.q);
      set.x.set_zero();
    }
    iterations.coarse += coarse_.solve(settings_.coarse_tolerance, max_coarse_iterations);
    if (region_) iterations.region += region_->improve(settings_.region_tolerance);
    for (int s = 0; s < restricted.count; ++s)
      hierarchy_.transfer.prolong(coarse_.sets[s].x, fine_.sets[s].p);
    fine_.correct();
  }

  const Hierarchy& hierarchy_;
  Settings settings_;
  InnerCg<Storage, W> fine_;
  InnerCg<Storage, W> coarse_;
  std::optional<RegionSolve<Storage, W>> region_;
};

template <class Storage>
std::unique_ptr<Preconditioner> make_multilevel(const Hierarchy& hierarchy, const Settings& settings) {
  if (settings.steps_at_once == 4) return std::make_unique<Multilevel<Storage, 2>>(hierarchy, settings);
  return std::make_unique<Multilevel<Storage, 1>>(hierarchy, settings);
}

}  // namespace kaname::linear
