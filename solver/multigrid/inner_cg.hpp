#pragma once

#include <vector>

#include "solver/fem/product.hpp"
#include "solver/multigrid/inner_vectors.hpp"

namespace kaname::multigrid {

/// Block-Jacobi CG on one level, in low precision, for one or two sets of W steps.
///
/// Two sets run half an iteration apart. While one's halo travels, the other updates its vectors, and each
/// reduction carries one's curvature and the other's residual: two an iteration, as for a single step.
template <class Storage, int W>
class InnerCg {
 public:
  using Vectors = InnerVectors<Storage, W>;

  InnerCg(const fem::Level& level, int set_count, fem::ProductFormats formats)
      : level_(level), formats_(formats) {
    for (int s = 0; s < set_count; ++s) sets.emplace_back(level);
  }

  const fem::Level& level() const { return level_; }
  fem::ProductFormats formats() const { return formats_; }

  /// q = A p.
  void multiply(
      const Vectors& set, const std::function<void()>& overlap = [] {}) const {
    fem::Product<Storage, W>::apply(level_, formats_, set.p, set.q, overlap);
  }

  /// Takes each set's p as a correction: x += p, r -= A p. Collective.
  void correct() const {
    multiply(sets[0]);
    if (sets.size() == 2) multiply(sets[1], [&] { in_phase([&] { sets[0].correct(); }); });
    in_phase([&] { sets.back().correct(); });
  }

  /// Improves x and keeps r its residual, until the first step's has fallen by `tolerance` in the norm of the
  /// inverse diagonal. Returns the number of iterations. Collective.
  int solve(double tolerance, int max_iterations) const {
    const parallel::Phase phase("inner vectors");
    // A finished solve stands still, so how often the host looks changes no result.
    const int look_every = precision::gpu_shape && level_.comm().size() == 1 ? 4 : 1;
    for (const Vectors& set : sets) set.start();
    settle(Moment::start, tolerance, max_iterations);
    int launched = 0;
    for (; launched % look_every != 0 || progress_.fetch().is_running; ++launched) {
      half_iteration(0, launched > 0, launched > 0);
      settle(launched > 0 ? Moment::first_half : Moment::opening);
      half_iteration(1, launched > 0, true);
      settle(Moment::second_half);
    }
    if (sets.size() == 2 && launched > 0) sets[1].advance();
    return progress_.fetch().iterations;
  }

  /// The opening is the first half of the first iteration, when the second set has no step to take.
  enum class Moment { start, opening, first_half, second_half };

  /// Adds up the ranks' parts of both sets' last sums, and turns them into factors.
  void settle(Moment moment, double tolerance = 0, int max_iterations = 0) const {
    if (!precision::gpu_shape || level_.comm().size() > 1) {
      std::array<precision::Totals<W>, 2> both{sets.front().dots.fetch(), sets.back().dots.fetch()};
      level_.comm().sum(std::span(both[0].of, 2 * W));
      for (std::size_t s = 0; s < sets.size(); ++s) sets[s].dots.put(both[s]);
    }
    const auto progress = progress_;
    const auto count = static_cast<int>(sets.size());
    const Kokkos::Array<decltype(Vectors::dots), 2> dots{sets.front().dots, sets.back().dots};
    const Kokkos::Array<decltype(Vectors::alpha), 4> factors{sets.front().alpha, sets.back().alpha,
                                                             sets.front().beta, sets.back().beta};
    precision::for_range(
        "inner factors", 0, 1, KOKKOS_LAMBDA(int) {
          Progress& now = *progress;
          for (int i = 0; i < count * W; ++i) {
            const int s = i / W;
            const double sum = dots[s]->of[i % W];
            if (moment != Moment::start && s == (moment == Moment::second_half ? 1 : 0)) {
              factors[s]->of[i % W] = now.is_running ? ratio(now.residuals[i], sum) : 0;
            } else if (moment != Moment::opening) {
              factors[2 + s]->of[i % W] = ratio(sum, now.residuals[i]);
              now.residuals[i] = sum;
            }
          }
          if (moment == Moment::start) now.begin(tolerance, max_iterations);
          if (moment == Moment::second_half && now.is_running) now.end_iteration();
        });
  }

  struct Progress {
    double residuals[2 * W];
    double target;
    int iterations;
    int max_iterations;
    bool is_running;

    KANAME_INLINE void begin(double tolerance, int most) {
      target = tolerance * tolerance * residuals[0];
      max_iterations = most;
      iterations = -1;
      end_iteration();
    }
    KANAME_INLINE void end_iteration() {
      is_running = ++iterations < max_iterations && residuals[0] > target;
    }
  };

  /// A step whose residual is already zero stays where it is. NaN passes, for the outer solver to find.
  KANAME_INLINE static double ratio(double above, double below) { return below == 0 ? 0 : above / below; }

  std::vector<Vectors> sets;

 private:
  static void in_phase(auto&& work) {
    const parallel::Phase phase("inner vectors");
    work();
  }

  /// The product of one set, and the step of the other along its last direction.
  void half_iteration(std::size_t active, bool redirects, bool other_steps) const {
    const auto step_other = [&] {
      if (other_steps && 1 - active < sets.size()) in_phase([&] { sets[1 - active].advance(); });
    };
    if (active == sets.size()) return step_other();
    if (redirects) sets[active].redirect();
    multiply(sets[active], step_other);
    sets[active].measure_curvature();
  }

  const fem::Level& level_;
  fem::ProductFormats formats_;
  precision::Scalars<Progress> progress_;
};

}  // namespace kaname::multigrid
