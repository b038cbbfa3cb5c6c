#include "solver/observers/energy.hpp"

#include <bit>

#include "parallel/store/archive.hpp"
#include "precision/loops.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/krylov/vectors.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::observers {

using dynamics::State;

struct DashpotFace {
  int nodes[6];
  precision::Triple<double> weight;  ///< Its viscosity, or else its mass.
};

using precision::Array;
using precision::Field;
using Vector = precision::Triple<double>;

enum Account { of_input, of_stress, of_dashpots, of_inertia, accounts };

/// This rank's part of the work so far, which stays on the device.
struct Books {
  /// Adds `factor` times the last `sum`.
  void enter(Account account, double factor) const {
    const Array<double> totals = work;
    const precision::Scalars<double> last = sum;
    precision::for_range(
        "enter work", 0, 1, KOKKOS_LAMBDA(int) { totals(account) += factor * *last; });
  }

  /// The same for the sum of `kernel(i, sum)`, with i from 0 to before `count`.
  template <class Kernel>
  void add(Account account, double factor, std::size_t count, const Kernel& kernel) const {
    if (count == 0) return;
    precision::reduce("work", precision::range_policy(0, static_cast<int>(count)), kernel, sum.view());
    enter(account, factor);
  }

  Array<double> work{"work", accounts};  ///< That of inertia is not summed under the trapezoid.
  precision::Scalars<double> sum;
};

namespace {

/// What a step did: its increment of displacement, and its mean velocity and acceleration.
struct StepMotion {
  Field<double> increment, velocity, acceleration;
};

/// Sets the last `sum` to a . W b, over faces of which there are some.
void face_form(const Books& books, const Array<DashpotFace>& faces, const Field<double>& a,
               const Field<double>& b) {
  precision::reduce(
      "face work", precision::range_policy(0, static_cast<int>(faces.size())),
      KOKKOS_LAMBDA(int face, double& sum) {
        Vector v[6];
        Vector f[6];
        for (int n = 0; n < 6; ++n) v[n] = b.load<1>(faces(face).nodes[n]);
        fem::face_product(v, f);
        for (int n = 0; n < 6; ++n) {
          const Vector moved = a.load<1>(faces(face).nodes[n]);
          for (int c = 0; c < 3; ++c) sum += faces(face).weight[c] / 180 * f[n][c] * moved[c];
        }
      },
      books.sum.view());
}

void add_face_work(const Books& books, Account account, const Array<DashpotFace>& faces,
                   const Field<double>& increment, const Field<double>& rate) {
  if (faces.size() == 0) return;
  face_form(books, faces, increment, rate);
  books.enter(account, 1);
}

void add_half_load_work(const Books& books, const dynamics::Input& input, const Field<double>& increment) {
  const Array<int> nodes = input.nodes;
  const Array<Point> forces = input.forces;
  books.add(
      of_input, 0.5, forces.size(), KOKKOS_LAMBDA(int i, double& sum) {
        sum += dot(precision::bit_cast<Vector>(forces(i)), increment.load<1>(nodes(i)));
      });
}

void add_half_ground_work(const Books& books, const Array<Point>& masses, const Point& acceleration,
                          const Field<double>& increment) {
  const auto a = precision::bit_cast<Vector>(acceleration);
  books.add(
      of_input, 0.5, masses.size(), KOKKOS_LAMBDA(int node, double& sum) {
        const auto mass = precision::bit_cast<Vector>(masses(node));
        for (int c = 0; c < 3; ++c) sum -= mass[c] * a[c] * increment.load<1>(node)[c];
      });
}

/// Replaces `force`, this rank's part of that of the true stresses, with the present one, and adds the work
/// of their mean.
void renew_stress_force(const Books& books, const State& state, const Field<double>& force,
                        const Field<double>& increment) {
  const terms::SpringForces springs = state.springs;
  Kokkos::Array<Field<double>, materials::mechanisms> relaxed;
  Kokkos::Array<double, materials::mechanisms> growth{};
  for (int l = 0; l < materials::mechanisms; ++l) {
    relaxed[l] = state.relaxed[l];
    growth[l] = 1 / state.model.relaxation.decay[l];
  }
  const bool is_renewed = state.renewal.has_value();
  const precision::Sums<double> renewal = state.renewal.value_or(springs.total);
  books.add(
      of_stress, 1, force.nodes(), KOKKOS_LAMBDA(int node, double& sum) {
        // The state holds what will have relaxed a step later, so that step is undone.
        Vector now = springs.total.load<1>(node);
        if (is_renewed) now = now - renewal.load<1>(node);
        for (int l = 0; l < materials::mechanisms; ++l) {
          now = now - (relaxed[l].load<1>(node) - springs.feed[l].load<1>(node)) * growth[l];
        }
        sum += dot(force.load<1>(node) + now, increment.load<1>(node)) / 2;
        force.store(node, now);
      });
}

/// Those that have any of a weight.
std::vector<DashpotFace> dashpot_faces(const dynamics::Model& model, Point fem::Dashpot::*weight) {
  std::vector<DashpotFace> faces;
  for (const fem::Dashpot& dashpot : model.body.dashpots) {
    if (norm(dashpot.*weight) == 0) continue;
    const std::vector<int> n = model.level.dof_map().face_nodes(dashpot.element, dashpot.corners);
    faces.push_back({{n[0], n[1], n[2], n[3], n[4], n[5]}, precision::bit_cast<Vector>(dashpot.*weight)});
  }
  return faces;
}

/// Over all ranks.
terms::StickEnergies stick_energies(const State& state) {
  if (!state.sticks) return {};
  std::array<double, 5> sums{};
  const std::vector<terms::ChainState> chains = precision::download(state.sticks->data().chains);
  for (std::size_t k = 0; k < chains.size(); ++k) {
    if (!state.model.problem.part.footings[k / terms::StickData::directions].is_own) continue;
    const auto own = std::bit_cast<decltype(sums)>(chains[k].energies);
    std::ranges::transform(sums, own, sums.begin(), std::plus());
  }
  state.model.level.comm().sum(sums);
  return std::bit_cast<terms::StickEnergies>(sums);
}

std::vector<double> stated_over_step_moduli(const dynamics::Model& model) {
  std::vector<double> scales;
  for (std::size_t m = 0; m < model.body.moduli.size(); ++m) {
    scales.push_back(model.problem.materials[m].shear_modulus() / model.body.moduli[m].shear);
  }
  return scales;
}

}  // namespace

struct EnergyBalance::Parts {
  explicit Parts(const State& state)
      : state(state),
        faces(precision::upload("dashpot faces", dashpot_faces(state.model, &fem::Dashpot::viscosity))),
        heavy_faces(precision::upload("heavy faces", dashpot_faces(state.model, &fem::Dashpot::mass))),
        masses(precision::upload("nodal masses", state.model.has_rigid_base() ? state.model.nodal_masses()
                                                                              : std::vector<Point>())),
        scales(precision::upload("modulus scales", stated_over_step_moduli(state.model))),
        stress_force("last stress force", state.model.level.nodes()),
        displacement("last displacement", state.model.level.nodes()),
        velocity("last velocity", state.model.level.nodes()),
        acceleration("last acceleration", state.model.level.nodes()) {
    remember();
  }

  void remember() {
    displacement.assign(state.displacement);
    velocity.assign(state.velocity);
    acceleration.assign(state.acceleration);
    ground_acceleration = state.base.acceleration;
    input = state.last_input;
  }

  bool rule_dissipates() const { return !state.model.body.rule.is_trapezoid(); }

  /// Over all ranks.
  std::vector<double> total_work() const {
    std::vector<double> work = precision::download(books.work);
    state.model.level.comm().sum(work);
    return work;
  }

  const State& state;
  Array<DashpotFace> faces, heavy_faces;
  Array<Point> masses;
  Array<double> scales;

  // At the last step's end.
  Field<double> stress_force;
  Field<double> displacement, velocity, acceleration;
  Point ground_acceleration{};
  dynamics::Input input;

  Books books;
};

EnergyBalance::EnergyBalance(const State& state) : parts_(std::make_unique<Parts>(state)) {}
EnergyBalance::~EnergyBalance() = default;

void EnergyBalance::add_step() {
  Parts& p = *parts_;
  const State& state = p.state;
  const StepMotion step{p.displacement, p.velocity, p.acceleration};
  krylov::combine(step.increment, 1, state.displacement, -1, p.displacement);
  krylov::combine(step.velocity, 0.5, state.velocity, 0.5, p.velocity);
  krylov::combine(step.acceleration, 0.5, state.acceleration, 0.5, p.acceleration);
  add_half_load_work(p.books, p.input, step.increment);
  add_half_load_work(p.books, state.last_input, step.increment);
  add_half_ground_work(p.books, p.masses, p.ground_acceleration + state.base.acceleration, step.increment);
  renew_stress_force(p.books, state, p.stress_force, step.increment);
  add_face_work(p.books, of_dashpots, p.faces, step.increment, step.velocity);
  if (p.rule_dissipates()) {
    terms::mass_product(state.model.level, step.increment, step.acceleration, p.books.sum);
    p.books.enter(of_inertia, 1);
    add_face_work(p.books, of_inertia, p.heavy_faces, step.increment, step.acceleration);
  }
  p.remember();
}

Energies EnergyBalance::energies() const {
  const State& state = parts_->state;
  const fem::Level& level = state.model.level;
  terms::mass_product(level, state.velocity, state.velocity, parts_->books.sum);
  std::array<double, 2> stored{parts_->books.sum.fetch() / 2,
                               terms::stored_energy(state.solid, parts_->scales, state.displacement)};
  if (parts_->heavy_faces.size() > 0) {
    face_form(parts_->books, parts_->heavy_faces, state.velocity, state.velocity);
    stored[0] += parts_->books.sum.fetch() / 2;
  }
  level.comm().sum(stored);
  const std::vector<double> work = parts_->total_work();
  const terms::StickEnergies sticks = stick_energies(state);
  const double kinetic = stored[0] + sticks.kinetic, strain = stored[1] + sticks.strain;
  const double numerical = parts_->rule_dissipates() ? work[of_inertia] + sticks.inertia - kinetic : 0;
  return {work[of_input] + sticks.ground,
          kinetic,
          strain,
          work[of_stress] + sticks.stress - strain + numerical,
          work[of_dashpots],
          numerical};
}

void EnergyBalance::serialize(store::Archive& archive) {
  Parts& p = *parts_;
  std::vector<double> work = p.total_work();
  archive.common("energy/work", work);
  if (!archive.restoring()) return;
  renew_stress_force(p.books, p.state, p.stress_force, p.displacement);
  if (!p.state.model.level.comm().is_root()) work.clear();
  work.resize(accounts);
  p.books.work = precision::upload("work", work);
  p.remember();
}

}  // namespace kaname::observers
