#pragma once

// Included only by the files that instantiate `make_multilevel`, one for each storage.

#include "solver/multigrid/cascade.hpp"
#include "solver/multigrid/cycle.hpp"

namespace kaname::multigrid {

/// Makes a preconditioner of a design, which has its own precision and keeps the steps in sets.
template <class Design>
class Multilevel : public krylov::Preconditioner {
 public:
  using Field = typename Design::Field;
  static constexpr int W = Field::width;

  Multilevel(const Hierarchy& hierarchy, const Settings& settings) : design_(hierarchy, settings) {}

  void apply(const precision::MultiVector& r, const krylov::ColumnNumbers& norms,
             const precision::MultiVector& z, krylov::Iterations& iterations) override {
    apply_scaled(r, norms, z, iterations);
  }

  void apply(const krylov::FieldsOf<float>& r, const krylov::ColumnNumbers& norms,
             const krylov::FieldsOf<float>& z, krylov::Iterations& iterations) override {
    if constexpr (Design::keeps_load && std::is_same_v<Field, precision::Field<float>>) {
      const parallel::Phase phase("transfers");
      design_.solve(r, z, iterations);
    } else {
      apply_scaled(r, norms, z, iterations);
    }
  }

  /// Nodes at a time. SVE would take a part of a register apart lane by lane.
#ifdef KANAME_SVE
  static constexpr int L = W == 1 ? krylov::converted_lanes : 1;
#else
  static constexpr int L = krylov::converted_lanes;
#endif
  using Values = precision::Triple<precision::Lanes<typename Field::Real, L>>;

  /// Turns the values of W vectors into the items that hold them in turn, or back.
  template <bool ToItems>
  KANAME_INLINE static void interleave([[maybe_unused]] Values (&values)[W]) {
    if constexpr (W == 2 && L > 1) {
      for (int c = 0; c < 3; ++c) {
        const auto a = values[0][c], b = values[1][c];
        values[0][c] = precision::shuffle<L>(a, b, [](int l) { return ToItems ? l / 2 + l % 2 * L : 2 * l; });
        values[1][c] =
            precision::shuffle<L>(a, b, [](int l) { return ToItems ? (L + l) / 2 + l % 2 * L : 2 * l + 1; });
      }
    }
  }

  /// Fills a set with the scaled residuals of the steps from `first` on that there are.
  template <class Real>
  static void narrow(const krylov::FieldsOf<Real>& r, const krylov::ColumnNumbers& scales, int first,
                     const Field& set) {
    precision::for_range(
        "narrow residual", 0, (set.nodes() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
          Values values[W];
          for (int w = 0, k = first; w < W; ++w, ++k)
            values[w] = precision::convert<typename Field::Real>(
                r[k < r.count ? k : 0].template load<L>(i * L) * Real(scales[k]));
          interleave<true>(values);
          for (int w = 0; w < W; ++w) set.store((i * W + w) * L, values[w]);
        });
    parallel::count_work(3.0 * set.items(), W * r[0].bytes() + set.bytes());
  }

  template <class Real>
  static void widen(const Field& set, const krylov::ColumnNumbers& scales, int first,
                    const krylov::FieldsOf<Real>& z) {
    precision::for_range(
        "widen solution", 0, (set.nodes() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
          Values values[W];
          for (int w = 0; w < W; ++w) values[w] = set.template load<L>((i * W + w) * L);
          interleave<false>(values);
          for (int w = 0, k = first; w < W && k < z.count; ++w, ++k)
            z[k].store(i * L, precision::convert<Real>(values[w]) * Real(scales[k]));
        });
    parallel::count_work(3.0 * set.items(), W * z[0].bytes() + set.bytes());
  }

 private:
  template <class Real>
  void apply_scaled(const krylov::FieldsOf<Real>& r, const krylov::ColumnNumbers& norms,
                    const krylov::FieldsOf<Real>& z, krylov::Iterations& iterations) const {
    const parallel::Phase phase("transfers");
    // Residuals of norm 1 keep all that follows well inside a float's range.
    krylov::ColumnNumbers inverse_norms;
    for (int k = 0; k < r.count; ++k) inverse_norms[k] = norms[k] > 0 ? 1 / norms[k] : 0;
    for (int s = 0; s < design_.loads.count; ++s) narrow(r, inverse_norms, s * W, design_.loads[s]);
    design_.solve(iterations);
    for (int s = 0; s < design_.loads.count; ++s) widen(design_.solutions[s], norms, s * W, z);
  }

  Design design_;
};

template <class Storage, int W>
std::unique_ptr<krylov::Preconditioner> make_design(const Hierarchy& hierarchy, const Settings& settings) {
  if (settings.design == Design::cycle)
    return std::make_unique<Multilevel<Cycle<Storage, W>>>(hierarchy, settings);
  return std::make_unique<Multilevel<Cascade<Storage, W>>>(hierarchy, settings);
}

template <class Storage>
std::unique_ptr<krylov::Preconditioner> make_multilevel(const Hierarchy& hierarchy,
                                                        const Settings& settings) {
  return (settings.steps_at_once == 4 ? make_design<Storage, 2> : make_design<Storage, 1>)(hierarchy,
                                                                                           settings);
}

}  // namespace kaname::multigrid
