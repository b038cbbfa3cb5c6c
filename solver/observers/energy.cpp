#include "solver/observers/energy.hpp"

#include "parallel/store/archive.hpp"
#include "precision/loops.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/krylov/vectors.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::observers {

using dynamics::State;

struct DashpotFace {
  int nodes[6];
  precision::Triple<double> viscosity;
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

void add_dashpot_work(const Books& books, const Array<DashpotFace>& faces, const StepMotion& step) {
  books.add(
      of_dashpots, 1, faces.size(), KOKKOS_LAMBDA(int face, double& sum) {
        Vector v[6];
        Vector f[6];
        for (int n = 0; n < 6; ++n) v[n] = step.velocity.load<1>(faces(face).nodes[n]);
        fem::face_product(v, f);
        for (int n = 0; n < 6; ++n) {
          const Vector moved = step.increment.load<1>(faces(face).nodes[n]);
          for (int c = 0; c < 3; ++c) sum += faces(face).viscosity[c] / 180 * f[n][c] * moved[c];
        }
      });
}

void add_half_load_work(const Books& books, const dynamics::Input& input, const Field<double>& increment) {
  const Array<int> nodes = input.nodes;
  const Array<Point> forces = input.forces;
  books.add(
      of_input, 0.5, forces.size(), KOKKOS_LAMBDA(int i, double& sum) {
        sum += dot(precision::bit_cast<Vector>(forces(i)), increment.load<1>(nodes(i)));
      });
}

void add_half_ground_work(const Books& books, const Array<double>& masses, const Point& acceleration,
                          const Field<double>& increment) {
  const auto a = precision::bit_cast<Vector>(acceleration);
  books.add(
      of_input, 0.5, masses.size(),
      KOKKOS_LAMBDA(int node, double& sum) { sum -= masses(node) * dot(a, increment.load<1>(node)); });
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
  books.add(
      of_stress, 1, force.nodes(), KOKKOS_LAMBDA(int node, double& sum) {
        // The state holds what will have relaxed a step later, so that step is undone.
        Vector now = springs.total.load<1>(node);
        for (int l = 0; l < materials::mechanisms; ++l) {
          now = now - (relaxed[l].load<1>(node) - springs.feed[l].load<1>(node)) * growth[l];
        }
        sum += dot(force.load<1>(node) + now, increment.load<1>(node)) / 2;
        force.store(node, now);
      });
}

std::vector<DashpotFace> dashpot_faces(const dynamics::Model& model) {
  std::vector<DashpotFace> faces;
  for (const fem::Dashpot& dashpot : model.body.dashpots) {
    const std::vector<int> n = model.level.dof_map().face_nodes(dashpot.element, dashpot.corners);
    faces.push_back({{n[0], n[1], n[2], n[3], n[4], n[5]}, precision::bit_cast<Vector>(dashpot.viscosity)});
  }
  return faces;
}

/// This rank's part of the row sums of the mass matrix; none unless the base is rigid.
std::vector<double> nodal_masses(const dynamics::Model& model) {
  const mesh::Mesh& mesh = model.body.mesh;
  std::vector<double> masses(model.has_rigid_base() ? model.level.nodes() : 0);
  for (std::size_t e = 0; e < mesh.elements.size() && !masses.empty(); ++e) {
    const double mass =
        model.body.moduli[mesh.element_to_material[e]].density * mesh::signed_volume(mesh.corners(e));
    for (int n = 0; n < 10; ++n)
      masses[model.level.dof_map().nodes_of(e)[n]] += n < 4 ? -mass / 20 : mass / 5;
  }
  return masses;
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
        faces(precision::upload("dashpot faces", dashpot_faces(state.model))),
        masses(precision::upload("nodal masses", nodal_masses(state.model))),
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
  Array<DashpotFace> faces;
  Array<double> masses;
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
  add_dashpot_work(p.books, p.faces, step);
  if (p.rule_dissipates()) {
    terms::mass_product(state.model.level, step.increment, step.acceleration, p.books.sum);
    p.books.enter(of_inertia, 1);
  }
  p.remember();
}

Energies EnergyBalance::energies() const {
  const State& state = parts_->state;
  const fem::Level& level = state.model.level;
  terms::mass_product(level, state.velocity, state.velocity, parts_->books.sum);
  std::array<double, 2> stored{parts_->books.sum.fetch() / 2,
                               terms::stored_energy(state.solid, parts_->scales, state.displacement)};
  level.comm().sum(stored);
  const std::vector<double> work = parts_->total_work();
  const double numerical = parts_->rule_dissipates() ? work[of_inertia] - stored[0] : 0;
  return {work[of_input],    stored[0], stored[1], work[of_stress] - stored[1] + numerical,
          work[of_dashpots], numerical};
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
