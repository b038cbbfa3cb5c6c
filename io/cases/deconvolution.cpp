#include "io/cases/deconvolution.hpp"

#include <numbers>

#include "core/error.hpp"
#include "core/signal/fourier.hpp"
#include "io/cases/travel_time.hpp"
#include "solver/fem/verticals.hpp"
#include "solver/materials/moduli.hpp"

namespace kaname::cases {
namespace {

using Complex = std::complex<double>;
using Column = std::vector<fem::Stretch>;

/// Undoing the damping would blow a record's noise up without end.
constexpr double most_gain = 5;

double speed_along(const materials::Material& material, int axis) {
  return axis == 2 ? material.vp : material.vs;
}

/// Waves that rise through a column of the model's own materials, from its half-space.
class Layers {
 public:
  Layers(const dynamics::Problem& problem, const Column& column)
      : relaxation_(problem.band, problem.step),
        halfspace_(problem.halfspace.value_or(problem.materials[column.back().material])) {
    for (const fem::Stretch& one : column) {
      const materials::Material& material = problem.materials[one.material];
      layers_.push_back({material, one.top - one.bottom, relaxation_.weights(material.damping)});
    }
  }

  Complex outcrop_over_surface(int axis, double frequency) const {
    if (frequency == 0) return 1;
    const double omega = 2 * std::numbers::pi * frequency;
    Complex motion = 1, traction = 0;  // The second over omega.
    for (const auto& [material, thickness, weights] : layers_) {
      const Complex speed = speed_along(material, axis) * std::sqrt(relaxation_.unrelaxed(weights) *
                                                                    relaxation_.modulus(weights, frequency));
      const Complex phase = omega * thickness / speed, impedance = material.density * speed;
      std::tie(motion, traction) =
          std::pair(motion * std::cos(phase) + traction / impedance * std::sin(phase),
                    traction * std::cos(phase) - motion * impedance * std::sin(phase));
    }
    return motion + traction / Complex(0, halfspace_.density * speed_along(halfspace_, axis));
  }

  std::vector<double> taken_down(std::span<const double> surface, int axis, double step,
                                 std::size_t padding) const {
    return signal::apply_gain(surface, step, padding, [&](double frequency) {
      const Complex ratio = outcrop_over_surface(axis, frequency);
      return std::isfinite(std::abs(ratio)) ? ratio / std::max(1.0, std::abs(ratio) / most_gain) : 0;
    });
  }

  std::vector<double> brought_up(std::span<const double> outcrop, int axis, double step) const {
    return signal::apply_gain(outcrop, step, 2 * outcrop.size(), [&](double frequency) {
      const Complex ratio = outcrop_over_surface(axis, frequency);
      return std::isfinite(std::abs(ratio)) ? 1.0 / ratio : 0;
    });
  }

 private:
  struct Layer {
    materials::Material material;
    double thickness;
    std::array<double, materials::mechanisms> weights;
  };

  materials::Relaxation relaxation_;
  materials::Material halfspace_;
  std::vector<Layer> layers_;
};

/// The base would have to begin before the surface does, in the last `early` samples, but the model starts
/// from rest. Two gentle pulses over the first `width` give it that velocity and that displacement.
void make_up_for_early_motion(std::vector<double>& samples, std::size_t early, std::size_t width) {
  double velocity = samples[0] / 2, moment = 0;
  for (std::size_t n = 1; n <= early; ++n) {
    velocity += samples[samples.size() - n];
    moment -= static_cast<double>(n) * samples[samples.size() - n];
  }
  const double turn = 2 * std::numbers::pi / width;
  const double swing = (velocity * width / 2 - moment) * 2 * std::tan(turn / 2) / width;
  for (std::size_t n = 0; n < width; ++n)
    samples[n] += velocity / width * (1 - std::cos(turn * n)) + swing * std::sin(turn * n);
}

void warn_of_miss(const Case& input, double share, double time, std::vector<std::string>& warnings) {
  if (share < 0.1) return;
  warnings.push_back(
      fmt::format("{}: the ground's top will miss the surface record by {:.0f} % of its peak, at {:.3g} s. "
                  "Near the start, the "
                  "base would have to move first: put a quiet second or two before the record. Later, the "
                  "damping takes out more "
                  "than can be put back: filter the record's high frequencies.",
                  input.name, 100 * share, time));
}

void check_columns(const Case& input, const dynamics::Problem& problem, const std::vector<Column>& corners,
                   std::vector<std::string>& warnings) {
  if (corners[0].empty())
    throw InputError("{}: motion.kind = \"surface\" needs ground at the model's south-west corner.",
                     input.name);
  for (const fem::Stretch& one : corners[0]) {
    if (!problem.materials[one.material].yields()) continue;
    throw InputError(
        "{}: motion.kind = \"surface\" needs elastic ground, but {} can yield. Give it model = \"elastic\", "
        "or use a record from rock.",
        input.name, problem.materials[one.material].name);
  }
  const double time = travel_time(problem, corners[0]);
  const auto differs = [&](const Column& other) {
    return !other.empty() && std::abs(travel_time(problem, other) / time - 1) > 0.02;
  };
  if (std::ranges::none_of(corners, differs)) return;
  warnings.push_back(
      input.name +
      ": the ground differs between the model's corners, and the surface record is taken as that of the "
      "south-west one.");
}

}  // namespace

void take_motion_down(const parallel::Communicator& comm, const Case& input, dynamics::Problem& problem,
                      std::vector<std::string>& warnings) {
  const Point min = problem.part.origin + problem.part.bounds.min,
              max = problem.part.origin + problem.part.bounds.max;
  const std::array<mesh::Point2, 4> lines{
      {{min[0], min[1]}, {max[0], min[1]}, {min[0], max[1]}, {max[0], max[1]}}};
  const std::vector<Column> corners = fem::stretches_on(comm, problem.part, lines);
  problem.surface_acceleration = problem.acceleration;
  comm.on_root([&] {
    check_columns(input, problem, corners, warnings);
    const Layers layers(problem, corners[0]);
    // The base moves ahead of the surface, so the whole record counts, wherever the run ends.
    const std::vector<Point> whole =
        records::load_motion(input.motion->record, problem.start, problem.step, {}).acceleration;
    const auto period = static_cast<std::size_t>(4 * travel_time(problem, corners[0]) / problem.step) + 2;
    const std::size_t padding = 2 * period + whole.size();
    double peak = 0;
    std::pair<double, std::size_t> miss;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> record(whole.size());
      for (std::size_t n = 0; n < whole.size(); ++n) record[n] = whole[n][axis];
      std::vector<double> samples = layers.taken_down(record, axis, problem.step, padding);
      make_up_for_early_motion(samples, padding / 2, period);
      samples.resize(whole.size() + padding / 2);
      for (std::size_t n = 0; n < problem.acceleration.size(); ++n)
        problem.acceleration[n][axis] = n < samples.size() ? samples[n] : 0;
      const std::vector<double> top = layers.brought_up(samples, axis, problem.step);
      for (std::size_t n = 0; n < record.size(); ++n) {
        peak = std::max(peak, std::abs(record[n]));
        miss = std::max(miss, {std::abs(top[n] - record[n]), n});
      }
    }
    if (peak > 0)
      warn_of_miss(input, miss.first / peak, problem.start + problem.step * miss.second, warnings);
  });
  comm.broadcast(problem.acceleration);
}

}  // namespace kaname::cases
