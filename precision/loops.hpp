#pragma once

#include <array>
#include <type_traits>

#include "precision/array.hpp"
#include "precision/lanes.hpp"

namespace kaname::precision {

/// N sums that Kokkos can reduce.
template <int N>
struct Totals {
  double of[N]{};

  KANAME_INLINE Totals& operator+=(const Totals& other) {
    for (int i = 0; i < N; ++i) of[i] += other.of[i];
    return *this;
  }
#if KOKKOS_VERSION < 40000
  KANAME_INLINE void operator+=(const volatile Totals& other) volatile {
    for (int i = 0; i < N; ++i) of[i] = of[i] + other.of[i];
  }
#endif
};

/// How many items a thread takes at a time: up to 128 registers, and so that all threads get as many runs.
template <class Real>
auto run_length(int items) {
  constexpr int L = native_lanes<Real>;
  if constexpr (L == 1) {
    return std::integral_constant<int, 1>{};
  } else {
    const int threads = Kokkos::DefaultExecutionSpace().concurrency();
    const int registers = (items + L - 1) / L;
    const int runs = threads * (registers / (128 * threads) + 1);
    return L * (registers / runs + 1);
  }
}

/// Runs `kernel(first)` for each register of items. The last may reach into a field's padding.
template <class Real, class Kernel>
void for_lanes(const char* label, int items, const Kernel& kernel) {
  constexpr int L = native_lanes<Real>;
  const auto run = run_length<Real>(items);
  for_range(
      label, 0, (items + run - 1) / run, KOKKOS_LAMBDA(int r) KANAME_FLATTEN {
        const int end = items < (r + 1) * run ? items : (r + 1) * run;
        for (int first = r * run; first < end; first += L) kernel(first);
      });
}

/// N terms for each lane.
template <class Real, int N>
using Terms = Kokkos::Array<Lanes<Real>, N>;

/// Like `for_lanes` for a kernel that returns `Terms`, which are summed over the first `counted` items.
/// Term i of vector w ends in entry `i * W + w`. Short runs are summed in Real, and those in double.
/// `totals` are `Totals<N * W>` or a view of them.
template <class Real, int W, int N, class Kernel, class Result>
void sum_lanes(const char* label, int items, int counted, Result& totals, const Kernel& kernel) {
  using V = Lanes<Real>;
  constexpr int L = native_lanes<Real>;
  const auto run = run_length<Real>(items);
  reduce(
      label, range_policy(0, (items + run - 1) / run),
      KOKKOS_LAMBDA(int r, Totals<N * W>& partial) KANAME_FLATTEN {
        V sums[N] = {};
        const int end = items < (r + 1) * run ? items : (r + 1) * run;
        for (int first = r * run; first < end; first += L) {
          Terms<Real, N> terms = kernel(first);
          KANAME_UNROLL
          for (int i = 0; i < N; ++i) {
            if (first + L > counted) {
              terms[i] = make_lanes<V>([](int l) { return l; }) < Real(counted - first) ? terms[i] : V{};
            }
            sums[i] += terms[i];
          }
        }
        for (int i = 0; i < N * W; ++i) {
          for (int l = 0; l < L; ++l) {
            if ((r * run + l) % W == i % W) partial.of[i] += lane(sums[i / W], l);
          }
        }
      },
      totals);
}

/// The same for the host, which waits for them.
template <class Real, int W, int N, class Kernel>
std::array<double, N * W> sum_lanes(const char* label, int items, int counted, const Kernel& kernel) {
  Totals<N * W> totals;
  sum_lanes<Real, W, N>(label, items, counted, totals, kernel);
  return std::to_array(totals.of);
}

/// One number for each of a field's W vectors.
template <class Real, int W>
struct PerVector {
  Real of[W]{};

  /// The numbers that go with the items from `first` on.
  KANAME_INLINE Lanes<Real> lanes(int first) const {
    return make_lanes<Lanes<Real>>(
        [&](int l) { return of[(native_lanes<Real> % W == 0 ? l : first + l) % W]; });
  }
};

}  // namespace kaname::precision

template <int N>
struct Kokkos::reduction_identity<kaname::precision::Totals<N>> {
  KANAME_INLINE static kaname::precision::Totals<N> sum() { return {}; }
};
