#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "app/checker/specimen.hpp"
#include "solver/materials/springs.hpp"
#include "solver/terms/dashpots.hpp"
#include "solver/terms/solid.hpp"

namespace kaname::checker {
namespace {

using precision::Field;
using precision::Sums;

/// Of the ten shape functions, at the Gauss point nearest to corner q.
std::array<Point, 10> shape_gradients(const fem::Shape& shape, int q) {
  const auto barycentric = [&](int k) { return (5 + (k == q ? 3 : -1) * std::sqrt(5.0)) / 20; };
  std::array<Point, 10> gradients{};
  for (int i = 0; i < 4; ++i) {
    gradients[i] = (4 * barycentric(i) - 1) * shape.gradients[i];
    for (int j = 0; j < i; ++j)
      gradients[fem::edge_node(i, j)] =
          4 * (barycentric(i) * shape.gradients[j] + barycentric(j) * shape.gradients[i]);
  }
  return gradients;
}

/// The rows of the stress, over G0, that yielding takes away on the backbone.
std::array<Point, 3> lost_stress(const std::array<Point, 3>& gradient,
                                 const std::vector<materials::Spring>& springs) {
  const double mean = (gradient[0][0] + gradient[1][1] + gradient[2][2]) / 3;
  std::array<Point, 3> rows{};
  for (int i = 0; i < 9; ++i)
    rows[i / 3][i % 3] = gradient[i / 3][i % 3] + gradient[i % 3][i / 3] - (i % 4 == 0 ? 2 * mean : 0);
  const double strain =
      std::sqrt((dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2])) / 2);
  double lost = 0;
  for (const materials::Spring& spring : springs)
    lost += spring.share * std::max(1 - spring.radius / strain, 0.0);
  return {lost * rows[0], lost * rows[1], lost * rows[2]};
}

/// The forces of a displacement that grows in proportion from rest.
class Backbone {
 public:
  Backbone(const dynamics::Model& model, Points u)
      : model_(model), u_(std::move(u)), springs_(materials::fit_springs(soft_clay())) {
    fem::Body still = model.body;
    still.dashpots.clear();
    for (materials::Moduli& moduli : still.moduli) moduli.inertia = 0;
    elastic_ = times(fem::assemble(still, model.level.dof_map()), u_);
    inertial = plus(times(fem::assemble(model.body, model.level.dof_map()), u_), -1, elastic_);
  }

  /// Of the stresses at `scale` times the displacement.
  Points force(double scale) const {
    Points f = plus(Points(u_.size()), scale, elastic_);
    for (int e = 0; e < model_.body.mesh.elements.size(); ++e) {
      const int material = model_.body.mesh.element_to_material[e];
      if (!model_.problem.materials[material].yields()) continue;
      const fem::Shape shape(model_.body.mesh.corners(e));
      const std::span<const int> nodes = model_.level.dof_map().nodes_of(e);
      const double weight = model_.body.moduli[material].shear * shape.volume / 4;
      for (int q = 0; q < 4; ++q) {
        const std::array<Point, 10> slopes = shape_gradients(shape, q);
        std::array<Point, 3> gradient{};
        for (int i = 0; i < 30; ++i)
          gradient[i % 3] = gradient[i % 3] + scale * u_[nodes[i / 3]][i % 3] * slopes[i / 3];
        const std::array<Point, 3> lost = lost_stress(gradient, springs_);
        for (int i = 0; i < 30; ++i) f[nodes[i / 3]][i % 3] -= weight * dot(lost[i % 3], slopes[i / 3]);
      }
    }
    return f;
  }

  Points inertial;  ///< The part of M and C in the step's operator, times u.

 private:
  const dynamics::Model& model_;
  Points u_;
  std::vector<materials::Spring> springs_;
  Points elastic_;
};

}  // namespace

// Every step has the same increment u, and the first of them is accepted.
void visit_soil(const Specimen& specimen, const Visit& visit) {
  constexpr double size = 3e-4;
  constexpr double history_tolerance = 1e-6;  // It is kept in floats.
  const dynamics::Model& model = specimen.model;
  const int nodes = model.level.nodes();
  const auto u = noise_field<Field<double>>(nodes, 1, size);
  const auto v = noise_field<Field<double>>(nodes, 1, size * model.body.rule.damping_weight());
  const auto a = noise_field<Field<double>>(nodes, 1, size * model.body.rule.mass_weight());
  const auto forces = precision::allocate<Sums<double>>("forces", nodes, precision::max_steps);
  const auto repeated = [](const Field<double>& f, int steps) {
    return precision::MultiVector{{f, f, f, f}, steps};
  };
  std::optional<Backbone> made;
  const auto backbone = [&]() -> const Backbone& { return made ? *made : made.emplace(model, u.download()); };
  const auto error = [&](int step, const Points& expected) {
    return relative_error(forces[step].download(), expected);
  };

  terms::Solid soil(model.level, model.body, model.laws, precision::max_steps);
  const terms::Dashpots dashpots(model.level);
  const terms::Terms all{model.level, {&dashpots, &soil}};
  visit({"inertia and dashpots", 1e-12, 3.0 * nodes,
         [&] {
           all.inertia({{}, repeated(v, 1), repeated(a, 1)}, forces.first(1));
         },
         [&] { return error(0, backbone().inertial); }});
  terms::SpringForces springs{.total = forces[0]};
  for (Sums<double>& feed : springs.feed) feed = forces[1];
  visit({"soil update", history_tolerance, 3.0 * nodes, [&] { soil.commit(u, u, springs); },
         [&] { return error(0, backbone().force(1)); }});
  for (const int steps : {4, 2, 1}) {
    const terms::Trial trial{repeated(u, steps), repeated(v, steps), repeated(a, steps)};
    visit({fmt::format("soil trial x{}", steps), history_tolerance, 3.0 * nodes * steps,
           [&] { all.forces(trial, forces.first(steps)); },
           [&] {
             return error(steps - 1, plus(plus(backbone().inertial, 1, backbone().force(1 + steps)), -1,
                                          backbone().force(1)));
           }});
  }
  const terms::Trial rough{repeated(u, 1), repeated(v, 1), repeated(a, 1), true, true};
  const auto tangent_error = [&] {
    constexpr double h = 1e-8;
    return error(
        0, plus(backbone().inertial, 0.5 / h, plus(backbone().force(2 + h), -1, backbone().force(2 - h))));
  };
  visit({"soil tangent", history_tolerance, 3.0 * nodes,
         [&] { all.apply_tangent(repeated(u, 1), forces.first(1)); }, tangent_error});
  visit({"soil trial, FP32 springs", history_tolerance, 3.0 * nodes,
         [&] { all.forces(rough, forces.first(1)); },
         [&] {
           const double of_force =
               error(0, plus(plus(backbone().inertial, 1, backbone().force(2)), -1, backbone().force(1)));
           all.apply_tangent(repeated(u, 1), forces.first(1));
           return of_force + tangent_error();
         }});
}

}  // namespace kaname::checker
