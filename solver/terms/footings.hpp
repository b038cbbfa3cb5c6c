#pragma once

#include "parallel/halo.hpp"
#include "solver/fem/level.hpp"

namespace kaname::terms {

/// A node of a footing, with the integrals over this rank's faces of its shape function, and of that times
/// the lever from the footing's centre.
struct Tap {
  int node = 0;
  int footing = 0;
  double area = 0;
  precision::Triple<double> lever{};
};

/// What turns a footing's integrals into its rigid motion, and its loads into tractions.
struct FootingPlan {
  using Vector = precision::Triple<double>;

  /// Times the inverse of the area's tensor of inertia.
  KANAME_INLINE Vector over_inertia(const Vector& v) const {
    return {inverse[0] * v[0] + inverse[2] * v[1], inverse[2] * v[0] + inverse[1] * v[1], v[2] / polar};
  }

  double area = 0;
  double polar = 0;
  double inverse[3]{};  ///< About x, about y, and between them.
};

/// The translation of a footing's centre and its rotation, or a force and a moment on it.
struct Rigid {
  precision::Triple<double> linear{};
  precision::Triple<double> angular{};
};

/// The rigid motions that fit a field best over the footings' faces, for a kernel to capture.
struct RigidFits {
  KANAME_INLINE Rigid operator()(int column, int footing) const {
    const FootingPlan& plan = plans(footing);
    return {integrals[column].load<1>(2 * footing) * (1 / plan.area),
            plan.over_inertia(integrals[column].load<1>(2 * footing + 1))};
  }

  precision::Array<FootingPlan> plans;
  precision::MultiSums integrals;
};

KANAME_INLINE precision::Triple<double> cross_of(const precision::Triple<double>& a,
                                                 const precision::Triple<double>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Between the nodes of a quadratic level and the six motions of each footing. Only the ranks that share a
/// footing exchange anything, and all of them get the same bits.
class Footings {
 public:
  /// Collective.
  Footings(const fem::Level& level, const mesh::Part& part);

  /// Valid until the next call. Collective.
  template <class Real>
  RigidFits fit(const precision::PerColumn<precision::Field<Real>>& fields) const {
    const precision::MultiSums integrals = integrals_.first(fields.count);
    const auto taps = taps_;
    const auto starts = run_starts_;
    precision::for_range(
        "clear footings", 0, integrals[0].items(), KOKKOS_LAMBDA(int i) {
          for (int k = 0; k < integrals.count; ++k) integrals[k].store(i, {});
        });
    precision::for_range(
        "fit footings", 0, static_cast<int>(starts.size()) - 1, KOKKOS_LAMBDA(int run) {
          for (int k = 0; k < integrals.count; ++k) {
            Rigid sum;
            for (int t = starts(run); t < starts(run + 1); ++t) {
              const auto value = precision::convert<double>(fields[k].template load<1>(taps(t).node));
              sum = {sum.linear + value * taps(t).area, sum.angular + cross_of(taps(t).lever, value)};
            }
            const int item = 2 * taps(starts(run)).footing;
            for (int c = 0; c < 3; ++c) {
              Kokkos::atomic_add(integrals[k].at(item) + c, sum.linear[c]);
              Kokkos::atomic_add(integrals[k].at(item + 1) + c, sum.angular[c]);
            }
          }
        });
    halo_.sum(integrals, precision::Format::fp64, [] {});
    parallel::count_work(21.0 * fields.count * taps.size(),
                         (sizeof(Tap) + 24.0 * fields.count) * taps.size());
    return {plans_, integrals};
  }

  /// The transpose: adds this rank's part of each `load(column, footing)`.
  template <class Real, class Load>
  void spread(const Load& load, const precision::PerColumn<precision::Sums<Real>>& out) const {
    const auto taps = taps_;
    const auto plans = plans_;
    precision::for_range(
        "load footings", 0, static_cast<int>(taps.size()), KOKKOS_LAMBDA(int t) {
          const Tap& tap = taps(t);
          const FootingPlan& plan = plans(tap.footing);
          for (int k = 0; k < out.count; ++k) {
            const Rigid whole = load(k, tap.footing);
            const auto force =
                whole.linear * (tap.area / plan.area) + cross_of(plan.over_inertia(whole.angular), tap.lever);
            out[k].store(tap.node, out[k].template load<1>(tap.node) + precision::convert<Real>(force));
          }
        });
    parallel::count_work(26.0 * out.count * taps.size(), (sizeof(Tap) + 64.0 * out.count) * taps.size());
  }

 private:
  precision::Array<Tap> taps_;
  precision::Array<int> run_starts_;  ///< Of the taps that one thread sums, and then their end.
  precision::Array<FootingPlan> plans_;
  precision::MultiSums integrals_;
  mutable parallel::Halo halo_;
};

}  // namespace kaname::terms
