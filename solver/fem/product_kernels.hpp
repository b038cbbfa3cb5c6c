#pragma once

// Included only by the files that instantiate `Product`, one for each storage.

#include "solver/fem/half_element.hpp"
#include "solver/fem/operation_counts.hpp"
#include "solver/fem/product.hpp"

namespace kaname::fem {

/// Stands for half precision where a number type is expected.
struct HalfArithmetic {};

template <class T, class V>
KANAME_INLINE auto convert_element(const Element<V>& e) {
  using precision::convert;
  return Element<precision::Lanes<T, precision::lane_count<V>>>{
      {convert<T>(e.gradients[0]), convert<T>(e.gradients[1]), convert<T>(e.gradients[2])},
      convert<T>(e.shear),
      convert<T>(e.lambda),
      convert<T>(e.mean_bulk),
      convert<T>(e.mass)};
}

/// `element_product` in another arithmetic than that of its arguments. Not inlined, so that all storages
/// and widths share one copy.
template <class Arithmetic, class V, int N>
[[gnu::noinline]] KOKKOS_FUNCTION void converted_product(const Element<V>& element, const Triple<V> (&u)[N],
                                                         Triple<V> (&f)[N]) {
  using T = std::conditional_t<std::is_same_v<Arithmetic, double>, double, float>;
  Triple<precision::Lanes<T, precision::lane_count<V>>> in[N], out[N];
  for (int n = 0; n < N; ++n) in[n] = precision::convert<T>(u[n]);
  if constexpr (std::is_same_v<Arithmetic, HalfArithmetic>) {
    half_element_product(convert_element<T>(element), in, out);
  } else {
    element_product(convert_element<T>(element), in, out);
  }
  for (int n = 0; n < N; ++n) f[n] = precision::convert<precision::Scalar<V>>(out[n]);
}

template <int N, class Arithmetic, class In, class Out>
void add_elements(const Level& level, Zone zone, const In& in, const Out& out) {
  using Real = typename In::Real;
  constexpr int L = precision::native_lanes<Real>;
  using Deal = precision::Deal<L, In::width>;
  const Batched<int> slot_to_nodes = level.elements().nodes();
  const Numbers<Real> numbers = level.numbers<Real>();
  level.elements().run<Deal::elements>(
      "element product", zone, KOKKOS_LAMBDA(int slot) {
        const int* nodes = slot_to_nodes.at(slot);
        precision::prefetch<N * batch_size * sizeof(int)>(nodes + 4 * N * batch_size);
        const auto element = numbers.template element<L, In::width>(slot);
        for (int vector = 0; vector < In::width; vector += Deal::vectors) {
          Triple<precision::Lanes<Real>> u[N], f[N];
          for (int n = 0; n < N; ++n) u[n] = in.template gather<L>(nodes + n * batch_size, vector);
          if constexpr (std::is_same_v<Arithmetic, Real>) {
            element_product(element, u, f);
          } else {
            converted_product<Arithmetic>(element, u, f);
          }
          for (int n = 0; n < N; ++n) out.add(nodes + n * batch_size, f[n], vector);
        }
      });
}

template <int N, class In, class Out>
void add_faces(const Level& level, typename In::Real scale, const In& in, const Out& out) {
  using Real = typename In::Real;
  constexpr int L = precision::native_lanes<Real>;
  using Deal = precision::Deal<L, In::width>;
  const Batched<int> slot_to_nodes = level.faces().nodes();
  const Batched<Real> viscosities = level.numbers<Real>().viscosities;
  level.faces().run<Deal::elements>(
      "dashpot product", Zone::interface, KOKKOS_LAMBDA(int slot) {
        const int* nodes = slot_to_nodes.at(slot);
        for (int vector = 0; vector < In::width; vector += Deal::vectors) {
          Triple<precision::Lanes<Real>> u[N], f[N];
          for (int n = 0; n < N; ++n) u[n] = in.template gather<L>(nodes + n * batch_size, vector);
          face_product(u, f);
          for (int n = 0; n < N; ++n) {
            KANAME_UNROLL
            for (int c = 0; c < 3; ++c) f[n][c] *= scale * Deal::load_each(viscosities.at(slot, c));
            out.add(nodes + n * batch_size, f[n], vector);
          }
        }
      });
  const double faces = level.face_count();
  parallel::count_work(faces * In::width * (N == 3 ? 36 : 120), faces * (N * sizeof(int) + 3 * sizeof(Real)));
}

template <class Storage, int W>
void Product<Storage, W>::add_dashpots(const Level& level, double scale, const In& in, const Out& out) {
  (level.grid().nodes_each == 4 ? add_faces<3, In, Out> : add_faces<6, In, Out>)(level, scale, in, out);
}

template <int N, class In, class Out>
auto element_kernel(precision::Format arithmetic) {
  if (arithmetic == precision::Format::fp64) return add_elements<N, double, In, Out>;
  if (arithmetic == precision::Format::fp16) return add_elements<N, HalfArithmetic, In, Out>;
  return add_elements<N, float, In, Out>;
}

template <class Storage, int W>
void Product<Storage, W>::apply(const Level& level, ProductFormats formats, const In& in, const Out& out,
                                const std::function<void()>& overlap) {
  const int nodes_each = level.grid().nodes_each;
  const parallel::Phase phase(nodes_each == 4 ? "tet4 product" : "tet10 product");
  if constexpr (std::is_same_v<typename In::Real, float>) {
    if (const auto& matrix = level.matrix(); matrix && formats.arithmetic == precision::Format::fp32) {
      const auto add_rows = [&](Zone zone) { matrix->add_product(zone, in, out); };
      level.accumulate(precision::PerStep<Out>{{out}, 1}, formats.halo, add_rows, overlap);
      parallel::count_work(18 * W * matrix->block_count(), matrix->bytes() + in.bytes() + 3 * out.bytes());
      return;
    }
  }
  const auto kernel =
      (nodes_each == 4 ? element_kernel<4, In, Out> : element_kernel<10, In, Out>)(formats.arithmetic);
  const auto add = [&](Zone zone) {
    if (zone == Zone::interface) add_dashpots(level, 2 / level.step(), in, out);
    kernel(level, zone, in, out);
  };
  level.accumulate(precision::PerStep<Out>{{out}, 1}, formats.halo, add, overlap);
  const int each =
      flop::coefficients + (nodes_each == 4 ? flop::tet4_product : flop::tet10_product) + 3 * nodes_each;
  parallel::count_work(1.0 * level.element_count() * W * each,
                       level.element_bytes<typename In::Real>() + in.bytes() + 3 * out.bytes());
}

}  // namespace kaname::fem
