#include "io/results/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numbers>

#include "io/cases/case.hpp"
#include "io/cases/resolution.hpp"
#include "signal/fourier.hpp"
#include "signal/series.hpp"
#include "solver/fem/springs.hpp"

namespace kaname::results {
namespace {

constexpr double max_unresolved_share = 0.1;
constexpr double max_imbalance = 0.01;

/// Of the squared acceleration and velocity.
struct Shares {
  double acceleration = 0;
  double velocity = 0;
};

/// Fades over `count` samples at each end, since a cut through a motion holds all frequencies.
std::vector<double> faded(std::vector<double> samples, double count) {
  for (std::size_t n = 0; n < count; ++n) {
    const double gain = std::pow(std::sin(std::numbers::pi / 2 * n / count), 2);
    samples[n] *= gain;
    samples[samples.size() - 1 - n] *= gain;
  }
  return samples;
}

/// NaN for a motion that is too short to tell.
Shares motion_above(const dynamics::Problem& problem, double frequency) {
  constexpr int least_periods = 4;
  const double samples_per_period = 1 / (frequency * problem.step);
  if (problem.acceleration.size() < least_periods * samples_per_period) return {NAN, NAN};
  Shares above;
  Shares whole;
  for (int c = 0; c < 3; ++c) {
    std::vector<double> given(problem.acceleration.size());
    for (std::size_t n = 0; n < given.size(); ++n) given[n] = problem.acceleration[n][c];
    const std::vector<double> a = faded(given, samples_per_period);
    const std::vector<double> v = faded(signal::integrate(given, problem.step), samples_per_period);
    for (const auto& [shares, from] : {std::pair{&above, frequency}, std::pair{&whole, 0.0}}) {
      shares->acceleration += signal::power_above(a, problem.step, from);
      shares->velocity += signal::power_above(v, problem.step, from);
    }
  }
  return whole.velocity > 0 ? Shares{above.acceleration / whole.acceleration, above.velocity / whole.velocity}
                            : Shares{};
}

// Far from a source, displacement follows its Gaussian rate.
Shares source_above(const dynamics::Source& source, double frequency) {
  const double x = 2 * std::numbers::pi * source.sigma * frequency;
  const double tail = 2 * std::numbers::inv_sqrtpi * x * std::exp(-x * x);
  return {std::erfc(x) + tail * (1 + 2 * x * x / 3), std::erfc(x) + tail};
}

Shares input_above(const dynamics::Problem& problem, double frequency) {
  Shares above = motion_above(problem, frequency);
  for (const dynamics::Source& source : problem.sources) {
    const Shares more = source_above(source, frequency);
    if (!(more.acceleration <= above.acceleration)) above = more;
  }
  return above;
}

/// `softened` is of the worst element at its worst instant, so two elements a wavelength will do there.
std::string softening_warning(const dynamics::Problem& problem, double softened, double resolved) {
  constexpr double least_elements_per_wavelength = 2;
  const double carried = softened * cases::elements_per_wavelength / least_elements_per_wavelength;
  if (carried >= resolved) return {};
  const double share = input_above(problem, carried).acceleration;
  if (!(share > max_unresolved_share)) return {};
  return fmt::format(
      "where the soil softened most, the mesh carries no more than {:.3g} Hz, but {:.0f} % of the input's "
      "squared acceleration lies above that, so peak strains and accelerations may not be reliable. Refine "
      "the mesh.",
      carried, 100 * share);
}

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
      slowdown->second = std::sqrt(fem::modulus_ratio(problem.materials[m], std::exp(rung * strain_spacing)));
    const double size = std::cbrt(6 * mesh::signed_volume(mesh.corners(e)));
    const double frequency = cases::resolved_frequency(problem.materials[m], size, material_to_height[m]);
    stiff = std::min(stiff, frequency);
    softened = std::min(softened, slowdown->second * frequency);
  }
  return {stiff, softened};
}

}  // namespace

Check check_frequency(const parallel::Communicator& comm, const dynamics::Problem& problem,
                      std::span<const float> strains) {
  const auto [own_stiff, own_softened] =
      mesh_frequencies(problem, cases::mean_heights(comm, problem), strains);
  const double in_mesh = comm.min(own_stiff);
  const double softened = comm.min(own_softened);
  const double in_time = 1 / (cases::steps_per_period * problem.step);
  const double resolved = std::min(in_mesh, in_time);
  const Shares above = input_above(problem, resolved);
  Check check{"frequency",
              {{"mesh", in_mesh},
               {"step", in_time},
               {"softened", softened},
               {"acceleration_above", above.acceleration},
               {"velocity_above", above.velocity}}};
  if (!(above.acceleration > max_unresolved_share)) {
    check.warning = softening_warning(problem, softened, resolved);
    return check;
  }
  check.warning = fmt::format(
      "the {} resolves up to {:.3g} Hz, but {:.0f} % of the input's squared acceleration and {:.0f} % of its "
      "squared "
      "velocity lie above that, so peak accelerations and short periods are not reliable. {}, or {}.",
      in_mesh < in_time ? "mesh" : "time step", resolved, 100 * above.acceleration, 100 * above.velocity,
      in_mesh < in_time ? "Refine the mesh" : "Shorten time.step",
      problem.acceleration.empty() ? "raise the source's sigma" : "filter the input with motion.lowpass");
  return check;
}

Check check_strain(const parallel::Communicator& comm, const dynamics::Problem& problem,
                   std::span<const float> strains) {
  const mesh::Mesh& mesh = problem.part.mesh;
  std::vector<double> limits(problem.materials.size());
  std::ranges::transform(problem.materials, limits.begin(), fem::trusted_strain);
  std::vector<double> peaks(limits.size());
  std::vector<double> volumes(limits.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const int m = mesh.element_to_material[e];
    peaks[m] = std::max<double>(peaks[m], strains[e]);
    if (strains[e] > limits[m]) volumes[m] += mesh::signed_volume(mesh.corners(e));
  }
  comm.max(peaks);
  comm.sum(volumes);

  Check check{"strain", {{"peak", std::ranges::max(peaks)}}, std::vector<Entry>{}};
  std::size_t worst = 0;
  double past_limit = 0;
  for (std::size_t m = 0; m < peaks.size(); ++m) {
    if (!problem.materials[m].yields() || peaks[m] == 0) continue;
    check.materials->push_back(
        {{{"name", problem.materials[m].name}},
         {{"peak", peaks[m]}, {"limit", limits[m]}, {"volume_past_limit", volumes[m]}}});
    if (peaks[m] / limits[m] > peaks[worst] / limits[worst]) worst = m;
    past_limit += volumes[m];
  }
  if (past_limit == 0) return check;
  check.warning = fmt::format(
      "shear strain reached {:.3g} % in '{}', whose model holds up to {:.3g} %, and {:.3g} m3 of soil went "
      "past its "
      "model's range. Give curves that reach further, or check the motion's scale and units.",
      100 * peaks[worst], problem.materials[worst].name, 100 * limits[worst], past_limit);
  return check;
}

Check check_energy(const dynamics::Energies& last, double relative_imbalance) {
  Check check{"energy",
              {{"input", last.input},
               {"kinetic", last.kinetic},
               {"strain", last.strain},
               {"dissipated", last.dissipated},
               {"absorbed", last.absorbed},
               {"imbalance", last.imbalance()},
               {"relative_imbalance", relative_imbalance}}};
  if (relative_imbalance <= max_imbalance) return check;
  check.warning = fmt::format(
      "the energy balance is out by {:.3g} % of the model's energy, so the steps are not solved well enough. "
      "Lower "
      "solver.tolerance.",
      100 * relative_imbalance);
  return check;
}

}  // namespace kaname::results
