#pragma once

#include "solver/multigrid/region.hpp"
#include "solver/multigrid/smoother.hpp"

namespace kaname::multigrid {

/// A part of a level that is smoothed further: the region of the coarse one, or the zone of the fine one.
struct SmoothedSubdomain {
  /// `share` is what `share_out_region` made of `body`. Collective.
  SmoothedSubdomain(const fem::Body& body, const fem::Level& whole, const std::vector<bool>& vertex_is_chosen,
                    const fem::Body& share)
      : region(body, whole, vertex_is_chosen, share), smoothed(share, region.level) {}

  RegionLevel region;
  SmoothedLevel smoothed;
};

/// Smooths it with the rest held fixed.
template <class Storage, int W>
class SubdomainSmoother {
 public:
  using Field = precision::Field<Storage, W>;
  using Fields = precision::PerColumn<Field>;

  SubdomainSmoother(const SmoothedSubdomain& part, int degree, int sets, fem::ProductFormats formats)
      : region_(part.region),
        smoother_(part.smoothed, degree, formats),
        r_(precision::allocate<Field>("subdomain r", region_.level.nodes(), sets)),
        x_(precision::allocate<Field>("subdomain x", region_.level.nodes(), sets)),
        before_(precision::allocate<Field>("subdomain x before", region_.level.nodes(), sets)) {}

  /// Collective, like `smooth`.
  void take_loads(const Fields& r) const {
    for (int s = 0; s < r_.count; ++s) r_[s].set_zero();
    region_.from_whole.add(r, r_);
  }

  /// Improves x, of the whole mesh, towards the solution for those loads. Returns the degree.
  int smooth(const Fields& x) const {
    const parallel::Phase phase("subdomain transfers");
    for (int s = 0; s < x_.count; ++s) x_[s].set_zero();
    region_.from_whole.add(x, x_);
    for (int s = 0; s < x_.count; ++s) before_[s].assign(x_[s]);
    const int degree = smoother_.smooth(r_, x_, false);
    for (int s = 0; s < x_.count; ++s) krylov::combine(x_[s], 1, x_[s], -1, before_[s]);
    region_.to_whole.add(x_, x);
    return degree;
  }

 private:
  const RegionLevel& region_;
  Smoother<Storage, W> smoother_;
  Fields r_;
  Fields x_;
  Fields before_;
};

}  // namespace kaname::multigrid
