#pragma once

#include <cmath>
#include <vector>

namespace kaname::terms {

/// A storey and the floor on top of it.
struct Storey {
  double height = 0;
  double mass = 0;
  double stiffness = 0;
  double yield_force = HUGE_VAL;
};

/// A shear building, alike along its two walls. With no storeys, its foundation is only watched.
struct Stick {
  std::vector<Storey> storeys;  ///< From the ground up.
  double hardening = 0;         ///< The stiffness after yield, over that before.
  double ultimate_over_yield = HUGE_VAL;
  double damping = 0;  ///< Rayleigh's, in the first two modes.

  double height() const;
  double mass() const;
};

/// Of a stick on a fixed base.
struct Modes {
  explicit Modes(const Stick& stick);

  double period = 0;
  double second_period = 0;  ///< A third of the first for one storey.
  double mass = 0;           ///< The effective one of the first mode, like `height`.
  double height = 0;
};

}  // namespace kaname::terms
