#pragma once

#include "solver/fem/product.hpp"
#include "solver/terms/term.hpp"

namespace kaname::terms {

/// The viscous faces of a level.
class Dashpots : public Term {
 public:
  explicit Dashpots(const fem::Level& level) : level_(level) {}

  void add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override {
    add(set, 1, trial.velocity, out);
  }
  void add_inertia(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override {
    add(set, 1, trial.velocity, out);
  }
  void add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                   const precision::MultiSums& out) const override {
    add(set, level_.rule().damping_weight(), in, out);
  }
  void add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                   const precision::PerColumn<precision::Sums<float>>& out) const override {
    add(set, level_.rule().damping_weight(), in, out);
  }

 private:
  template <class Real>
  void add(fem::ElementSet set, double scale, const precision::PerColumn<precision::Field<Real>>& in,
           const precision::PerColumn<precision::Sums<Real>>& out) const {
    for (int k = 0; set == fem::ElementSet::interface && k < out.count; ++k)
      fem::Product<Real, 1>::add_dashpots(level_, scale, in[k], out[k]);
  }

  const fem::Level& level_;
};

}  // namespace kaname::terms
