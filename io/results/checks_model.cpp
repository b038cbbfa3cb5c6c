#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/signal/filter.hpp"
#include "io/cases/box_buildings.hpp"
#include "io/cases/resolution.hpp"
#include "io/results/checks.hpp"
#include "io/text/words.hpp"
#include "mesh/ties.hpp"
#include "mesh/topology.hpp"
#include "solver/materials/springs.hpp"

namespace kaname::results {
namespace {

constexpr double max_unresolved_share = 0.1, least_kept_peak = 0.7;

/// The frequencies that this rank's elements resolve, at small strain and at their peak strains.
std::pair<double, double> mesh_frequencies(const dynamics::Problem& problem,
                                           std::span<const double> material_to_height,
                                           std::span<const float> strains) {
  constexpr double strain_spacing =
      0.05;  // Of its logarithm: the backbone is too dear to solve for each element.
  const mesh::Mesh& mesh = problem.part.mesh;
  std::map<std::pair<int, long>, double> slowdowns;
  double stiff = std::numeric_limits<double>::max();
  double softened = stiff;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const int m = mesh.element_to_material[e];
    const long rung = std::lround(std::log(std::clamp<double>(strains[e], 1e-9, 1)) / strain_spacing);
    const auto [slowdown, is_new] = slowdowns.try_emplace({m, rung});
    if (is_new)
      slowdown->second =
          std::sqrt(materials::modulus_ratio(problem.materials[m], std::exp(rung * strain_spacing)));
    const double size = std::cbrt(6 * mesh::signed_volume(mesh.corners(e)));
    const double frequency = cases::resolved_frequency(problem.materials[m], size, material_to_height[m]);
    stiff = std::min(stiff, frequency);
    softened = std::min(softened, slowdown->second * frequency);
  }
  return {stiff, softened};
}

/// In Hz.
struct Resolved {
  double mesh = 0;
  double softened = 0;  ///< The mesh's, at the peak strains.
  double step = 0;

  double both() const { return std::min(mesh, step); }
};

/// `softened` is of the worst element at its worst instant, so two elements a wavelength will do there.
std::string softening_warning(const dynamics::Problem& problem, const Resolved& resolved) {
  constexpr double least_elements_per_wavelength = 2;
  const double carried = resolved.softened * cases::elements_per_wavelength / least_elements_per_wavelength;
  const double share = cases::input_above(problem.contents.applied, problem.sources, carried).acceleration;
  if (carried >= resolved.both() || share <= max_unresolved_share) return {};
  return fmt::format(
      "where the soil softened most, the mesh carries no more than {:.3g} Hz, but {:.0f} % of the input's "
      "squared acceleration lies above that, so peak strains and accelerations may not be reliable. Refine "
      "the mesh.",
      carried, 100 * share);
}

/// What it takes to resolve a frequency.
std::vector<std::string> refinements(const Resolved& resolved, double frequency) {
  std::vector<std::string> remedies;
  if (resolved.mesh < frequency)
    remedies.push_back(fmt::format("a mesh for {:g} Hz", cases::rounded_up(frequency)));
  if (resolved.step < frequency) {
    remedies.push_back(fmt::format("a time.step under {:.3g} s",
                                   1 / (cases::steps_per_period * cases::rounded_up(frequency))));
  }
  return remedies;
}

/// The share of the record's peak that is left once it is resampled, and cut off a little above a frequency.
double kept_peak(const dynamics::Problem& problem, double frequency) {
  // The ends are held for two periods, as a run may be cut at its peak.
  const double held = std::ceil(2 / (frequency * problem.step));
  if (problem.contents.applied.peak() == 0 || held > problem.steps) return 1;
  std::vector<double> squares(problem.steps + 2 * static_cast<std::size_t>(held)), series(squares.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n < series.size(); ++n)
      series[n] = problem.acceleration[std::clamp(n - static_cast<int>(held), 0, problem.steps)][axis];
    signal::filter(series, problem.step, signal::Pass::low, 1.5 * frequency);
    for (std::size_t n = 0; n < series.size(); ++n) squares[n] += series[n] * series[n];
  }
  return std::min(std::sqrt(std::ranges::max(squares)) / problem.contents.applied.peak(), 1.0);
}

Check check_frequency(const cases::Case& input, const dynamics::Problem& problem, const Resolved& resolved) {
  const cases::Shares above = cases::input_above(problem.contents.applied, problem.sources, resolved.both());
  const double kept = kept_peak(problem, resolved.both());
  Check check{"frequency",
              {{"mesh", resolved.mesh},
               {"step", resolved.step},
               {"softened", resolved.softened},
               {"acceleration_above", above.acceleration},
               {"velocity_above", above.velocity},
               {"peak_kept", kept}}};
  if (above.acceleration <= max_unresolved_share && kept >= least_kept_peak) {
    check.warning = softening_warning(problem, resolved);
    return check;
  }
  const double needed = cases::top_frequency(problem.contents.applied, problem.sources,
                                             std::min(above.acceleration / 4, max_unresolved_share));
  const bool unit_is_doubtful = !input.mesh.file.empty() && 5 * resolved.mesh < needed;
  check.warning = fmt::format(
      "the {} resolves up to {:.3g} Hz, but {:.0f} % of the input's squared acceleration and {:.0f} % of its "
      "squared velocity lie above that{}, so peak accelerations and short periods are not reliable. Use "
      "{}.{}",
      resolved.mesh < resolved.step ? "mesh" : "time step", resolved.both(), 100 * above.acceleration,
      100 * above.velocity,
      kept < least_kept_peak ? fmt::format(", and {:.0f} % of its peak", 100 - 100 * kept) : "",
      fmt::join(refinements(resolved, needed), " and "),
      unit_is_doubtful ? " If the mesh's file is not in metres, set mesh.units." : "");
  return check;
}

std::string listed_frequencies(std::vector<const mesh::Building*> buildings) {
  std::ranges::stable_sort(buildings, {}, &mesh::Building::period);
  std::vector<std::string> names;
  names.reserve(buildings.size());
  for (const mesh::Building* one : buildings)
    names.push_back(fmt::format("{} ({:.3g} Hz)", one->id, 1 / one->period));
  return text::shortened(names, 12, ", ");
}

Check check_buildings(const cases::Case& input, const dynamics::Problem& problem, const Resolved& resolved,
                      std::span<const mesh::Building> buildings) {
  // The filters pass nine tenths at this share of their corner.
  constexpr double passed_share = 0.76, negligible_share = 1e-3;
  const records::MotionSpec record = input.motion ? input.motion->record : records::MotionSpec{};
  const double low = record.highpass.value_or(0) / passed_share;
  const double filter_high = passed_share * record.lowpass.value_or(HUGE_VAL);
  const double high = std::min(resolved.both(), filter_high);
  // Linear ground adds no frequency of its own, so where the input has none, nothing is lost.
  const bool is_quiet_above =
      std::ranges::none_of(problem.materials, &materials::Material::yields) &&
      std::max(problem.contents.recorded.acceleration_above(high),
               cases::input_above(problem.contents.applied, problem.sources, high).acceleration) <
          negligible_share;
  Check check{"buildings", {}, "unresolved"};
  std::vector<const mesh::Building*> unresolved;
  double lowest = HUGE_VAL, highest = 0;
  for (const mesh::Building& building : buildings) {
    const double frequency = 1 / building.period;
    std::tie(lowest, highest) = std::pair(std::min(lowest, frequency), std::max(highest, frequency));
    if (frequency >= low && (frequency <= high || is_quiet_above)) continue;
    unresolved.push_back(&building);
    check.list.push_back({{{"id", building.id}}, {{"frequency", frequency}}});
  }
  check.figures = {{"lowest", lowest}, {"highest", highest}, {"kept_from", low}, {"kept_to", high}};
  if (unresolved.empty()) return check;
  std::vector<std::string> remedies = refinements(resolved, highest);
  if (filter_high < highest)
    remedies.push_back(
        fmt::format("no motion.lowpass under {:g} Hz", cases::rounded_up(highest / passed_share)));
  if (low > lowest)
    remedies.push_back(fmt::format("a motion.highpass under {:.2g} Hz", 0.95 * passed_share * lowest));
  check.warning = fmt::format(
      "the mesh, the step and the filters keep {:.3g} to {:.3g} Hz, but {} of {} buildings sway outside "
      "that, so their drifts and roof accelerations may be far too low: {}. Use {}.",
      low, high, unresolved.size(), buildings.size(), listed_frequencies(unresolved),
      fmt::join(remedies, " and "));
  return check;
}

/// The impedance of the absorbing sides against horizontal motion, over that of the same ground in plan.
double side_drag(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  const mesh::Part& part = problem.part;
  std::array<double, 2> along{};
  for (const mesh::BoundaryFace& face : part.faces) {
    if (face.axis == 2 || problem.sides[face.axis] != dynamics::Sides::absorbing) continue;
    const materials::Material& material = problem.materials[part.mesh.element_to_material[face.element]];
    const std::array<Point, 3> p = mesh::points_of(part.mesh, face);
    const double area = norm(cross(p[1] - p[0], p[2] - p[0])) / 2;
    along[face.axis] += area * material.vp / material.vs;
    along[1 - face.axis] += area;
  }
  comm.sum(along);
  const Point extent = part.bounds.max - part.bounds.min;
  return std::max(along[0], along[1]) / (extent[0] * extent[1]);
}

Check check_sides(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  constexpr double max_drag = 0.1;
  const bool is_shaken = !problem.acceleration.empty();
  const double drag = is_shaken ? side_drag(comm, problem) : 0;
  Check check{"sides", {{"drag", drag}}};
  for (const int axis : {0, 1})
    check.texts.emplace_back(axis == 0 ? "x" : "y", cases::side_names[static_cast<int>(problem.sides[axis])]);
  const int axis =
      is_shaken && problem.sources.empty() ? mesh::repeating_axis(comm, problem.part).value_or(-1) : -1;
  if (drag > max_drag) {
    check.warning = fmt::format(
        "absorbing sides hold back the motion itself, with {:.3g} times the impedance of the ground's plan, "
        "so all results are too low. Remove boundary.sides.",
        drag);
  } else if (axis >= 0 && problem.sides[axis] != dynamics::Sides::tied &&
             mesh::is_slice(problem.part.bounds, axis)) {
    check.warning = fmt::format(
        "the model is a slice across {}, and the dashpots on its two faces drag on all that is in it. Tie "
        "them: boundary.sides = \"auto\".",
        "xy"[axis]);
  }
  return check;
}

}  // namespace

std::vector<Check> check_model(const parallel::Communicator& comm, const cases::Case& input,
                               const dynamics::Problem& problem, const mesh::Structures& structures,
                               std::span<const float> strains, std::optional<double> forecast) {
  const auto [stiff, softened] = mesh_frequencies(problem, cases::mean_heights(comm, problem), strains);
  const Resolved resolved{forecast.value_or(comm.min(stiff)), forecast.value_or(comm.min(softened)),
                          1 / (cases::steps_per_period * problem.step)};
  std::vector checks{check_frequency(input, problem, resolved), check_sides(comm, problem)};
  constexpr double rigid_period = 0.04;  // A quicker box only follows the ground in an earthquake.
  std::vector swaying = cases::as_modelled(structures.buildings, problem);
  std::ranges::copy_if(cases::box_buildings(input, structures), std::back_inserter(swaying),
                       [](const mesh::Building& box) { return box.period > rigid_period; });
  if (!swaying.empty()) checks.push_back(check_buildings(input, problem, resolved, swaying));
  return checks;
}

}  // namespace kaname::results
