#pragma once

#include <optional>

#include "core/point.hpp"
#include "precision/field.hpp"

namespace kaname::store {
class Archive;
}

namespace kaname::dynamics {

struct State;

/// The acceleration of every node as results report it: without what lies above a frequency, and with no
/// shift of phase. For that it is known only some steps late. Its memory does not depend on how many.
class CutOff {
 public:
  /// The gain is about 1/2 at `frequency`, in Hz. With none, or one near half the sampling rate or above, all
  /// passes at once. The state must outlive it.
  CutOff(const State& state, std::optional<double> frequency);

  /// That in force.
  std::optional<double> frequency() const { return frequency_; }
  /// The step that `field` is of. While that is negative, the field is zero.
  int step() const { return taken_ - 1 - delay_; }
  /// The total acceleration is `field` plus `base`.
  const precision::Field<double>& field() const;
  Point base() const;
  /// The total acceleration of the sticks' rows, if the state has any.
  const precision::Field<double>& floors() const;

  /// Takes in the state: once at the start, and once after each step. At the run's end, further calls take
  /// its last acceleration to last, and bring `step` up to the state's.
  void take();
  /// Saves it, or restores it after the state. Collective.
  void serialize(store::Archive& archive);

  /// A complex memory m' = pole m + a, of which the output takes the real part of `weight` m'.
  struct Resonance {
    double pole[2];
    double weight[2];
  };
  static constexpr int resonances = 3;

  /// What the filter keeps for a field.
  struct Channel {
    Kokkos::Array<precision::Field<double>, 2 * resonances> memories;
    precision::Field<double> output;
  };

 private:
  const State& state_;
  std::optional<double> frequency_;
  int delay_ = 0;
  int taken_ = 0;
  Kokkos::Array<Resonance, resonances> filter_{};
  Channel nodes_, floors_;
};

}  // namespace kaname::dynamics
