#pragma once

// Included only by the files that instantiate `Product`, one for each storage.

#include "precision/recast.hpp"
#include "solver/fem/half_element.hpp"
#include "solver/fem/operation_counts.hpp"
#include "solver/fem/product.hpp"

namespace kaname::fem {

template <class To, class V>
KANAME_INLINE Element<To> recast_element(const Element<V>& e) {
  using precision::recast;
  return {{recast<To>(e.gradients[0]), recast<To>(e.gradients[1]), recast<To>(e.gradients[2])},
          recast<To>(e.shear),
          recast<To>(e.lambda),
          recast<To>(e.mean_bulk),
          recast<To>(e.mass)};
}

/// `element_product` in another arithmetic than that of its arguments.
template <class T, class V, int N>
KANAME_OUTLINE void converted_product(const Element<V>& element, const Triple<V> (&u)[N], Triple<V> (&f)[N]) {
  using Working = precision::LanesFor<T, precision::Scalar<V>>;
  Triple<Working> in[N], out[N];
  for (int n = 0; n < N; ++n) in[n] = precision::recast<Working>(u[n]);
  element_product(recast_element<Working>(element), in, out);
  for (int n = 0; n < N; ++n) f[n] = precision::recast<V>(out[n]);
}

/// What the element kernels share: a register's worth of elements on their way in and out.
template <int N, class In, class Out>
struct ElementLanes {
  using Real = typename In::Real;
  static constexpr int L = precision::native_lanes<Real>;
  using Deal = precision::Deal<L, In::width>;

  Batched<int> slot_to_nodes;
  ElementData<Real> data;
  In in;
  Out out;

  KANAME_INLINE Element<precision::Lanes<Real>> element(int slot) const {
    precision::prefetch<N * batch_size * sizeof(int)>(slot_to_nodes.at(slot) + 4 * N * batch_size);
    return data.template element<L, In::width>(slot);
  }
  template <class V>
  KANAME_INLINE void gather(int slot, int vector, Triple<V> (&u)[N]) const {
    const int* nodes = slot_to_nodes.at(slot);
    for (int n = 0; n < N; ++n)
      u[n] = precision::recast<V>(in.template gather<L>(nodes + n * batch_size, vector));
  }
  template <class V>
  KANAME_INLINE void add(int slot, int vector, const Triple<V> (&f)[N]) const {
    const int* nodes = slot_to_nodes.at(slot);
    for (int n = 0; n < N; ++n)
      out.add(nodes + n * batch_size, precision::recast<precision::Lanes<Real>>(f[n]), vector);
  }

#ifdef KANAME_SVE
  /// Most of SVE's instructions add forces lane by lane. A node's two vectors lie side by side, and can share
  /// those.
  static constexpr bool adds_pairs = In::width == 2 && std::is_same_v<Real, float>;

  template <class V>
  KANAME_INLINE void add_pair(int slot, const Triple<V> (&f)[2][N]) const {
    using Quad = precision::Lanes<float, 4>;
    for (int n = 0; n < N; ++n) {
      Triple<V> low, high;
      KANAME_UNROLL
      for (int c = 0; c < 3; ++c) {
        low[c] = svzip1_f32(f[0][n][c], f[1][n][c]);
        high[c] = svzip2_f32(f[0][n][c], f[1][n][c]);
      }
      Quad items[2 * L];
      precision::sve::store_triples<4>(reinterpret_cast<float*>(items), low);
      precision::sve::store_triples<4>(reinterpret_cast<float*>(items + L), high);
      const int* nodes = slot_to_nodes.at(slot, n);
      float* const first = out.at(0);
      KANAME_UNROLL
      for (int l = 0; l < L; ++l) {
        float* to = first + std::ptrdiff_t{nodes[l]} * 8;
        const Quad sums[2] = {precision::load<Quad>(to) + items[2 * l],
                              precision::load<Quad>(to + 4) + items[2 * l + 1]};
        precision::store(to, sums[0]);
        precision::store(to + 4, sums[1]);
      }
    }
  }
#else
  static constexpr bool adds_pairs = false;
#endif
};

template <int N, class Arithmetic, class In, class Out>
struct ElementKernel : ElementLanes<N, In, Out> {
  using Base = ElementLanes<N, In, Out>;
  using Real = typename In::Real;

  KANAME_INLINE void operator()(int slot) const {
    const auto element = Base::element(slot);
    Triple<precision::Lanes<Real>> f[Base::adds_pairs ? 2 : 1][N];
    for (int vector = 0; vector < In::width; vector += Base::Deal::vectors) {
      Triple<precision::Lanes<Real>> u[N];
      Base::gather(slot, vector, u);
      if constexpr (std::is_same_v<Arithmetic, Real>) {
        element_product(element, u, f[Base::adds_pairs ? vector : 0]);
      } else {
        converted_product<Arithmetic>(element, u, f[Base::adds_pairs ? vector : 0]);
      }
      if constexpr (!Base::adds_pairs) Base::add(slot, vector, f[0]);
    }
    if constexpr (Base::adds_pairs) Base::add_pair(slot, f);
  }
};

/// Half precision has twice the lanes. They take a field's second vector if `Deal` leaves that for later, or
/// else the elements of a second slot, which is the first again if none is left.
template <int N, class In, class Out>
struct HalfKernel : ElementLanes<N, In, Out> {
  using Base = ElementLanes<N, In, Out>;
  using Floats = precision::LanesFor<float, typename In::Real>;
  static constexpr int second_vector = In::width - Base::Deal::vectors;

  KANAME_INLINE void operator()(int slot) const { (*this)(slot, slot); }
  KANAME_INLINE void operator()(int slot, int second_slot) const {
    Element<Floats> elements[2];
    Triple<Floats> values[2][N];
    KANAME_GPU_UNROLL
    for (int i = 0; i < 2; ++i) {
      if (i == 0 || second_vector == 0)
        elements[i] = recast_element<Floats>(Base::element(i == 0 ? slot : second_slot));
      Base::gather(i == 0 ? slot : second_slot, i * second_vector, values[i]);
    }
    half_element_product<(second_vector > 0)>(elements, values);
    if constexpr (Base::adds_pairs) return Base::add_pair(slot, values);
    KANAME_GPU_UNROLL
    for (int i = 0; i < 2; ++i) {
      if (i == 0 || second_vector > 0 || second_slot != slot)
        Base::add(i == 0 ? slot : second_slot, i * second_vector, values[i]);
    }
  }
};

template <int N, class In, class Out>
void add_elements(const Level& level, precision::Format arithmetic, ElementSet set, const In& in,
                  const Out& out) {
  using Lanes = ElementLanes<N, In, Out>;
  constexpr int step = Lanes::Deal::elements;
  const Sweep& sweep = level.elements();
  const Lanes lanes{sweep.nodes(), level.element_data<typename In::Real>(), in, out};
  if (arithmetic == precision::Format::fp64) {
    sweep.run<step>("element product", set, ElementKernel<N, double, In, Out>{lanes});
  } else if (arithmetic != precision::Format::fp16) {
    sweep.run<step>("element product", set, ElementKernel<N, float, In, Out>{lanes});
  } else if constexpr (HalfKernel<N, In, Out>::second_vector > 0) {
    sweep.run<step>("element product", set, HalfKernel<N, In, Out>{lanes});
  } else {
    sweep.run_pairs<step>("element product", set, HalfKernel<N, In, Out>{lanes});
  }
}

template <int N, class In, class Out>
void add_faces(const Level& level, const Batched<typename In::Real>& weights, const In& in, const Out& out) {
  using Real = typename In::Real;
  constexpr int L = precision::native_lanes<Real>;
  using Deal = precision::Deal<L, In::width>;
  const Batched<int> slot_to_nodes = level.faces().nodes();
  level.faces().run<Deal::elements>(
      "dashpot product", ElementSet::interface, KOKKOS_LAMBDA(int slot) {
        const int* nodes = slot_to_nodes.at(slot);
        for (int vector = 0; vector < In::width; vector += Deal::vectors) {
          Triple<precision::Lanes<Real>> u[N], f[N];
          for (int n = 0; n < N; ++n) u[n] = in.template gather<L>(nodes + n * batch_size, vector);
          face_product(u, f);
          for (int n = 0; n < N; ++n) {
            KANAME_UNROLL
            for (int c = 0; c < 3; ++c) f[n][c] *= Deal::load_each(weights.at(slot, c));
            out.add(nodes + n * batch_size, f[n], vector);
          }
        }
      });
  const double faces = level.face_count();
  parallel::count_work(faces * In::width * (N == 3 ? 36 : 120), faces * (N * sizeof(int) + 3 * sizeof(Real)));
}

template <class Storage, int W>
void Product<Storage, W>::add_dashpots(const Level& level, const Batched<typename In::Real>& weights,
                                       const In& in, const Out& out) {
  (level.dof_map().nodes_each == 4 ? add_faces<3, In, Out> : add_faces<6, In, Out>)(level, weights, in, out);
}

template <class Real>
bool uses_matrix(const Level& level, ProductFormats formats) {
  return std::is_same_v<Real, float> && level.matrix() && formats.arithmetic == precision::Format::fp32;
}

template <class Storage, int W>
void Product<Storage, W>::apply(const Level& level, ProductFormats formats, const In& in, const Out& out,
                                const std::function<void()>& overlap) {
  if (!uses_matrix<typename In::Real>(level, formats)) out.set_zero();
  apply_to_zeros(level, formats, in, out, overlap);
}

template <class Storage, int W>
void Product<Storage, W>::apply_to_zeros(const Level& level, ProductFormats formats, const In& in,
                                         const Out& out, const std::function<void()>& overlap) {
  const int nodes_each = level.dof_map().nodes_each;
  const parallel::Phase phase(nodes_each == 4 ? "tet4 product" : "tet10 product");
  const precision::PerColumn<Out> sums{{out}, 1};
  if constexpr (std::is_same_v<typename In::Real, float>) {
    if (const auto& matrix = level.matrix(); matrix && uses_matrix<float>(level, formats)) {
      const auto rows = [&](ElementSet set) { matrix->multiply(set, in, out); };
      level.accumulate(sums, formats.halo, rows, overlap);
      parallel::count_work(18 * W * matrix->block_count(), matrix->bytes() + in.bytes() + out.bytes());
      return;
    }
  }
  const auto kernel = nodes_each == 4 ? add_elements<4, In, Out> : add_elements<10, In, Out>;
  const auto add = [&](ElementSet set) {
    if (set == ElementSet::interface)
      add_dashpots(level, level.element_data<typename In::Real>().face_moduli, in, out);
    kernel(level, formats.arithmetic, set, in, out);
  };
  level.accumulate(sums, formats.halo, add, overlap);
  level.clear_fixed(sums);
  const int each =
      flop::coefficients + (nodes_each == 4 ? flop::tet4_product : flop::tet10_product) + 3 * nodes_each;
  parallel::count_work(1.0 * level.element_count() * W * each,
                       level.element_bytes<typename In::Real>() + in.bytes() + 3 * out.bytes());
}

}  // namespace kaname::fem
