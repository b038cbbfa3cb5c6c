#pragma once

#include "precision/scalars.hpp"
#include "solver/fem/level.hpp"
#include "solver/krylov/vectors.hpp"

namespace kaname::multigrid {

/// The vectors of an inner solve for W steps, and the fused kernels that work on them. Values are widened and
/// narrowed in registers; only the product's sums are kept in the type that they are computed in.
template <class Storage, int W>
struct InnerVectors {
  using Field = precision::Field<Storage, W>;
  using Real = typename Field::Real;
  using Factors = precision::PerVector<Real, W>;

  InnerVectors(int nodes, int owned_nodes, fem::BlockDiagonal<Real> inverse_diagonal)
      : x("inner x", nodes),
        r("inner r", nodes),
        z("inner z", nodes),
        p("inner p", nodes),
        q("inner q", nodes),
        inverse(std::move(inverse_diagonal)),
        owned(owned_nodes) {}

  explicit InnerVectors(const fem::Level& level)
      : InnerVectors(level.nodes(), level.dof_map().owned, level.element_data<Real>().inverse_diagonal) {}

  /// p = B r, with B the inverse diagonal. Sums r . p.
  void start() const {
    count(inverse.flop + 6, 2 * r.bytes() + inverse.bytes());
    precision::sum_lanes<Real, W, 1>(
        "inner start", r.items(), owned * W, dots.view(), KANAME_MEMBER_LAMBDA(int i) {
          const auto ri = r.load(i);
          const auto zi = inverse.template times<W>(i, ri);
          p.store(i, zi);
          return precision::Terms<Real, 1>{dot(ri, zi)};
        });
  }

  /// x += alpha p, r -= alpha q, z = B r. Sums r . z.
  void advance() const {
    count(inverse.flop + 18, 6 * r.bytes() + q.bytes() + inverse.bytes());
    precision::sum_lanes<Real, W, 1>(
        "inner update", r.items(), owned * W, dots.view(), KANAME_MEMBER_LAMBDA(int i) {
          x.store(i, x.load(i) + p.load(i) * alpha->lanes(i));
          const auto ri = r.load(i) - q.load(i) * alpha->lanes(i);
          const auto zi = inverse.template times<W>(i, ri);
          r.store(i, ri);
          z.store(i, zi);
          return precision::Terms<Real, 1>{dot(ri, zi)};
        });
  }

  /// Sums p . q.
  void measure_curvature() const {
    parallel::count_work(6.0 * owned * W, p.bytes() + q.bytes());
    precision::sum_lanes<Real, W, 1>(
        "inner curvature", owned * W, owned * W, dots.view(),
        KANAME_MEMBER_LAMBDA(int i) { return precision::Terms<Real, 1>{dot(p.load(i), q.load(i))}; });
  }

  /// p = z + beta p.
  void redirect() const {
    count(6, 3 * p.bytes());
    precision::for_lanes<Real>(
        "inner direction", p.items(),
        KANAME_MEMBER_LAMBDA(int i) { p.store(i, z.load(i) + p.load(i) * beta->lanes(i)); });
  }

  /// x += p, r -= q.
  void correct() const {
    count(6, 5 * r.bytes() + q.bytes());
    precision::for_lanes<Real>(
        "inner correction", p.items(), KANAME_MEMBER_LAMBDA(int i) {
          x.store(i, x.load(i) + p.load(i));
          r.store(i, r.load(i) - q.load(i));
        });
  }

  Field x, r, z, p;
  precision::Sums<Real, W> q;
  fem::BlockDiagonal<Real> inverse;
  int owned;
  precision::Scalars<Factors> alpha, beta;
  precision::Scalars<precision::Totals<W>> dots;  ///< This rank's part of the last sum.

 private:
  void count(int flop_each, double bytes) const {
    parallel::note(parallel::Event::vector_work);
    parallel::count_work(1.0 * flop_each * r.items(), bytes);
  }
};

}  // namespace kaname::multigrid
