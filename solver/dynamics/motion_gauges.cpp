#include "solver/dynamics/motion_gauges.hpp"

#include "precision/delivery.hpp"
#include "solver/dynamics/gauge_terms.hpp"
#include "solver/dynamics/nodal_motion.hpp"
#include "solver/fem/probe.hpp"

namespace kaname::dynamics {

struct NodeWeight {
  int node = 0;
  double weight = 0;
};

namespace {

constexpr int motion_values = sizeof(Motion) / sizeof(double);

void interpolate_motion(const NodalMotion& motion, const precision::Array<int>& starts,
                        const precision::Array<NodeWeight>& terms, const precision::Array<double>& values) {
  using Triple = precision::Triple<double>;
  precision::for_range(
      "motion gauges", 0, 3 * (static_cast<int>(starts.size()) - 1), KOKKOS_LAMBDA(int i) {
        Triple sum{};
        for (int t = starts(i / 3); t < starts(i / 3 + 1); ++t) {
          sum = sum + motion.at(terms(t).node, i % 3) * terms(t).weight;
        }
        precision::store(&values(3 * i), sum);
      });
}

}  // namespace

struct MotionGauges::Parts {
  const State& state;
  std::vector<bool> point_is_inside;
  parallel::Collector collector;
  precision::Array<int> starts;
  precision::Array<NodeWeight> terms;
  precision::Delivery values;
};

MotionGauges::MotionGauges(const State& state, std::span<const Point> points) {
  const Model& model = state.model;
  const fem::Located located = locate_in(model, points);
  GaugeRuns runs;
  std::vector<NodeWeight> terms;
  for (const fem::Hit& hit : located.hits) {
    for (const fem::ProbeTerm& term : fem::probe_terms(model.body, model.level.dof_map(), hit)) {
      runs.add_term(hit.point);
      terms.push_back({term.node, term.value});
    }
  }
  parts_ =
      std::make_unique<Parts>(Parts{state,
                                    located.point_is_inside,
                                    {model.level.comm(), runs.gauges, points.size()},
                                    precision::upload("gauge starts", runs.starts),
                                    precision::upload("gauge nodes", terms),
                                    precision::Delivery("gauge motion", motion_values * runs.gauges.size())});
}

MotionGauges::~MotionGauges() = default;

bool MotionGauges::is_inside(std::size_t point) const { return parts_->point_is_inside[point]; }

void MotionGauges::measure(const CutOff* cut_off) const {
  interpolate_motion({parts_->state, cut_off}, parts_->starts, parts_->terms, parts_->values.for_kernels());
  parts_->values.send();
}

std::vector<Motion> MotionGauges::read() const {
  const std::vector<double> table = parts_->collector.sum(parts_->values.receive(), motion_values);
  std::vector<Motion> motions;
  for (std::size_t i = 0; i < table.size(); i += motion_values) {
    const double* v = &table[i];
    motions.push_back({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}});
  }
  return motions;
}

}  // namespace kaname::dynamics
