#include "solver/dynamics/state.hpp"

#include "solver/krylov/vectors.hpp"

namespace kaname::dynamics {
namespace {

using precision::Field;
using precision::Triple;

/// The fields of a state's rates, for a kernel to capture.
struct RateFields {
  explicit RateFields(const State& state)
      : velocity(state.velocity), acceleration(state.acceleration), auxiliary(state.auxiliary) {}

  KANAME_INLINE fem::Rates<Triple<precision::Lanes<double>>> load(int i) const {
    return {velocity.load(i), acceleration.load(i), auxiliary.load(i)};
  }

  Field<double> velocity, acceleration, auxiliary;
};

/// Sets out to `kept` times itself, plus `added`.
void add_sums(const precision::Sums<double>& out, double kept, const precision::Sums<double>& added) {
  precision::for_range(
      "add sums", 0, out.items(),
      KOKKOS_LAMBDA(int node) { out.store(node, out.load<1>(node) * kept + added.load<1>(node)); });
}

/// Sets this rank's part of the springs' force at the end of an increment that is not committed yet.
void balanced_force(const State& state, const Field<double>& increment,
                    const precision::Sums<double>& force) {
  add_sums(force, 0, state.springs.total);
  const terms::Trial trial{{{increment}, 1}, {}, {{state.stillness}, 1}, false};
  for (const fem::ElementSet set : {fem::ElementSet::interface, fem::ElementSet::interior})
    state.solid.add_force(set, trial, {{force}, 1});
}

}  // namespace

State::State(const Model& model, const Motion& input, int steps_at_once, const terms::SoilMemory& settled)
    : model(model),
      base(model.has_rigid_base() ? input : Motion{}),
      displacement("displacement", model.level.nodes()),
      velocity("velocity", model.level.nodes()),
      acceleration("acceleration", model.level.nodes()),
      auxiliary("auxiliary acceleration", model.level.nodes()),
      solid(model.level, model.body, model.laws, steps_at_once, model.problem.gravity ? &settled : nullptr),
      dashpots(model.level),
      earth_pressure(model),
      all_terms{model.level, {&dashpots, &solid}},
      springs{.total = {"spring force", model.level.nodes()}} {
  for (int l = 0; l < materials::mechanisms; ++l) {
    springs.feed[l] = {"relaxation feed", model.level.nodes()};
    relaxed[l] = {"relaxed force", model.level.nodes()};
  }
  if (std::ranges::any_of(model.problem.materials, &materials::Material::liquefies)) {
    renewal.emplace("renewed force", model.level.nodes());
    stillness = {"no acceleration", model.level.nodes()};
  }
  if (!model.problem.sticks.empty())
    all_terms.all.push_back(
        &sticks.emplace(model.level, model.problem.part, model.problem.sticks, steps_at_once));
  std::vector<Point> lag(model.level.nodes());
  for (int node = 0; node < lag.size(); ++node) {
    lag[node] = fem::free_part(held_axes(model.body, model.level.dof_map(), node), -1 * base.acceleration);
  }
  acceleration.upload(lag);
  auxiliary.upload(lag);
}

void State::complete_trial(const terms::Trial& trial, const precision::PerColumn<Input>& inputs) const {
  const int steps = trial.increment.count;
  precision::PerColumn<Triple<double>> of_base;
  for (int k = 0; model.has_rigid_base() && k < steps; ++k) {
    of_base[k] = precision::bit_cast<Triple<double>>(inputs[k].motion.acceleration);
  }
  const fem::TimeRule rule = model.body.rule;
  const RateFields last(*this);
  precision::for_lanes<double>(
      "trial motion", velocity.items(), KOKKOS_LAMBDA(int i) {
        auto rates = last.load(i);
        for (int k = 0; k < steps; ++k) {
          rates = rule.after(rates, trial.increment[k].load(i));
          const auto a = rates.acceleration;
          trial.velocity[k].store(i, rates.velocity);
          trial.acceleration[k].store(
              i, decltype(a){a[0] + of_base[k][0], a[1] + of_base[k][1], a[2] + of_base[k][2]});
        }
      });
  parallel::count_work(45.0 * steps * velocity.items(), (3 + 3 * steps) * velocity.bytes());
}

void State::guess_last(const precision::MultiVector& increments) const {
  const fem::TimeRule rule = model.body.rule;
  const RateFields now(*this);
  const int last = increments.count - 1;
  precision::for_lanes<double>(
      "guess increment", velocity.items(), KOKKOS_LAMBDA(int i) {
        auto rates = now.load(i);
        for (int k = 0; k < last; ++k) rates = rule.after(rates, increments[k].load(i));
        increments[last].store(i, rule.guess(rates));
      });
  parallel::count_work((9.0 + 45 * last) * velocity.items(), (4 + last) * velocity.bytes());
}

void State::unbalanced_loads(const precision::Array<int>& loaded_nodes,
                             const precision::PerColumn<Input>& inputs,
                             const precision::MultiSums& loads) const {
  const terms::SpringForces forces = springs;
  Kokkos::Array<Field<double>, materials::mechanisms> memories;
  Kokkos::Array<double, materials::mechanisms> decay;
  for (int l = 0; l < materials::mechanisms; ++l)
    std::tie(memories[l], decay[l]) = std::pair(relaxed[l], model.relaxation.decay[l]);
  precision::for_range(
      "held forces", 0, velocity.items(), KOKKOS_LAMBDA(int node) {
        Triple<double> memory[materials::mechanisms];
        for (int k = 0; k < loads.count; ++k) {
          Triple<double> load = forces.total.load<1>(node) * -1.0;
          for (int l = 0; l < materials::mechanisms; ++l) {
            memory[l] =
                k == 0 ? memories[l].load<1>(node) : memory[l] * decay[l] + forces.feed[l].load<1>(node);
            load = load + memory[l];
          }
          loads[k].store(node, load);
        }
      });
  for (int k = 0; k < loads.count; ++k) {
    const precision::Array<Point> applied = inputs[k].forces;
    precision::for_range(
        "applied loads", 0, static_cast<int>(loaded_nodes.size()), KOKKOS_LAMBDA(int i) {
          loads[k].store(loaded_nodes(i),
                         loads[k].load<1>(loaded_nodes(i)) + precision::bit_cast<Triple<double>>(applied(i)));
        });
  }
  model.level.complete(loads);
  parallel::count_work(9.0 * materials::mechanisms * loads.count * velocity.items(),
                       materials::mechanisms * (velocity.bytes() + forces.total.bytes()) +
                           (1 + loads.count) * forces.total.bytes());
}

void State::commit(const Field<double>& increment, const Input& input) {
  const fem::TimeRule rule = model.body.rule;
  const Field<double> u = displacement;
  const RateFields fields(*this);
  precision::for_lanes<double>(
      "accept motion", u.items(), KOKKOS_LAMBDA(int i) {
        const auto rates = rule.after(fields.load(i), increment.load(i));
        u.store(i, u.load(i) + increment.load(i));
        fields.velocity.store(i, rates.velocity);
        fields.acceleration.store(i, rates.acceleration);
        fields.auxiliary.store(i, rates.auxiliary);
      });
  parallel::count_work(45.0 * u.items(), 9 * u.bytes());
  if (renewal) balanced_force(*this, increment, *renewal);
  solid.commit(increment, displacement, springs);
  earth_pressure.add(solid.memory(), springs.total);
  if (renewal) add_sums(*renewal, -1, springs.total);
  for (int l = 0; l < materials::mechanisms; ++l)
    krylov::combine(relaxed[l], model.relaxation.decay[l], relaxed[l], 1, springs.feed[l]);
  const auto base_before = precision::bit_cast<Triple<double>>(base.acceleration);
  if (model.has_rigid_base()) base = input.motion;
  if (sticks) {
    sticks->commit({{displacement, velocity, acceleration}, 3},
                   precision::bit_cast<terms::Sticks::Derivatives>(base), base_before);
  }
  last_input = input;
  ++steps_done;
}

}  // namespace kaname::dynamics
