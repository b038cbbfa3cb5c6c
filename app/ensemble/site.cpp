#include "app/ensemble/site.hpp"

#include <numbers>

#include "app/study/run_plan.hpp"
#include "io/cases/box_buildings.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/resolution.hpp"
#include "io/cases/stick_design.hpp"
#include "io/cases/travel_time.hpp"
#include "io/results/soil_periods.hpp"
#include "mesh/city/buildings.hpp"
#include "mesh/city/plane.hpp"
#include "mesh/survey.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::ensemble {
namespace {

constexpr int soundings_a_side = 9;
constexpr int most_columns = 6;

using Stretches = std::vector<fem::Stretch>;

/// Whether a line meets no void, nothing as light as a building, and no concrete over softer ground.
bool is_open_ground(const dynamics::Problem& problem, const Stretches& line) {
  const auto vs = [&](const fem::Stretch& one) { return problem.materials[one.material].vs; };
  const auto is_odd = [&](const fem::Stretch& upper, const fem::Stretch& lower) {
    return upper.bottom - lower.top > 1e-3 || (vs(upper) > 700 && vs(upper) > 2 * vs(lower)) ||
           problem.materials[upper.material].density < 900;
  };
  return !line.empty() && std::ranges::adjacent_find(line, is_odd) == line.end();
}

/// Lines of like travel times share the column of the first of them.
void add_columns(const parallel::Communicator& comm, const dynamics::Problem& problem, Site& site) {
  const Point min = problem.part.origin + problem.part.bounds.min,
              max = problem.part.origin + problem.part.bounds.max;
  std::vector<mesh::Point2> places;
  for (int i = 0; i < soundings_a_side; ++i) {
    for (int j = 0; j < soundings_a_side; ++j)
      places.push_back({std::lerp(min[0], max[0], i / (soundings_a_side - 1.0)),
                        std::lerp(min[1], max[1], j / (soundings_a_side - 1.0))});
  }
  const std::vector<Stretches> lines = fem::stretches_on(comm, problem.part, places);
  const bool has_open =
      std::ranges::any_of(lines, [&](const Stretches& line) { return is_open_ground(problem, line); });
  std::multimap<double, std::size_t> time_to_line;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (has_open ? is_open_ground(problem, lines[k]) : !lines[k].empty())
      time_to_line.emplace(cases::travel_time(problem, lines[k]), k);
  }
  if (time_to_line.empty()) return;
  const double spread = time_to_line.rbegin()->first / time_to_line.begin()->first;
  const double ratio = std::max(1.08, std::pow(spread, 1.001 / most_columns));
  double last = 0;
  for (const auto& [time, k] : time_to_line) {
    if (time > ratio * last) {
      last = time;
      std::vector<SiteLayer>& column = site.columns.emplace_back();
      for (const fem::Stretch& one : lines[k])
        column.push_back({problem.materials[one.material], one.top - one.bottom});
    }
    site.soundings.push_back(
        {city::at_level(places[k], lines[k][0].top), static_cast<int>(site.columns.size()) - 1});
  }
}

terms::Stick elastic_stick(const mesh::Building& building) {
  constexpr int storeys = 4;
  const double stiffness =
      std::pow(std::numbers::pi / building.period / std::sin(std::numbers::pi / (4 * storeys + 2)), 2);
  return {
      .storeys = std::vector(storeys, terms::Storey{(building.roof - building.base) / storeys, 1, stiffness}),
      .damping = std::max(building.damping, 0.02)};
}

SiteBuilding solid_of(const mesh::Building& building) {
  constexpr double usual_soil_share = 0.75;
  return {building.id,
          building.name,
          building.inside,
          building.footprint,
          building.map_footprint,
          elastic_stick(building),
          building.footprint.empty() ? 0 : city::wall_angle(building.footprint),
          usual_soil_share * building.period};
}

void add_buildings(const parallel::Communicator& comm, const cases::Case& input,
                   const dynamics::Problem& problem, const mesh::Structures& structures, Site& site) {
  for (const mesh::Building& building : structures.buildings) site.buildings.push_back(solid_of(building));
  const std::vector<double> periods =
      input.sticks ? results::periods_on_soil(comm, problem, structures.buildings) : std::vector<double>();
  for (std::size_t k = 0; k < periods.size(); ++k) {
    const cases::StickDesign design = cases::design_stick(*input.sticks, structures.buildings[k]);
    SiteBuilding& building = site.buildings[k];
    building.stick = design.stick;
    building.is_judged_by_storey = design.storey_limits != nullptr;
    const auto& limits = (building.is_judged_by_storey ? design.storey_limits : design.kind)->drifts;
    building.limits.assign(limits.begin(), limits.end());
    building.soil_period =
        std::sqrt(std::fmax(std::pow(periods[k], 2) - std::pow(terms::Modes(design.stick).period, 2), 0));
  }
  for (const mesh::Building& box : cases::box_buildings(input, structures))
    site.buildings.push_back(solid_of(box));
}

SiteReceiver receiver_at(const std::string& name, const Point& at, const mesh::Structures& structures,
                         const Site& site) {
  for (int k = 0; k < structures.buildings.size(); ++k) {
    const mesh::Building& building = structures.buildings[k];
    if (at[2] <= building.base || !city::encloses(building.footprint, city::in_plan(at))) continue;
    const terms::Stick& stick = site.buildings[k].stick;
    const double share = std::min((at[2] - building.base) / stick.height(), 1.0);
    return {name, at, k, static_cast<int>(std::lround(share * static_cast<double>(stick.storeys.size())))};
  }
  return {name, at};
}

}  // namespace

const Sounding& Site::sounding_near(double x, double y) const {
  return *std::ranges::min_element(soundings, {}, [&](const Sounding& one) {
    return (one.top[0] - x) * (one.top[0] - x) + (one.top[1] - y) * (one.top[1] - y);
  });
}

Site survey_site(const parallel::Communicator& comm, const cases::Case& input, cases::Meshed meshed,
                 std::vector<std::string>& warnings) {
  const mesh::Structures structures = meshed.structures;
  const dynamics::Problem problem = cases::make_problem_on(comm, input, std::move(meshed), warnings);
  cases::check_outputs(comm, input, problem);
  const std::vector<Point> places = cases::locate_receivers(comm, input, problem.part);
  const mesh::Quality quality = mesh::survey(comm, problem.part);
  Site site{.title = input.title,
            .crs = structures.crs,
            .unknowns = 3.0 * quality.nodes,
            .bytes = study::model_bytes(input, quality),
            .kind = problem.kind,
            .band = problem.band,
            .step = problem.step,
            .spectral_radius = problem.spectral_radius,
            .cut_off = cases::cut_off_frequency(comm, input, problem).value_or(0)};
  if (problem.halfspace) site.halfspace.push_back(*problem.halfspace);
  add_columns(comm, problem, site);
  add_buildings(comm, input, problem, structures, site);
  comm.on_root([&] {
    site.mark = mark_of(input, structures);
    for (std::size_t k = 0; k < places.size(); ++k)
      site.receivers.push_back(receiver_at(input.receivers[k].name, places[k], structures, site));
  });
  return site;
}

}  // namespace kaname::ensemble
