#pragma once

#include "solver/dynamics/earth_pressure.hpp"
#include "solver/dynamics/loads.hpp"
#include "solver/terms/dashpots.hpp"
#include "solver/terms/solid.hpp"
#include "solver/terms/sticks.hpp"

namespace kaname::store {
class Archive;
}

namespace kaname::dynamics {

/// All that one step hands to the next.
struct State {
  /// At rest, with any history that gravity has `settled` the soil to. Collective.
  State(const Model& model, const Motion& input, int steps_at_once, const terms::SoilMemory& settled = {});
  State(const State&) = delete;

  /// Fills in the velocities and total accelerations that go with a trial's increments.
  void complete_trial(const terms::Trial& trial, const precision::PerColumn<Input>& inputs) const;

  /// Sets the last of the next steps' increments to that of a steady acceleration, after those before it.
  void guess_last(const precision::MultiVector& increments) const;

  /// For each step, the loads less the force that the stresses would have if nothing moved any more.
  /// Collective.
  void unbalanced_loads(const precision::Array<int>& loaded_nodes, const precision::PerColumn<Input>& inputs,
                        const precision::MultiSums& loads) const;

  /// Ends a step. Collective.
  void commit(const precision::Field<double>& increment, const Input& input);

  /// Saves it, or restores it over a state at rest. Defines the archive's nodes and elements. Collective.
  void serialize(store::Archive& archive);

  const Model& model;
  int steps_done = 0;
  Input last_input;  ///< That of the step just done; with no forces at the start.
  Motion base;       ///< What the fields are relative to: a rigid base's motion, or nothing.
  precision::Field<double> displacement;
  precision::Field<double> velocity;
  precision::Field<double> acceleration;
  precision::Field<double> auxiliary;  ///< See `fem::Rates`.
  terms::Solid solid;
  terms::Dashpots dashpots;
  std::optional<terms::Sticks> sticks;  ///< On all ranks or on none.
  EarthPressure earth_pressure;
  terms::Terms all_terms;
  terms::SpringForces springs;
  /// Sand softens once a step has found its equilibrium. This rank's part of what that added to
  /// `springs.total`.
  std::optional<precision::Sums<double>> renewal;
  precision::Field<double> stillness;  ///< Zeros, if there is a `renewal`.
  /// This rank's part of the force that each mechanism will have relaxed by the next step's end.
  precision::Field<double> relaxed[materials::mechanisms];
};

}  // namespace kaname::dynamics
