#include "solver/dynamics/column.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "solver/dynamics/column_kernels.hpp"

namespace kaname::dynamics {
namespace {

void allocate_workspace(ColumnArrays& arrays) {
  using precision::Array;
  const std::size_t nodes = arrays.rates.size();
  arrays.terms = Array<LineTerms>("line terms", arrays.lines.size());
  arrays.accepted = Array<ColumnPoint>("column points", 2 * arrays.lines.size());
  arrays.trial = Array<ColumnPoint>("column points", 2 * arrays.lines.size());
  arrays.increment = Array<Triple<double>>("column increment", nodes);
  arrays.residual = Array<Triple<double>>("column residual", nodes);
  arrays.change = Array<Triple<double>>("column change", nodes);
  arrays.links = Array<chain::Link>("column links", arrays.lines.size());
  arrays.middles = Array<chain::Pivot>("column pivots", arrays.lines.size());
  arrays.joints = Array<chain::Pivot>("column pivots", arrays.lines.size());
}

}  // namespace

Columns::Columns(std::span<const mesh::SideProfile> profiles, double base,
                 const std::vector<materials::Material>& materials, terms::Laws laws,
                 const materials::DampingBand& band, const fem::TimeRule& rule,
                 const std::vector<Point>& impedances, const Point& acceleration)
    : laws_(std::move(laws)), arrays_(std::make_unique<ColumnArrays>()) {
  const materials::Relaxation relaxation(band, rule.step());
  std::vector<materials::Moduli> moduli(materials.size());
  for (std::size_t m = 0; m < moduli.size(); ++m)
    moduli[m] = materials::step_moduli(materials[m], relaxation, rule.mass_weight());
  std::vector<terms::LoosePoint> points;
  std::vector<ColumnLine> lines;
  std::vector<ColumnSearch> searches;
  std::vector<fem::Rates<Triple<double>>> rates;
  const auto start = precision::bit_cast<Triple<double>>(acceleration);
  int layers = 0;
  for (int column = 0; column < profiles.size(); ++column) {
    const double shortest = (profiles[column].back().top - base) / 400;
    column_to_first_line_.push_back(static_cast<int>(lines.size()));
    std::vector<double>& heights = column_to_heights_.emplace_back(1, base);
    for (const mesh::Stratum& stratum : profiles[column]) {
      const double thickness = stratum.top - heights.back();
      const int count =
          static_cast<int>(std::ceil(thickness / std::max(stratum.element_size / 2, shortest) - 1e-3));
      for (int left = count - 1; left >= 0; --left) {
        lines.push_back({thickness / count, column, stratum.material});
        for (int q = 0; q < 2; ++q, layers += laws_.material_to_needs[stratum.material].layers)
          points.push_back({stratum.material, layers});
        heights.push_back(stratum.top - left * thickness / count);
      }
    }
    searches.push_back(
        {column_to_first_line_.back(), static_cast<int>(heights.size()) - 1,
         precision::bit_cast<Triple<double>>(impedances.empty() ? Point{} : impedances[column])});
    rates.emplace_back();
    rates.insert(rates.end(), 2 * (heights.size() - 1), {{}, start, start});
  }
  arrays_->rule = rule;
  std::ranges::copy(relaxation.decay, arrays_->decay);
  arrays_->rigid = impedances.empty();
  arrays_->moduli = precision::upload("column moduli", moduli);
  arrays_->soil = {precision::upload("column soil", points),
                   precision::Array<materials::Deviator<double>>("column layers", layers)};
  arrays_->lines = precision::upload("column lines", lines);
  arrays_->searches = precision::upload("columns", searches);
  arrays_->rates = precision::upload("column rates", rates);
  allocate_workspace(*arrays_);
}

Columns::~Columns() = default;

void Columns::advance(const Point& input) {
  constexpr int max_sweeps = 1000;
  arrays_->input = precision::bit_cast<Triple<double>>(input);
  const ColumnArrays arrays = *arrays_;
  const auto columns = static_cast<int>(arrays.searches.size());
  if (columns == 0) return;
  const auto teams = Kokkos::Experimental::require(Kokkos::TeamPolicy<>(columns, Kokkos::AUTO),
                                                   Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  ++precision::device_calls.launches;
  Kokkos::parallel_for(
      "begin columns", teams, KOKKOS_LAMBDA(const ColumnArrays::Team& team) { arrays.begin_step(team); });
  for (int sweep = 0, unfinished = columns; unfinished > 0; ++sweep) {
    if (sweep == max_sweeps) {
      throw SolutionError(
          "the free-field column found no equilibrium. Shorten time.step, or check the motion's scale and "
          "units.");
    }
    precision::for_range(
        "strain columns", 0, static_cast<int>(arrays.trial.size()),
        KOKKOS_LAMBDA(int p) { arrays.strain_point(p); });
    for (const auto& law : laws_.all) law->strain(arrays.soil, false);
    precision::for_range(
        "linearise columns", 0, static_cast<int>(arrays.lines.size()),
        KOKKOS_LAMBDA(int e) { arrays.linearise(e); });
    precision::reduce(
        "solve columns", teams,
        KOKKOS_LAMBDA(const ColumnArrays::Team& team, int& count) {
          if (arrays.improve(team) && team.team_rank() == 0) ++count;
        },
        unfinished);
  }
  for (const auto& law : laws_.all) law->strain(arrays.soil, true);
  std::swap(arrays_->accepted, arrays_->trial);
}

ColumnPlace Columns::place(int column, double z) const {
  const std::vector<double>& heights = column_to_heights_[column];
  const auto top = std::upper_bound(heights.begin() + 1, heights.end() - 1, z);
  const int line = column_to_first_line_[column] + static_cast<int>(top - heights.begin()) - 1;
  return {line, 2 * line + column, std::clamp(2 * (z - top[-1]) / (*top - top[-1]) - 1, -1.0, 1.0)};
}

FreeField Columns::field() const { return {arrays_->rates, arrays_->accepted}; }

}  // namespace kaname::dynamics
