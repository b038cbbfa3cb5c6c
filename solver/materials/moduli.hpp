#pragma once

#include <complex>

#include "precision/field.hpp"
#include "solver/materials/material.hpp"

namespace kaname::materials {

inline constexpr int mechanisms = 4;

/// Small-strain damping by stress relaxation. A material's stress is that of its springs, s, less a memory
/// h_l for each mechanism, where `tau_l dh_l/dt + h_l = y_l s`. The times tau_l are common to all
/// materials, so the memories can be kept as nodal forces. The trapezoidal rule advances them.
struct Relaxation {
  Relaxation(const DampingBand& band, double step);

  /// The y_l that give a damping ratio across the band.
  std::array<double, mechanisms> weights(double damping) const;

  /// The complex modulus at a frequency, over the unrelaxed one.
  std::complex<double> modulus(const std::array<double, mechanisms>& weights, double frequency) const;

  /// The unrelaxed modulus over that of the stated speed, which is the phase velocity at the reference.
  double unrelaxed(const std::array<double, mechanisms>& weights) const;

  DampingBand band;
  std::array<double, mechanisms> times{};
  std::array<double, mechanisms> decay{};  ///< h' = decay h + gain y (s + s'), where ' is a step later.
  std::array<double, mechanisms> gain{};
};

/// The most that `Moduli::varying_bulk` may be, over the shear modulus.
inline constexpr double bulk_cap = 5;

/// A material as one time step sees it.
struct Moduli {
  double shear = 0;
  double bulk = 0;
  /// Acts on the variation of volumetric strain within an element; `bulk` acts on its mean. It is capped,
  /// which keeps saturated soil from locking and changes nothing below a Poisson ratio of 0.4.
  double varying_bulk = 0;
  double density = 0;
  double inertia = 0;  ///< The density times the time rule's weight of mass.
  /// What is left of a stress increment after 0, 1, 2 and 3 more steps.
  double remaining[precision::max_steps]{};
  /// What a unit of stress adds to each mechanism's part of the next step's relaxation.
  double feed[mechanisms]{};
};

/// `mass_weight` is the time rule's.
Moduli step_moduli(const Material& material, const Relaxation& relaxation, double mass_weight);

}  // namespace kaname::materials
