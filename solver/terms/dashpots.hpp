#pragma once

#include "solver/fem/product.hpp"
#include "solver/terms/term.hpp"

namespace kaname::terms {

/// The viscous faces of a level, and those that carry mass.
class Dashpots : public Term {
 public:
  explicit Dashpots(const fem::Level& level) : level_(level) {}

  void add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override {
    add(set, level_.face_viscosities(), trial.velocity, out);
    if (level_.face_masses()) add(set, *level_.face_masses(), trial.acceleration, out);
  }
  void add_inertia(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override {
    add_force(set, trial, out);
  }
  void add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                   const precision::MultiSums& out) const override {
    add(set, level_.element_data<double>().face_moduli, in, out);
  }
  void add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                   const precision::PerColumn<precision::Sums<float>>& out) const override {
    add(set, level_.element_data<float>().face_moduli, in, out);
  }

 private:
  template <class Real>
  void add(fem::ElementSet set, const fem::Batched<Real>& weights,
           const precision::PerColumn<precision::Field<Real>>& in,
           const precision::PerColumn<precision::Sums<Real>>& out) const {
    for (int k = 0; set == fem::ElementSet::interface && k < out.count; ++k)
      fem::Product<Real, 1>::add_dashpots(level_, weights, in[k], out[k]);
  }

  const fem::Level& level_;
};

}  // namespace kaname::terms
