#pragma once

#include <array>
#include <string>
#include <vector>

namespace kaname::materials {

enum class SoilModel { elastic, ramberg_osgood, darendeli, gqh, table, liquefiable };

/// Secant G/G0 at an engineering shear strain.
struct CurvePoint {
  double strain = 0;
  double ratio = 0;
};

/// The damping ratio of a whole cycle at an engineering shear strain.
struct DampingPoint {
  double strain = 0;
  double damping = 0;
};

/// Whether loops follow Masing's rules, or are made thinner so as to follow a damping curve.
enum class Hysteresis { masing, reduced };

/// The most yielding springs that a soil may have.
inline constexpr int max_springs = 64;

/// What a liquefiable soil has beside its speeds.
struct Sand {
  double blow_count = 0;  ///< (N1)60cs.
  /// The cyclic stress ratio that liquefies it in 15 cycles. Once it is confined, always set.
  double resistance = 0;
  double vertical_stress = 0;  ///< Effective, Pa.
  bool is_saturated = false;   ///< If not, it has no pore pressure.
  double contraction = 0;      ///< How fast it loses effective stress, as fitted to `resistance`.
};

struct Material {
  std::string name;
  double vs = 0;  ///< At the damping band's reference frequency, like `vp`.
  double vp = 0;
  double density = 0;
  double damping = 0;  ///< Small-strain ratio, at most `max_small_strain_damping`.
  SoilModel model = SoilModel::elastic;
  double reference_strain = 0;                 ///< Engineering shear strain at which G/G0 = 1/2.
  double max_damping = 0;                      ///< Of the loops, as G/G0 goes to 0; between 0 and 0.45.
  int springs = 20;                            ///< From 4 to `max_springs`.
  double strength = 0;                         ///< In shear, Pa. Darendeli's soil may have none.
  std::array<double, 5> theta{0, 0, 1, 1, 1};  ///< Of GQ/H; these make a hyperbola.
  std::vector<CurvePoint> curve;               ///< Of a table, by ascending strain.
  std::vector<DampingPoint> damping_curve;     ///< Likewise; may be empty.
  Hysteresis hysteresis = Hysteresis::masing;
  double mean_stress = 0;  ///< The confinement, Pa, that the values above were derived from, if any.
  int band_of = -1;        ///< For a soil's second and further bands of depth, the number of its first.
  Sand sand;

  double shear_modulus() const { return density * vs * vs; }
  double bulk_modulus() const { return density * (vp * vp - 4 * vs * vs / 3); }
  bool yields() const { return model != SoilModel::elastic; }
  bool liquefies() const { return model == SoilModel::liquefiable && sand.is_saturated; }
  bool has_reduced_loops() const { return yields() && hysteresis == Hysteresis::reduced; }
};

inline constexpr double max_small_strain_damping = 0.2;

/// The frequencies, in Hz, between which small-strain damping is constant. `high / low` is at most 300.
struct DampingBand {
  double low = 0.2;
  double high = 20;
  double reference = 2;  ///< Where waves travel at the materials' stated speeds.
};

}  // namespace kaname::materials
