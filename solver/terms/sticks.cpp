#include "solver/terms/sticks.hpp"

namespace kaname::terms {

constexpr int directions = StickData::directions;

struct ReactionLoad {
  KANAME_INLINE Rigid operator()(int step, int footing) const {
    Sway loads[directions];
    for (int d = 0; d < directions; ++d)
      loads[d] = {data.reaction(step, footing, d).force, data.reaction(step, footing, d).moment};
    return data.load_of(loads, footing);
  }

  StickData data;
};

struct TangentLoad {
  KANAME_INLINE Rigid operator()(int step, int footing) const {
    const Rigid moved = fits(step, footing);
    Sway loads[directions];
    for (int d = 0; d < directions; ++d) {
      const double* tangent = data.reaction(step, footing, d).tangent;
      const Sway sway = data.sway_of(moved, footing, d);
      loads[d] = {tangent[0] * sway.shift + tangent[1] * sway.tilt,
                  tangent[1] * sway.shift + tangent[2] * sway.tilt};
    }
    return data.load_of(loads, footing);
  }

  StickData data;
  RigidFits fits;
};

namespace {

/// Makes a chain's first trial its accepted state, and adds the step's works by the trapezoidal rule.
KANAME_INLINE void accept_chain(const StickData& data, int footing, int direction, const Sway& displacement,
                                const Sway& velocity, const Sway& acceleration, double mean_ground) {
  const Floor* floors = data.floors.data() + data.places(footing).base();
  FloorState* last = data.states_of(0, footing, direction);
  const FloorState* next = data.states_of(1, footing, direction);
  ChainState& chain = data.chains(footing * directions + direction);
  StickEnergies sums{chain.energies.ground, chain.energies.stress, chain.energies.inertia};
  for (int i = data.places(footing).storeys; i >= 1; --i) {
    const Floor& floor = floors[i];
    const double own = next[i].displacement - last[i].displacement;
    const double drift = own - (next[i - 1].displacement - last[i - 1].displacement);
    const double moved = own + displacement.at(floor) - chain.displacement.at(floor);
    const double total = (acceleration.at(floor) + next[i].rates.acceleration + chain.acceleration.at(floor) +
                          last[i].rates.acceleration) /
                         2;
    const double speed = velocity.at(floor) + next[i].rates.velocity;
    sums.ground -= floor.mass * mean_ground * moved;
    sums.inertia += floor.mass * (total - mean_ground) * moved;
    sums.stress +=
        (storey_shear(floor, next[i], next[i - 1]) + storey_shear(floor, last[i], last[i - 1])) / 2 * drift +
        floor.drag * (next[i].rates.velocity + last[i].rates.velocity) / 2 * own;
    sums.kinetic += floor.mass * speed * speed / 2;
    for (int s = 0; s < 2; ++s)
      sums.strain += floor.stiffness[s] * next[i].springs[s] * next[i].springs[s] / 2;
    last[i] = next[i];
  }
  chain = {displacement, acceleration, sums};
}

}  // namespace

Sticks::Sticks(const fem::Level& level, const mesh::Part& part, std::span<const Stick> sticks,
               int steps_at_once)
    : footings_(level, part) {
  std::vector<Floor> floors;
  for (const mesh::Footing& footing : part.footings) {
    const Stick& stick = sticks[footing.building];
    places_.push_back({static_cast<int>(floors.size()), static_cast<int>(stick.storeys.size()),
                       std::sqrt((footing.second_moments[0] + footing.second_moments[1]) / footing.area),
                       std::cos(footing.angle), std::sin(footing.angle)});
    floors.emplace_back();
    std::ranges::copy(floors_of(stick), std::back_inserter(floors));
  }
  const std::size_t chain_rows = directions * floors.size(), chains = directions * places_.size();
  data_ = {level.rule(),
           precision::upload("stick places", places_),
           precision::upload("floors", floors),
           precision::upload("floor states", std::vector<FloorState>((steps_at_once + 1) * chain_rows)),
           precision::upload("floor scratch", std::vector<Storeys::Scratch>(chain_rows)),
           precision::upload("stick reactions", std::vector<Reaction>(steps_at_once * chains)),
           precision::upload("stick chains", std::vector<ChainState>(chains))};
  motion_ = precision::allocate<precision::Field<double>>("floor motion", rows(), 3);
}

void Sticks::add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const {
  if (set != fem::ElementSet::interface) return;
  const parallel::Phase phase("sticks");
  const int steps = out.count;
  const RigidFits fits = footings_.fit(trial.acceleration.first(steps));
  const StickData data = data_;
  precision::for_range(
      "stick trial", 0, static_cast<int>(data.chains.size()), KOKKOS_LAMBDA(int chain) {
        const int footing = chain / directions, d = chain % directions;
        for (int k = 0; k < steps; ++k)
          data.reaction(k, footing, d) = data.step(k, footing, d, data.sway_of(fits(k, footing), footing, d));
      });
  parallel::count_work(150.0 * steps * directions * rows(),
                       2.0 * steps * directions * rows() * sizeof(FloorState));
  footings_.spread(ReactionLoad{data}, out);
}

void Sticks::add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                         const precision::MultiSums& out) const {
  if (set != fem::ElementSet::interface) return;
  const parallel::Phase phase("sticks");
  footings_.spread(TangentLoad{data_, footings_.fit(in.first(out.count))}, out);
}

void Sticks::add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                         const precision::PerColumn<precision::Sums<float>>& out) const {
  if (set != fem::ElementSet::interface) return;
  const parallel::Phase phase("sticks");
  footings_.spread(TangentLoad{data_, footings_.fit(in.first(out.count))}, out);
}

void Sticks::commit(const precision::MultiVector& nodes, const Derivatives& base,
                    const precision::Triple<double>& last_acceleration) const {
  const parallel::Phase phase("sticks");
  const RigidFits fits = footings_.fit(nodes);
  const StickData data = data_;
  const precision::Triple<double> mean_ground = (base[2] + last_acceleration) * 0.5;
  precision::for_range(
      "accept sticks", 0, static_cast<int>(data.chains.size()), KOKKOS_LAMBDA(int chain) {
        const int footing = chain / directions, d = chain % directions;
        Sway sways[3];
        for (int r = 0; r < 3; ++r) sways[r] = data.sway_of(fits(r, footing), footing, d);
        const StickPlace& place = data.places(footing);
        if (d < 2) sways[2].shift += place.along(d, base[2]);
        data.step(0, footing, d, sways[2]);
        accept_chain(data, footing, d, sways[0], sways[1], sways[2], d < 2 ? place.along(d, mean_ground) : 0);
      });
  const precision::MultiVector motion = motion_;
  precision::for_range(
      "floor motion", 0, 3 * static_cast<int>(places_.size()), KOKKOS_LAMBDA(int item) {
        const int footing = item / 3, r = item % 3;
        const StickPlace& place = data.places(footing);
        const Rigid rigid = fits(r, footing);
        motion[r].store(place.first, rigid.angular);
        for (int i = 0; i <= place.storeys; ++i) {
          precision::Triple<double> total = rigid.linear + base[r];
          for (int d = 0; d < 2; ++d) {
            const FloorState& own = data.states_of(0, footing, d)[i];
            const double swayed = r == 0   ? own.displacement
                                  : r == 1 ? own.rates.velocity
                                           : own.rates.acceleration;
            total = total + place.axis(d) *
                                (data.sway_of(rigid, footing, d).tilt * data.floors(place.base() + i).height +
                                 swayed);
          }
          motion[r].store(place.base() + i, total);
        }
      });
}

}  // namespace kaname::terms
