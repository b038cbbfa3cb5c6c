#include "solver/dynamics/loads.hpp"

#include <numbers>
#include <unordered_map>

#include "core/error.hpp"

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

Point traction(const fem::Tensor<double>& stress, const Point& normal) {
  Point t{};
  for (int i = 0; i < 9; ++i) t[i / 3] += stress[fem::voigt(i / 3, i % 3)] * normal[i % 3];
  return t;
}

}  // namespace

Loads::Loads(const Model& model) : model_(model), motion_(initial()) {
  const Problem& problem = model.problem;
  const mesh::Part& part = problem.part;
  std::vector<int> nodes;
  std::unordered_map<int, int> node_to_entry;
  const auto entry_of = [&](int node) {
    const auto [place, is_new] = node_to_entry.try_emplace(node, nodes.size());
    if (is_new) nodes.push_back(node);
    return place->second;
  };

  const bool shaken = !problem.acceleration.empty();
  for (int p = 0; shaken && problem.sides == Sides::free_field && p < part.profiles.size(); ++p) {
    const mesh::SideProfile& profile = part.profiles[p];
    const auto impedance =
        model.has_rigid_base() ? std::nullopt : std::optional(model.base_impedance(profile.front().material));
    columns_.emplace_back(profile, part.bounds.min[2], problem.materials, model.relaxation, impedance);
    if (model.has_rigid_base()) columns_.back().start(-1 * motion_.acceleration);
  }
  for (int f = 0; shaken && f < part.faces.size(); ++f) {
    const mesh::BoundaryFace& outer = part.faces[f];
    const std::array<Point, 4> c = part.mesh.corners(outer.element);
    const auto [i, j, k] = outer.corners;
    Face& face = faces_.emplace_back(Face{.area = norm(cross(c[j] - c[i], c[k] - c[i])) / 2});
    std::ranges::transform(model.level.grid().face_nodes(outer.element, outer.corners), face.entries.begin(),
                           entry_of);
    for (int q = 0; outer.axis != 2 && !columns_.empty() && q < face_points; ++q) {
      face.places[q] =
          columns_[outer.profile].place(dot(triangle_point(q).barycentric, {c[i][2], c[j][2], c[k][2]}));
    }
  }
  for (const Source& source : problem.sources) {
    auto terms = fem::probe(model.level.comm(), model.body, model.level.grid(), source.at - part.origin);
    if (!terms) {
      throw InputError("the source at ({}, {}, {}) is outside the mesh. Move it inwards.", source.at[0],
                       source.at[1], source.at[2]);
    }
    for (fem::ProbeTerm& term : *terms) term.node = entry_of(term.node);
    sources_.push_back(*terms);
  }
  nodes_ = precision::upload("loaded nodes", nodes);
}

Point Loads::acceleration(int step) const {
  const Problem& problem = model_.problem;
  if (problem.acceleration.empty()) return {};
  // An incident wave is half of the motion that it gives an outcrop. Steps past the last are only guesses.
  return (problem.kind == MotionKind::incident ? 2 : 1) * problem.acceleration[std::min(step, problem.steps)];
}

Input Loads::next() {
  const parallel::Phase phase("boundaries");
  const double half_step = model_.problem.step / 2;
  const Motion last = motion_;
  motion_.acceleration = acceleration(++step_);
  motion_.velocity = last.velocity + half_step * (last.acceleration + motion_.acceleration);
  motion_.displacement = last.displacement + half_step * (last.velocity + motion_.velocity);

  const bool rigid = model_.has_rigid_base();
  model_.level.comm().agree([&] {
    for (fem::Column& column : columns_) column.advance(rigid ? motion_.acceleration : motion_.velocity);
  });
  std::vector<Point> forces(nodes_.size());
  for (std::size_t f = 0; f < faces_.size(); ++f) add_face(f, rigid ? Point{} : motion_.velocity, forces);
  add_sources(forces);
  return {motion_, precision::upload("loads", forces), nodes_};
}

// The dashpots pull against the model's own velocity in the operator, and with the outside's here.
void Loads::add_face(std::size_t index, const Point& base_velocity, std::vector<Point>& forces) const {
  const mesh::BoundaryFace& outer = model_.problem.part.faces[index];
  const bool on_side = outer.axis != 2;
  if (on_side && columns_.empty()) return;
  const Face& face = faces_[index];
  Point normal{};
  normal[outer.axis] = outer.sign * face.area;
  for (int q = 0; q < face_points; ++q) {
    const Point velocity = on_side ? columns_[outer.profile].velocity(face.places[q]) : base_velocity;
    Point force = on_side ? traction(columns_[outer.profile].stress(face.places[q]), normal) : Point{};
    for (int c = 0; c < 3; ++c) force[c] += model_.body.dashpots[index].viscosity[c] * velocity[c];
    const auto [l, weight] = triangle_point(q);
    for (int n = 0; n < 6; ++n) {
      const double shape = n < 3 ? l[n] * (2 * l[n] - 1) : 4 * l[(n + 1) % 3] * l[(n + 2) % 3];
      forces[face.entries[n]] = forces[face.entries[n]] + weight * shape * force;
    }
  }
}

void Loads::add_sources(std::vector<Point>& forces) const {
  const Problem& problem = model_.problem;
  for (std::size_t s = 0; s < sources_.size(); ++s) {
    const Source& source = problem.sources[s];
    const double time = problem.start + step_ * problem.step;
    const double risen = std::erfc((source.centre - time) / (std::numbers::sqrt2 * source.sigma)) / 2;
    const auto moment = precision::bit_cast<fem::Tensor<double>>(source.moment);
    for (const fem::ProbeTerm& term : sources_[s]) {
      forces[term.node] =
          forces[term.node] + risen * (term.value * source.force + traction(moment, term.gradient));
    }
  }
}

}  // namespace kaname::dynamics
