#include "app/predictor/columns.hpp"

#include "core/signal/filter.hpp"
#include "io/cases/materials.hpp"
#include "solver/dynamics/base_motion.hpp"
#include "solver/dynamics/column.hpp"
#include "solver/terms/storeys.hpp"

namespace kaname::predictor {
namespace {

using results::Trace;

materials::Material softened(materials::Material material, double vs_factor) {
  cases::scale_soil(material, vs_factor, false);
  return material;
}

/// Every column's base is at zero.
struct Ground {
  Ground(const ensemble::Site& site, double vs_factor) {
    const double frequency = std::min(10.0, 0.1 / site.step);
    for (const std::vector<ensemble::SiteLayer>& column : site.columns) {
      mesh::SideProfile& profile = profiles.emplace_back();
      double top = 0;
      for (auto layer = column.rbegin(); layer != column.rend(); ++layer) {
        const double vs = materials.emplace_back(softened(layer->material, vs_factor)).vs;
        profile.push_back(
            {static_cast<int>(materials.size()) - 1, top += layer->thickness, vs / (2 * frequency)});
      }
      if (site.kind == dynamics::MotionKind::within) continue;
      const materials::Material below =
          softened(site.halfspace.empty() ? column.back().material : site.halfspace[0], vs_factor);
      impedances.push_back(below.density * Point{below.vs, below.vs, below.vp});
    }
  }

  std::vector<materials::Material> materials;
  std::vector<mesh::SideProfile> profiles;
  std::vector<Point> impedances;
};

void append(Trace& trace, const Point& velocity, const Point& acceleration) {
  for (int c = 0; c < 3; ++c) {
    trace.velocity[c].push_back(velocity[c]);
    trace.acceleration[c].push_back(acceleration[c]);
  }
}

}  // namespace

std::vector<Trace> shake_columns(const ensemble::Site& site, const ensemble::Shaking& shaking,
                                 const std::vector<Depth>& depths) {
  const fem::TimeRule rule = fem::generalised_alpha(site.step, site.spectral_radius);
  const bool is_rigid = site.kind == dynamics::MotionKind::within,
             is_given = site.kind == dynamics::MotionKind::surface;
  const double gain = site.kind == dynamics::MotionKind::incident ? 2 : 1;
  const Ground ground(site, shaking.vs_factor);
  dynamics::BaseMotion base(rule, gain * shaking.acceleration[0]);
  dynamics::Columns columns(ground.profiles, 0, ground.materials, terms::Laws(ground.materials), site.band,
                            rule, ground.impedances, is_rigid ? -1 * shaking.acceleration[0] : Point{});
  std::vector<Trace> traces(depths.size(), {.step = site.step});
  for (std::size_t n = 0; n < shaking.acceleration.size(); ++n) {
    if (n > 0) base.advance(gain * shaking.acceleration[n]);
    if (n > 0 && !is_given) columns.advance(is_rigid ? base.now().acceleration : base.now().velocity);
    const auto rates = precision::download(columns.field().rates);
    for (std::size_t k = 0; k < depths.size(); ++k) {
      const auto [column, below_top] = depths[k];
      const auto [line, first, xi] = columns.place(column, ground.profiles[column].back().top - below_top);
      const std::array weights{xi * (xi - 1) / 2, 1 - xi * xi, xi * (xi + 1) / 2};
      dynamics::Motion sum = is_rigid || is_given ? base.now() : dynamics::Motion();
      for (int i = 0; i < 3; ++i) {
        sum.velocity = sum.velocity + weights[i] * precision::bit_cast<Point>(rates[first + i].velocity);
        sum.acceleration =
            sum.acceleration + weights[i] * precision::bit_cast<Point>(rates[first + i].acceleration);
      }
      append(traces[k], sum.velocity, sum.acceleration);
    }
  }
  const double cut_off = site.cut_off * shaking.vs_factor;
  if (cut_off == 0 || cut_off > 0.4 / site.step) return traces;
  for (Trace& trace : traces) {
    for (std::vector<double>& axis : trace.acceleration)
      signal::filter(axis, site.step, signal::Pass::low, cut_off);
  }
  return traces;
}

Swaying shake_stick(const ensemble::Site& site, const terms::Stick& stick, double angle, const Trace& base,
                    const std::vector<int>& floors) {
  const fem::TimeRule rule = fem::generalised_alpha(site.step, site.spectral_radius);
  const std::vector<terms::Floor> levels = terms::floors_of(stick);
  const auto top = static_cast<int>(stick.storeys.size());
  const std::array<Point, 2> axes{
      {{std::cos(angle), std::sin(angle), 0}, {-std::sin(angle), std::cos(angle), 0}}};
  std::array<std::vector<terms::FloorState>, 2> states;
  states.fill(std::vector<terms::FloorState>(top + 1));
  std::vector<terms::FloorState> next(top + 1);
  std::vector<terms::Storeys::Scratch> scratch(top + 1);
  Swaying swaying{.floors = std::vector<Trace>(floors.size(), {.step = site.step})};
  const auto raise = [&](int measure, double value) {
    swaying.measures[measure] = std::max(swaying.measures[measure], std::abs(value));
  };
  for (std::size_t n = 0; n < base.acceleration[0].size(); ++n) {
    const auto at_base = [&](const signal::Components& of) { return Point{of[0][n], of[1][n], of[2][n]}; };
    for (int d = 0; d < 2; ++d) {
      terms::Storeys(rule, levels.data(), top, states[d].data(), next.data(), scratch.data())
          .solve({dot(axes[d], at_base(base.acceleration))});
      states[d].swap(next);
      for (int i = 1; i <= top; ++i)
        raise(2, (states[d][i].displacement - states[d][i - 1].displacement) / stick.storeys[i - 1].height);
      raise(3, states[d][top].displacement / levels[top].height);
    }
    const auto total = [&](int floor, const signal::Components& of, double fem::Rates<double>::*rate) {
      return at_base(of) + states[0][floor].rates.*rate * axes[0] + states[1][floor].rates.*rate * axes[1];
    };
    const Point roof = total(top, base.acceleration, &fem::Rates<double>::acceleration);
    raise(0, norm(Point{states[0][top].displacement, states[1][top].displacement, 0}) / levels[top].height);
    raise(1, norm(Point{roof[0], roof[1], 0}));
    for (std::size_t k = 0; k < floors.size(); ++k) {
      append(swaying.floors[k], total(floors[k], base.velocity, &fem::Rates<double>::velocity),
             total(floors[k], base.acceleration, &fem::Rates<double>::acceleration));
    }
  }
  return swaying;
}

}  // namespace kaname::predictor
