#include "solver/dynamics/motion_gauges.hpp"

#include "precision/delivery.hpp"
#include "solver/dynamics/gauge_terms.hpp"
#include "solver/dynamics/nodal_motion.hpp"
#include "solver/fem/probe.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::dynamics {

struct NodeWeight {
  int node = 0;
  double weight = 0;
};

/// A point in a stick, between a floor and the next.
struct StickPoint {
  int rotation_row = 0;
  int row = 0;
  double share = 0;                   ///< Of the upper one.
  precision::Triple<double> lever{};  ///< From the stick's axis.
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

/// The points that are in this rank's own sticks, whose numbers are added to `gauges`.
std::vector<StickPoint> find_in_sticks(const State& state, std::span<const Point> points,
                                       std::vector<bool>& point_is_inside, std::vector<int>& gauges) {
  if (!state.sticks) return {};
  const mesh::Part& part = state.model.problem.part;
  std::vector<StickPoint> found;
  std::vector<double> marks(points.size());
  fem::for_each_over(part.footings, points, [&](int f, int point) {
    const mesh::Footing& footing = part.footings[f];
    const Point& at = points[point];
    if (!footing.is_own || point_is_inside[point] || !footing.holds_level(at[2])) return;
    const std::vector<terms::Storey>& storeys = state.model.problem.sticks[footing.building].storeys;
    double height = at[2] - footing.base;
    int floor = 0;
    while (floor + 1 < storeys.size() && height > storeys[floor].height) height -= storeys[floor++].height;
    const terms::StickPlace& place = state.sticks->places()[f];
    found.push_back(
        {place.first,
         place.base() + floor,
         height / storeys[floor].height,
         {at[0] - part.origin[0] - footing.centre[0], at[1] - part.origin[1] - footing.centre[1], 0}});
    gauges.push_back(point);
    marks[point] = 1;
  });
  state.model.level.comm().max(marks);
  for (std::size_t k = 0; k < marks.size(); ++k) point_is_inside[k] = point_is_inside[k] || marks[k] > 0;
  return found;
}

/// Fills the end of `values`. The floors' own twist is left out.
void interpolate_floors(const precision::MultiVector& rows, const precision::Array<StickPoint>& points,
                        const precision::Array<double>& values) {
  const std::size_t first = values.size() - motion_values * points.size();
  precision::for_range(
      "floor gauges", 0, 3 * static_cast<int>(points.size()), KOKKOS_LAMBDA(int i) {
        const StickPoint& point = points(i / 3);
        const precision::Field<double>& field = rows[i % 3];
        precision::store(&values(first + 3 * std::size_t(i)),
                         field.load<1>(point.row) * (1 - point.share) +
                             field.load<1>(point.row + 1) * point.share +
                             terms::cross_of(field.load<1>(point.rotation_row), point.lever));
      });
}

}  // namespace

struct MotionGauges::Parts {
  const State& state;
  std::vector<bool> point_is_inside;
  parallel::Collector collector;
  precision::Array<int> starts;
  precision::Array<NodeWeight> terms;
  precision::Array<StickPoint> stick_points;
  precision::Delivery values;
};

MotionGauges::MotionGauges(const State& state, std::span<const Point> points) {
  const Model& model = state.model;
  fem::Located located = locate_in(model, points);
  GaugeRuns runs;
  std::vector<NodeWeight> terms;
  for (const fem::Hit& hit : located.hits) {
    for (const fem::ProbeTerm& term : fem::probe_terms(model.body, model.level.dof_map(), hit)) {
      runs.add_term(hit.point);
      terms.push_back({term.node, term.value});
    }
  }
  const std::vector<StickPoint> in_sticks =
      find_in_sticks(state, points, located.point_is_inside, runs.gauges);
  parts_ =
      std::make_unique<Parts>(Parts{state,
                                    located.point_is_inside,
                                    {model.level.comm(), runs.gauges, points.size()},
                                    precision::upload("gauge starts", runs.starts),
                                    precision::upload("gauge nodes", terms),
                                    precision::upload("gauge floors", in_sticks),
                                    precision::Delivery("gauge motion", motion_values * runs.gauges.size())});
}

MotionGauges::~MotionGauges() = default;

bool MotionGauges::is_inside(std::size_t point) const { return parts_->point_is_inside[point]; }

void MotionGauges::measure(const CutOff* cut_off) const {
  interpolate_motion({parts_->state, cut_off}, parts_->starts, parts_->terms, parts_->values.for_kernels());
  if (const auto& sticks = parts_->state.sticks) {
    const precision::Field<double>& acceleration = cut_off != nullptr ? cut_off->floors() : sticks->motion(2);
    interpolate_floors({{sticks->motion(0), sticks->motion(1), acceleration}, 3}, parts_->stick_points,
                       parts_->values.for_kernels());
  }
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
