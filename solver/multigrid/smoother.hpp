#pragma once

#include "solver/fem/product.hpp"
#include "solver/krylov/vectors.hpp"
#include "solver/multigrid/smoothed_level.hpp"

namespace kaname::multigrid {

/// The reciprocal roots of the Chebyshev polynomial that damps the upper part of a spectrum that ends at 1,
/// in an order that keeps rounding errors from growing.
std::vector<double> chebyshev_gains(int degree);

/// The degree of the polynomial that stands for a solve to `tolerance`.
int chebyshev_degree(double condition, double tolerance);

/// Improves solutions by a polynomial in B A, with no reductions.
template <class Storage, int W>
class Smoother {
 public:
  using Field = precision::Field<Storage, W>;
  using Fields = precision::PerColumn<Field>;
  using Sums = precision::Sums<typename Field::Real, W>;

  Smoother(const SmoothedLevel& smoothed, int degree, fem::ProductFormats formats)
      : smoothed_(smoothed),
        gains_(chebyshev_gains(degree)),
        formats_(formats),
        residual_("smoother's residual", smoothed.level.nodes()),
        sums_("smoother's sums", smoothed.level.nodes()) {}

  /// Improves each set's x towards A^-1 r. Returns the degree. Collective.
  int smooth(const Fields& r, const Fields& x, bool from_zero) const {
    const parallel::Phase phase("inner vectors");
    for (int s = 0; s < r.count; ++s) {
      for (std::size_t k = 0; k < gains_.size(); ++k) {
        const double gain = gains_[k] / smoothed_.largest;
        const bool is_first = from_zero && k == 0;
        if (!is_first) {
          fem::Product<Storage, W>::apply_to_zeros(smoothed_.level, formats_, x[s], sums_);
          krylov::combine_and_clear(residual_, 1, r[s], -1, sums_);
        }
        smoothed_.inverse.apply_to_zeros(is_first ? r[s] : residual_, sums_, formats_.halo);
        krylov::combine_and_clear(x[s], is_first ? 0 : 1, x[s], gain, sums_);
      }
    }
    return static_cast<int>(gains_.size());
  }

 private:
  const SmoothedLevel& smoothed_;
  std::vector<double> gains_;
  fem::ProductFormats formats_;
  Field residual_;
  Sums sums_;  ///< Zero between products.
};

}  // namespace kaname::multigrid
