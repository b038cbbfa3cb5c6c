#pragma once

#include "solver/terms/footings.hpp"
#include "solver/terms/storeys.hpp"
#include "solver/terms/term.hpp"

namespace kaname::terms {

/// Where a footing's rows are. Its first holds its rotation, the next its centre, and the others its floors.
struct StickPlace {
  KANAME_INLINE int base() const { return first + 1; }
  /// The direction of its chain 0 or 1.
  KANAME_INLINE precision::Triple<double> axis(int direction) const {
    return {direction == 0 ? cosine : -sine, direction == 0 ? sine : cosine, 0};
  }
  KANAME_INLINE double along(int direction, const precision::Triple<double>& vector) const {
    return axis(direction)[0] * vector[0] + axis(direction)[1] * vector[1];
  }

  int first = 0;
  int storeys = 0;
  double gyration = 0;  ///< The polar radius, at which a twist counts as a displacement.
  double cosine = 1;    ///< Of its walls' angle.
  double sine = 0;
};

/// Of a stick in one direction, in J, and relative to a rigid base.
struct StickEnergies {
  double ground = 0;  ///< The work so far of that base's acceleration.
  double stress = 0;  ///< That against the springs and dashpots, like `inertia`.
  double inertia = 0;
  double kinetic = 0;
  double strain = 0;
};

/// What a direction carries from step to step, beside its floors.
struct ChainState {
  Sway displacement;  ///< Relative to a rigid base.
  Sway acceleration;  ///< Total.
  StickEnergies energies;
};

/// The sticks' numbers, for a kernel to capture. A chain is a stick along one of its walls, or in twist.
struct StickData {
  static constexpr int directions = 3;

  /// What a direction sees of a rigid motion.
  KANAME_INLINE Sway sway_of(const Rigid& motion, int footing, int direction) const {
    const StickPlace& place = places(footing);
    if (direction == 2) return {place.gyration * motion.angular[2], 0};
    return {place.along(direction, motion.linear),
            place.along(direction, {motion.angular[1], -motion.angular[0], 0})};
  }

  /// The transpose, for all three.
  KANAME_INLINE Rigid load_of(const Sway (&loads)[directions], int footing) const {
    const StickPlace& place = places(footing);
    const auto lean = place.axis(0) * loads[0].tilt + place.axis(1) * loads[1].tilt;
    return {place.axis(0) * loads[0].shift + place.axis(1) * loads[1].shift,
            {-lean[1], lean[0], place.gyration * loads[2].shift}};
  }

  /// A chain's base and floors: as accepted in slot 0, and after each trial step in the next ones.
  KANAME_INLINE FloorState* states_of(int slot, int footing, int direction) const {
    return states.data() + (std::size_t{directions} * slot + direction) * floors.size() +
           places(footing).base();
  }

  /// From a slot to the next.
  KANAME_INLINE Reaction step(int slot, int footing, int direction, const Sway& acceleration) const {
    const StickPlace& place = places(footing);
    return Storeys(rule, floors.data() + place.base(), place.storeys, states_of(slot, footing, direction),
                   states_of(slot + 1, footing, direction),
                   scratch.data() + direction * floors.size() + place.base())
        .solve(acceleration);
  }

  KANAME_INLINE Reaction& reaction(int step, int footing, int direction) const {
    return reactions((step * places.size() + footing) * directions + direction);
  }

  fem::TimeRule rule;
  precision::Array<StickPlace> places;
  precision::Array<Floor> floors;  ///< By row.
  precision::Array<FloorState> states;
  precision::Array<Storeys::Scratch> scratch;
  precision::Array<Reaction> reactions;
  precision::Array<ChainState> chains;
};

/// Shear buildings on the footings of a part. Their floors are eliminated within each evaluation, so the
/// solver sees only a force on each footing and its tangent. That is small beside the footing's own, so the
/// preconditioner does without it. The floors' vertical inertia, which is not, lies on the footings' faces.
/// Every rank that has a part of a footing computes its whole stick. All functions are collective.
class Sticks : public Term {
 public:
  /// `sticks` are indexed by the footings' buildings.
  Sticks(const fem::Level& level, const mesh::Part& part, std::span<const Stick> sticks, int steps_at_once);

  void add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override;
  void add_inertia(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override {
    add_force(set, trial, out);
  }
  void add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                   const precision::MultiSums& out) const override;
  void add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                   const precision::PerColumn<precision::Sums<float>>& out) const override;

  using Derivatives = Kokkos::Array<precision::Triple<double>, 3>;

  /// Ends a step, given the nodes' displacement, velocity and acceleration, those of a rigid base that they
  /// are relative to, and that base's acceleration a step before.
  void commit(const precision::MultiVector& nodes, const Derivatives& base,
              const precision::Triple<double>& last_acceleration) const;

  /// The total displacement, velocity or acceleration of each row.
  const precision::Field<double>& motion(int derivative) const { return motion_[derivative]; }
  const StickData& data() const { return data_; }
  const std::vector<StickPlace>& places() const { return places_; }
  int rows() const { return static_cast<int>(data_.floors.size()); }

 private:
  Footings footings_;
  std::vector<StickPlace> places_;
  StickData data_;
  precision::MultiVector motion_;
};

}  // namespace kaname::terms
