#pragma once

#include <vector>

#include "solver/fem/time_rule.hpp"
#include "solver/terms/stick.hpp"

/// A stick's storeys in one direction, over one step, under a given motion of their base.
namespace kaname::terms {

/// A floor and the storey below it, which is two springs with sliders and a dashpot side by side.
struct Floor {
  double height = 0;  ///< Over the base.
  double mass = 0;
  double drag = 0;  ///< Of Rayleigh's damping, the part that follows the mass. It too acts against the base.
  double viscosity = 0;
  double stiffness[2]{};
  double radius[2]{};  ///< How far each spring stretches before it slides.
};

/// The base, which is all zeros, and then the floors.
std::vector<Floor> floors_of(const Stick& stick);

/// Relative to where the base, as a rigid body, would take the floor.
struct FloorState {
  double displacement = 0;
  fem::Rates<double> rates;
  double springs[2]{};
};

/// The base's translation and its tilt, or a rate of them.
struct Sway {
  double shift = 0;
  double tilt = 0;

  KANAME_INLINE double at(const Floor& floor) const { return shift + tilt * floor.height; }
};

/// What it takes to move the base.
struct Reaction {
  double force = 0;
  double moment = 0;
  double tangent[3]{};  ///< Of the force by the shift, of either by the other, and of the moment by the tilt.
};

KANAME_INLINE double storey_shear(const Floor& floor, const FloorState& state, const FloorState& below) {
  return floor.stiffness[0] * state.springs[0] + floor.stiffness[1] * state.springs[1] +
         floor.viscosity * (state.rates.velocity - below.rates.velocity);
}

/// Newton's iteration on a chain of floors. All lists begin with the base.
class Storeys {
 public:
  struct Scratch {
    double increment, correction, residual, link, pivot;
  };

  KANAME_INLINE Storeys(const fem::TimeRule& rule, const Floor* floors, int top, const FloorState* last,
                        FloorState* next, Scratch* scratch)
      : rule_(rule), floors_(floors), top_(top), last_(last), next_(next), scratch_(scratch) {}

  /// Fills in `next`, in equilibrium with the base's total acceleration at the step's end.
  KANAME_INLINE Reaction solve(const Sway& acceleration) const {
    constexpr int max_iterations = 50, max_cuts = 40;
    constexpr double settled = 1e-24;
    for (int i = 0; i <= top_; ++i) scratch_[i] = {};
    evaluate(acceleration, 0);
    const double first = correct();
    double descent = first;
    for (int iteration = 0; iteration < max_iterations && descent > settled * first; ++iteration) {
      // The energy is convex, so any length at which it still falls is safe.
      double length = 1;
      for (int cut = 0; evaluate(acceleration, length) < -1e-6 * descent && cut < max_cuts; ++cut)
        length /= 2;
      for (int i = 1; i <= top_; ++i) scratch_[i].increment += length * scratch_[i].correction;
      descent = correct();
    }
    return react(acceleration);
  }

 private:
  /// Moves the floors so far along the correction. Gives the residual's product with that.
  KANAME_INLINE double evaluate(const Sway& acceleration, double length) const {
    double below = 0, slope = 0;
    for (int i = 1; i <= top_; ++i) {
      const Floor& floor = floors_[i];
      Scratch& own = scratch_[i];
      FloorState& state = next_[i];
      const double moved = own.increment + length * own.correction;
      state.displacement = last_[i].displacement + moved;
      state.rates = rule_.after(last_[i].rates, moved);
      own.link = rule_.damping_weight() * floor.viscosity;
      for (int s = 0; s < 2; ++s) {
        const double stretch = last_[i].springs[s] + (moved - below), radius = floor.radius[s];
        state.springs[s] = stretch > radius ? radius : stretch < -radius ? -radius : stretch;
        if (state.springs[s] == stretch) own.link += floor.stiffness[s];
      }
      const double shear = storey_shear(floor, state, next_[i - 1]);
      own.residual = -floor.mass * (acceleration.at(floor) + state.rates.acceleration) -
                     floor.drag * state.rates.velocity - shear;
      scratch_[i - 1].residual += shear;
      slope += own.residual * own.correction + shear * scratch_[i - 1].correction;
      below = moved;
    }
    return slope;
  }

  /// The share of a floor's load that passes to the one below, as the tangent is eliminated from the top.
  KANAME_INLINE double passed_down(int i) const {
    return i <= top_ ? scratch_[i].link / scratch_[i].pivot : 0;
  }

  /// Solves for the correction, and gives its product with the residual.
  KANAME_INLINE double correct() const {
    double load = 0, descent = 0;
    for (int i = top_; i >= 1; --i) {
      Scratch& own = scratch_[i];
      const double share = passed_down(i + 1);
      own.pivot = rule_.mass_weight() * floors_[i].mass + rule_.damping_weight() * floors_[i].drag +
                  own.link + (i < top_ ? scratch_[i + 1].link * (1 - share) : 0);
      own.correction = load = own.residual + share * load;
      descent += load * load / own.pivot;
    }
    for (int i = 1; i <= top_; ++i) {
      Scratch& own = scratch_[i];
      own.correction = (own.correction + own.link * scratch_[i - 1].correction) / own.pivot;
    }
    return descent;
  }

  KANAME_INLINE Reaction react(const Sway& acceleration) const {
    Reaction sum;
    double of_shift = 0, of_tilt = 0;
    for (int i = top_; i >= 1; --i) {
      const Floor& floor = floors_[i];
      const double force = floor.mass * (acceleration.at(floor) + next_[i].rates.acceleration);
      const double inertia = rule_.mass_weight() * floor.mass, pivot = scratch_[i].pivot;
      of_shift = inertia + passed_down(i + 1) * of_shift;
      of_tilt = inertia * floor.height + passed_down(i + 1) * of_tilt;
      sum.force += force;
      sum.moment += force * floor.height;
      sum.tangent[0] += inertia - of_shift * of_shift / pivot;
      sum.tangent[1] += inertia * floor.height - of_shift * of_tilt / pivot;
      sum.tangent[2] += inertia * floor.height * floor.height - of_tilt * of_tilt / pivot;
    }
    return sum;
  }

  fem::TimeRule rule_;
  const Floor* floors_;
  int top_;
  const FloorState* last_;
  FloorState* next_;
  Scratch* scratch_;
};

}  // namespace kaname::terms
