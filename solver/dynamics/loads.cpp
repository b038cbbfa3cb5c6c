#include "solver/dynamics/loads.hpp"

#include <map>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "solver/fem/probe.hpp"

namespace kaname::dynamics {
namespace {

struct TrianglePoint {
  Point barycentric;
  double weight;
};

/// The six-point rule of degree 4.
TrianglePoint triangle_point(int q) {
  const double far = q < 3 ? 0.445948490915965 : 0.091576213509771;
  TrianglePoint point{{far, far, far}, q < 3 ? 0.223381589678011 : 1.0 / 3 - 0.223381589678011};
  point.barycentric[q % 3] = 1 - 2 * far;
  return point;
}

using Vector = precision::Triple<double>;
using NodeShares = std::map<int, std::vector<LoadShare>>;

bool has_free_field(const Problem& problem, const mesh::BoundaryFace& face) {
  return face.axis != 2 && !problem.acceleration.empty() && problem.sides[face.axis] == Sides::free_field;
}

/// The part's profiles that need a column, ascending.
std::vector<int> driving_profiles(const Model& model) {
  std::set<int> profiles;
  for (const mesh::BoundaryFace& face : model.faces) {
    if (has_free_field(model.problem, face)) profiles.insert(face.profile);
  }
  return {profiles.begin(), profiles.end()};
}

Columns make_columns(const Model& model, const Point& base_acceleration) {
  const Problem& problem = model.problem;
  std::vector<mesh::SideProfile> profiles;
  for (const int profile : driving_profiles(model)) profiles.push_back(problem.part.profiles[profile]);
  std::vector<Point> impedances;
  for (const mesh::SideProfile& profile : profiles) {
    if (!model.has_rigid_base()) impedances.push_back(model.base_impedance(profile.front().material));
  }
  return {profiles,           problem.part.bounds.min[2],
          problem.materials,  model.laws,
          model.problem.band, model.body.rule,
          impedances,         model.has_rigid_base() ? -1 * base_acceleration : Point{}};
}

std::vector<FacePoint> list_face_points(const Model& model, const Columns& columns, NodeShares& shares) {
  const mesh::Part& part = model.problem.part;
  const std::vector<int> profiles = driving_profiles(model);
  std::vector<FacePoint> points;
  for (int f = 0; !model.problem.acceleration.empty() && f < model.faces.size(); ++f) {
    const mesh::BoundaryFace& face = model.faces[f];
    const bool on_side = face.axis != 2;
    if (on_side ? !has_free_field(model.problem, face) : model.has_rigid_base()) continue;
    const std::array<Point, 4> c = part.mesh.corners(face.element);
    const auto [i, j, k] = face.corners;
    const std::vector<int> nodes = model.level.dof_map().face_nodes(face.element, face.corners);
    const auto column = static_cast<int>(std::ranges::lower_bound(profiles, face.profile) - profiles.begin());
    for (int q = 0; q < 6; ++q) {
      const auto [l, weight] = triangle_point(q);
      for (int n = 0; n < 6; ++n) {
        const double shape = n < 3 ? l[n] * (2 * l[n] - 1) : 4 * l[(n + 1) % 3] * l[(n + 2) % 3];
        shares[nodes[n]].push_back({static_cast<int>(points.size()), weight * shape});
      }
      points.push_back(
          {precision::bit_cast<Vector>(model.body.dashpots[f].viscosity), face.axis,
           face.sign * norm(cross(c[j] - c[i], c[k] - c[i])) / 2,
           on_side ? columns.place(column, dot(l, {c[i][2], c[j][2], c[k][2]})) : ColumnPlace{}});
    }
  }
  return points;
}

std::vector<SourceTerm> list_source_terms(const Model& model, int first_pull, NodeShares& shares) {
  std::vector<SourceTerm> all;
  for (const Source& source : model.problem.sources) {
    const auto terms = fem::probe(model.level.comm(), model.body, model.level.dof_map(),
                                  source.at - model.problem.part.origin);
    if (!terms) {
      throw InputError("the source at ({}, {}, {}) is outside the mesh. Move it inwards.", source.at[0],
                       source.at[1], source.at[2]);
    }
    for (const fem::ProbeTerm& term : *terms) {
      Point force = term.value * source.force;
      for (int i = 0; i < 9; ++i)
        force[i / 3] += source.moment[fem::voigt(i / 3, i % 3)] * term.gradient[i % 3];
      shares[term.node].push_back({first_pull + static_cast<int>(all.size()), 1});
      all.push_back({precision::bit_cast<Vector>(force), source.centre, source.sigma});
    }
  }
  return all;
}

// The dashpots pull against the model's own velocity in the operator, and with the outside's here.
KANAME_INLINE Vector pull_on_face(const FacePoint& point, const FreeField& field,
                                  const Vector& outcrop_velocity) {
  const bool on_side = point.axis != 2;
  const Vector velocity = on_side ? field.velocity(point.place) : outcrop_velocity;
  const materials::Tensor<double> stress = on_side ? field.stress(point.place) : materials::Tensor<double>{};
  Vector force{};
  for (int c = 0; c < 3; ++c)
    force[c] = point.area * stress[fem::voigt(c, point.axis)] + point.viscosity[c] * velocity[c];
  return force;
}

KANAME_INLINE Vector pull_of_source(const SourceTerm& term, double time) {
  return term.force * (std::erfc((term.centre - time) / (std::numbers::sqrt2 * term.sigma)) / 2);
}

}  // namespace

Loads::Loads(const Model& model)
    : model_(model),
      motion_(model.body.rule, acceleration(0)),
      columns_(make_columns(model, acceleration(0))) {
  NodeShares node_to_shares;
  face_points_ = precision::upload("face points", list_face_points(model, columns_, node_to_shares));
  source_terms_ = precision::upload(
      "source terms", list_source_terms(model, static_cast<int>(face_points_.size()), node_to_shares));
  pulls_ = precision::Array<Vector>("pulls", face_points_.size() + source_terms_.size());
  shares_ = NodeLists(node_to_shares);
}

Point Loads::acceleration(int step) const {
  const Problem& problem = model_.problem;
  if (problem.acceleration.empty()) return {};
  // An incident wave is half of the motion that it gives an outcrop. Steps past the last are only guesses.
  return (problem.kind == MotionKind::incident ? 2 : 1) * problem.acceleration[std::min(step, problem.steps)];
}

// Allocating and freeing would make each step wait for a GPU.
precision::Array<Point> Loads::spare_forces() {
  for (const precision::Array<Point>& forces : forces_) {
    if (forces.use_count() == 1) return forces;
  }
  return forces_.emplace_back("loads", nodes().size());
}

Input Loads::next() {
  const parallel::Phase phase("boundaries");
  motion_.advance(acceleration(++step_));
  const Motion motion = motion_.now();

  model_.level.comm().agree(
      [&] { columns_.advance(model_.has_rigid_base() ? motion.acceleration : motion.velocity); });

  const FreeField field = columns_.field();
  const auto outcrop_velocity = precision::bit_cast<Vector>(motion.velocity);
  const double time = model_.problem.start + step_ * model_.problem.step;
  const auto points = face_points_;
  const auto sources = source_terms_;
  const auto pulls = pulls_;
  precision::for_range(
      "pulls", 0, static_cast<int>(pulls.size()), KOKKOS_LAMBDA(int p) {
        pulls(p) = p < points.size() ? pull_on_face(points(p), field, outcrop_velocity)
                                     : pull_of_source(sources(p - points.size()), time);
      });

  const precision::Array<Point> forces = spare_forces();
  const auto starts = shares_.starts;
  const auto shares = shares_.items;
  precision::for_range(
      "nodal loads", 0, static_cast<int>(forces.size()), KOKKOS_LAMBDA(int n) {
        Vector force{};
        for (int s = starts(n); s < starts(n + 1); ++s)
          force = force + pulls(shares(s).pull) * shares(s).weight;
        precision::store(&forces(n), force);
      });
  return {motion, forces, nodes()};
}

}  // namespace kaname::dynamics
