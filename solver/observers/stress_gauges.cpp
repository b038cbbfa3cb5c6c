#include "solver/observers/stress_gauges.hpp"

#include <unordered_map>

#include "parallel/store/archive.hpp"
#include "precision/delivery.hpp"
#include "solver/dynamics/gauge_terms.hpp"
#include "solver/observers/cut_weights.hpp"
#include "solver/terms/readings.hpp"

namespace kaname::observers {

using dynamics::State;

namespace {

using materials::mechanisms;
using materials::Tensor;
using precision::Array;

/// What is summed over a gauge's terms: six values of the springs' stress, what those feed each relaxation
/// mechanism, and six values with no memory.
struct GaugeSums {
  Tensor<double> springs;
  Tensor<double> feed[mechanisms];
  Tensor<double> instant;
  StressGauges::Pores pores;
};
constexpr int gauge_values = sizeof(GaugeSums) / sizeof(double);

struct AtPoint {
  double weights[4];
  bool is_sand = false;
  double push = 0;  ///< That of all effective stress, times the weights' sum.

  KANAME_INLINE void add_pores(const terms::Reading& reading, StressGauges::Pores& pores) const {
    if (!is_sand) return;
    for (int v = 0; v < 4; ++v) pores.ratio += weights[v] * reading.pore_pressure[v];
    pores.push += push * reading.lost;
  }

  KANAME_INLINE void apply(const terms::Reading& reading, Tensor<double>& stress,
                           Tensor<double>& strain) const {
    for (int v = 0; v < 4; ++v) {
      for (int i = 0; i < 6; ++i) {
        stress[i] += weights[v] * reading.stress[v][i];
        strain[i] += weights[v] * reading.strain[v][i];
      }
    }
  }
};

struct AtCut {
  CutTerm term;
  double push = 0;  ///< As sand's horizontal compression would rise with all effective stress lost.

  KANAME_INLINE void add_pores(const terms::Reading& /*reading*/, StressGauges::Pores& /*pores*/) const {}

  KANAME_INLINE static void add_resultants(const CornerIntegrals& integrals, int corner,
                                           const precision::Triple<double>& pull, Tensor<double>& sums) {
    const double* lever = integrals.lever[corner];
    for (int c = 0; c < 3; ++c) {
      sums[c] += integrals.plain[corner] * pull[c];
      sums[3 + c] += lever[(c + 1) % 3] * pull[(c + 2) % 3] - lever[(c + 2) % 3] * pull[(c + 1) % 3];
    }
  }

  KANAME_INLINE void apply(const terms::Reading& reading, Tensor<double>& of_stress,
                           Tensor<double>& of_inertia) const {
    for (int v = 0; v < 4; ++v) {
      precision::Triple<double> pull{};
      for (int i = 0; i < 9; ++i)
        pull[i / 3] += reading.stress[v][fem::voigt(i / 3, i % 3)] * term.direction[i % 3];
      const precision::Triple<double> left_out{term.left_out[0], term.left_out[1], term.left_out[2]};
      add_resultants(term.stress, v, pull - left_out * dot(pull, left_out), of_stress);
      if (push != 0) {
        add_resultants(
            term.stress, v,
            precision::Triple<double>{term.direction[0], term.direction[1], 0} * (-push * reading.lost),
            of_inertia);
      }
      add_resultants(term.inertia, v, reading.acceleration[v], of_inertia);
    }
  }
};

template <class Rule>
struct GaugeTerm {
  int reading = 0;
  int material = 0;
  Rule rule;
};

template <class Rule>
void sum_gauge_terms(const Array<int>& starts, const Array<GaugeTerm<Rule>>& terms,
                     const Array<terms::Reading>& readings, const Array<materials::Moduli>& moduli,
                     const Array<double>& values) {
  precision::for_range(
      "stress gauges", 0, static_cast<int>(starts.size()) - 1, KOKKOS_LAMBDA(int gauge) {
        GaugeSums sums{};
        for (int t = starts(gauge); t < starts(gauge + 1); ++t) {
          Tensor<double> springs{};
          terms(t).rule.apply(readings(terms(t).reading), springs, sums.instant);
          terms(t).rule.add_pores(readings(terms(t).reading), sums.pores);
          for (int i = 0; i < 6; ++i) {
            sums.springs[i] += springs[i];
            for (int l = 0; l < mechanisms; ++l)
              sums.feed[l][i] += moduli(terms(t).material).feed[l] * springs[i];
          }
        }
        precision::store(&values(gauge * gauge_values), sums);
      });
}

/// The terms of gauges of one kind, and the packs of elements that they read.
template <class Rule>
class GaugeList {
 public:
  explicit GaugeList(const dynamics::Model& model)
      : model_(model), element_to_slot_(model.body.mesh.elements.size()) {
    const std::vector<int>& slot_to_element = model.level.dof_map().slot_to_element;
    for (int slot = 0; slot < slot_to_element.size(); ++slot) {
      if (slot_to_element[slot] >= 0) element_to_slot_[slot_to_element[slot]] = slot;
    }
  }

  void add(int gauge, int element, const Rule& rule, bool is_only_at_rest = false) {
    constexpr int lanes = terms::SoilMemory::lanes;
    if (model_.problem.gravity) add_rest(gauge, element, rule);
    if (is_only_at_rest) return;
    const int slot = element_to_slot_[element];
    const auto [place, is_new] = pack_to_place_.try_emplace(slot / lanes, packs.size());
    if (is_new) packs.push_back(slot / lanes);
    runs.add_term(gauge);
    terms.push_back(
        {place->second * lanes + slot % lanes, model_.body.mesh.element_to_material[element], rule});
  }

  dynamics::GaugeRuns runs;
  std::vector<int> packs;
  std::vector<GaugeTerm<Rule>> terms;
  dynamics::GaugeRuns rest_runs;
  std::vector<double> rests;  ///< With gravity, the `Values` of each of those.

 private:
  // Weight is the inertia of an upward acceleration.
  void add_rest(int gauge, int element, const Rule& rule) {
    const dynamics::Gravity& gravity = *model_.problem.gravity;
    terms::Reading reading{};
    for (int i = 0; i < 24; ++i)
      reading.stress[i / 6][i % 6] = gravity.settled.stresses[std::size_t{24} * element + i];
    for (auto& acceleration : reading.acceleration) acceleration[2] = gravity.acceleration;
    Tensor<double> halves[2]{};
    rule.apply(reading, halves[0], halves[1]);
    rest_runs.add_term(gauge);
    rests.resize(12 * rest_runs.gauges.size());
    for (int i = 0; i < 12; ++i) rests[rests.size() - 12 + i] += halves[i / 6][i % 6];
  }

  const dynamics::Model& model_;
  std::vector<int> element_to_slot_;
  std::unordered_map<int, int> pack_to_place_;
};

StressGauges::Values in_axes_of(const Cut& cut, const StressGauges::Values& v) {
  const Point force{v[0] + v[6], v[1] + v[7], v[2] + v[8]};
  const Point moment{v[3] + v[9], v[4] + v[10], v[5] + v[11]};
  const Point sideways = cross(cut.axis, cut.across);
  return {dot(force, cut.axis),  dot(force, cut.across),  dot(force, sideways),
          dot(moment, cut.axis), dot(moment, cut.across), dot(moment, sideways)};
}

}  // namespace

struct StressGauges::Parts {
  template <class Rule>
  Parts(const State& state, const GaugeList<Rule>& list, std::size_t count)
      : state(state),
        collector(state.model.level.comm(), list.runs.gauges, count),
        packs(precision::upload("gauge packs", list.packs)),
        readings("gauge readings", list.packs.size() * terms::SoilMemory::lanes),
        values("gauge sums", gauge_values * list.runs.gauges.size()),
        relaxed(state.model.level.comm().is_root() ? count * mechanisms * 6 : 0) {
    sum_terms = [this, starts = precision::upload("gauge starts", list.runs.starts),
                 terms = precision::upload("gauge terms", list.terms)] {
      sum_gauge_terms(starts, terms, readings, this->state.solid.memory().moduli, values.for_kernels());
    };
    if (!state.model.problem.gravity) return;
    const std::vector<double> sums =
        parallel::Collector(state.model.level.comm(), list.rest_runs.gauges, count).sum(list.rests, 12);
    for (std::size_t first = 0; first < sums.size(); first += 12)
      at_rest.push_back(precision::load<Values>(&sums[first]));
  }

  const State& state;
  parallel::Collector collector;
  Array<int> packs;
  Array<terms::Reading> readings;
  precision::Delivery values;
  std::function<void()> sum_terms;
  std::vector<double> relaxed;  ///< On the root: by the next step's end, for each gauge, mechanism and value.
  std::vector<Values> at_rest;
  std::vector<Pores> pores;
  std::vector<bool> point_is_inside;
  std::vector<Cut> cuts;
  std::vector<double> areas;
};

StressGauges::StressGauges(const State& state, std::span<const Point> points) {
  const dynamics::Problem& problem = state.model.problem;
  GaugeList<AtPoint> list(state.model);
  const fem::Located located = dynamics::locate_in(state.model, points);
  for (const auto& [point, element, l, share] : located.hits) {
    list.add(point, element,
             {{share * l[0], share * l[1], share * l[2], share * l[3]},
              problem.materials[problem.part.mesh.element_to_material[element]].liquefies(),
              problem.gravity ? share * problem.gravity->elements[element].push_at(l) : 0});
    for (int c = 0; problem.gravity && c < 2; ++c)
      list.rests[list.rests.size() - 12 + c] -= share * problem.gravity->elements[element].kink_at(l);
  }
  parts_ = std::make_unique<Parts>(state, list, points.size());
  parts_->point_is_inside = located.point_is_inside;
}

StressGauges::StressGauges(const State& state, const std::vector<Cut>& cuts) {
  const dynamics::Problem& problem = state.model.problem;
  // Steady earth pressure bends a member between its nodes. So does shaking only where the sand is like a
  // liquid.
  const bool has_sand = std::ranges::any_of(problem.materials, &materials::Material::liquefies);
  const CutWeights weights = weigh_cuts(state.model.level.comm(), problem.part, problem.materials, cuts,
                                        has_sand || problem.gravity);
  GaugeList<AtCut> list(state.model);
  for (const CutTerm& term : weights.terms) {
    const bool pushes =
        problem.gravity && problem.materials[problem.part.mesh.element_to_material[term.element]].liquefies();
    list.add(term.cut, term.element, {term, pushes ? problem.gravity->elements[term.element].push_at() : 0},
             term.is_ground && !has_sand);
  }
  parts_ = std::make_unique<Parts>(state, list, cuts.size());
  parts_->cuts = cuts;
  parts_->areas = weights.areas;
  for (std::size_t k = 0; k < parts_->at_rest.size(); ++k)
    parts_->at_rest[k] = in_axes_of(cuts[k], parts_->at_rest[k]);
}

StressGauges::~StressGauges() = default;

bool StressGauges::is_inside(std::size_t point) const { return parts_->point_is_inside[point]; }

const std::vector<double>& StressGauges::areas() const { return parts_->areas; }

const std::vector<StressGauges::Values>& StressGauges::at_rest() const { return parts_->at_rest; }

const std::vector<StressGauges::Pores>& StressGauges::pores() const { return parts_->pores; }

void StressGauges::measure() {
  Parts& p = *parts_;
  const State& state = p.state;
  terms::read_packs(state.solid, p.packs, state.displacement, state.acceleration, state.base.acceleration,
                    p.readings);
  p.sum_terms();
  p.values.send();
}

std::vector<StressGauges::Values> StressGauges::read() {
  Parts& p = *parts_;
  const std::vector<double> table = p.collector.sum(p.values.receive(), gauge_values);
  std::vector<Values> gauges(table.size() / gauge_values);
  p.pores.resize(gauges.size());
  for (std::size_t g = 0; g < gauges.size(); ++g) {
    const auto sums = precision::load<GaugeSums>(&table[g * gauge_values]);
    p.pores[g] = sums.pores;
    for (int i = 0; i < 6; ++i) {
      gauges[g][i] = sums.springs[i];
      gauges[g][6 + i] = sums.instant[i];
      for (int l = 0; l < mechanisms; ++l) {
        double& relaxed = p.relaxed[(g * mechanisms + l) * 6 + i];
        gauges[g][i] -= relaxed;
        relaxed = p.state.model.relaxation.decay[l] * relaxed + sums.feed[l][i];
      }
    }
    if (!p.cuts.empty()) gauges[g] = in_axes_of(p.cuts[g], gauges[g]);
  }
  return gauges;
}

void StressGauges::serialize(store::Archive& archive, const std::string& name) {
  archive.common(name, parts_->relaxed);
}

}  // namespace kaname::observers
