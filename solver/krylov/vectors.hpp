#pragma once

#include "parallel/profile.hpp"
#include "precision/field.hpp"
#include "precision/loops.hpp"

/// Vector work on any mix of fields and sums that compute in one type.
namespace kaname::krylov {

/// This rank's part of the dot product of each of the vectors.
template <class A, class B>
std::array<double, A::width> local_dot(int owned_nodes, const A& a, const B& b) {
  using Real = typename A::Real;
  const int items = owned_nodes * A::width;
  parallel::count_work(6.0 * items, a.bytes() + b.bytes());
  return precision::sum_lanes<Real, A::width, 1>(
      "dot product", items, items,
      KOKKOS_LAMBDA(int i) { return precision::Terms<Real, 1>{dot(a.load(i), b.load(i))}; });
}

/// out = s a + t b; `out` may be either of them.
template <class Out, class A, class B>
void combine(const Out& out, typename Out::Real s, const A& a, typename Out::Real t, const B& b) {
  precision::for_lanes<typename Out::Real>(
      "combine vectors", out.items(), KOKKOS_LAMBDA(int i) { out.store(i, a.load(i) * s + b.load(i) * t); });
  parallel::count_work(6.0 * out.items(), out.bytes() + a.bytes() + b.bytes());
}

/// out = s a + t sums, which are left zero for the next product. With s = 0, `a` is not read.
template <class Field, class Sums>
void combine_and_clear(const Field& out, typename Field::Real s, const Field& a, typename Field::Real t,
                       const Sums& sums) {
  precision::for_lanes<typename Field::Real>(
      "combine and clear", out.items(), KOKKOS_LAMBDA(int i) {
        const auto term = sums.take(i) * t;
        out.store(i, s == 0 ? term : a.load(i) * s + term);
      });
  parallel::count_work((s == 0 ? 0 : 6.0) * out.items(), (s == 0 ? 1 : 2) * out.bytes() + sums.bytes());
}

/// out = s in.
template <class Out, class In>
void copy(const Out& out, const In& in, typename Out::Real s = 1) {
  precision::for_lanes<typename Out::Real>(
      "copy vector", out.items(), KOKKOS_LAMBDA(int i) { out.store(i, in.load(i) * s); });
  parallel::count_work(0, out.bytes() + in.bytes());
}

/// How many nodes change their precision at a time.
inline constexpr int converted_lanes = precision::vector_bytes > 0 ? 4 : 1;

/// out = s in, for fields of one vector in any two precisions.
template <class Out, class In>
void convert_scaled(const Out& out, double s, const In& in) {
  constexpr int L = converted_lanes;
  precision::for_range(
      "convert vector", 0, (out.items() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
        out.store(i * L, precision::convert<typename Out::Real>(
                             precision::convert<double>(in.template load<L>(i * L)) * s));
      });
  parallel::count_work(3.0 * out.items(), out.bytes() + in.bytes());
}

/// out += s in, likewise.
template <class In>
void add_scaled(const precision::Field<double>& out, double s, const In& in) {
  constexpr int L = converted_lanes;
  precision::for_range(
      "add converted vector", 0, (out.items() + L - 1) / L, KOKKOS_LAMBDA(int i) KANAME_FLATTEN {
        out.store(i * L, out.load<L>(i * L) + precision::convert<double>(in.template load<L>(i * L)) * s);
      });
  parallel::count_work(6.0 * out.items(), 2 * out.bytes() + in.bytes());
}

}  // namespace kaname::krylov
