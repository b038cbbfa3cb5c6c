#pragma once

#include "solver/fem/level.hpp"

namespace kaname::terms {

/// The trial motion of successive steps from the accepted state.
struct Trial {
  precision::MultiVector increment;  ///< Of displacement, within each step.
  precision::MultiVector velocity;   ///< At each step's end, like `acceleration`.
  precision::MultiVector acceleration;
  bool keeps_tangent = true;
  bool is_rough = false;  ///< Then a law may work in FP32. Only with the tangent.
};

/// A part of the model that exerts forces. Each function adds this rank's share, for one set of elements.
/// What the preconditioner knows of it is in `fem::Body`.
class Term {
 public:
  virtual ~Term() = default;

  /// For each step, the change of its force since the accepted state, with its inertia and damping.
  virtual void add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const = 0;

  /// The same for one step with no increment, at less cost.
  virtual void add_inertia(fem::ElementSet set, const Trial& trial,
                           const precision::MultiSums& out) const = 0;

  /// For each step, the derivative of the last force that kept its tangent by its own increment, times `in`.
  virtual void add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                           const precision::MultiSums& out) const = 0;
  virtual void add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                           const precision::PerColumn<precision::Sums<float>>& out) const = 0;
};

/// Sets forces to those of all terms, with one exchange of halos. Collective.
struct Terms {
  void forces(const Trial& trial, const precision::MultiSums& out) const {
    sum("soil trial", out, [&](const Term& term, fem::ElementSet set) { term.add_force(set, trial, out); });
  }
  void inertia(const Trial& trial, const precision::MultiSums& out) const {
    sum("step load", out, [&](const Term& term, fem::ElementSet set) { term.add_inertia(set, trial, out); });
  }
  void apply_tangent(const auto& in, const auto& out) const {
    sum("tangent product", out,
        [&](const Term& term, fem::ElementSet set) { term.add_tangent(set, in, out); });
  }

  const fem::Level& level;
  std::vector<const Term*> all;

 private:
  void sum(const char* name, const auto& out, const auto& add) const {
    const parallel::Phase phase(name);
    const auto add_all = [&](fem::ElementSet set) {
      for (const Term* term : all) add(*term, set);
    };
    for (int k = 0; k < out.count; ++k) out[k].set_zero();
    level.accumulate(out, precision::Format::fp64, add_all, [] {});
    level.clear_fixed(out);
  }
};

}  // namespace kaname::terms
