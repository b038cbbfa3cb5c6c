#include "io/cases/deconvolution.hpp"

#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "core/signal/fourier.hpp"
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

  double travel_time() const {
    double sum = 0;
    for (const Layer& layer : layers_) sum += layer.thickness / layer.material.vs;
    return sum;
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
    const Complex ratio = motion + traction / Complex(0, halfspace_.density * speed_along(halfspace_, axis));
    return std::isfinite(std::abs(ratio)) ? ratio / std::max(1.0, std::abs(ratio) / most_gain) : 0;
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
/// from rest. A gentle pulse over the first `width` gives it that velocity, without which it would drift.
void make_up_for_early_motion(std::vector<double>& samples, std::size_t early, std::size_t width) {
  const double lost =
      std::reduce(samples.end() - static_cast<std::ptrdiff_t>(early), samples.end()) + samples[0] / 2;
  for (std::size_t n = 0; n < width; ++n)
    samples[n] += lost / width * (1 - std::cos(2 * std::numbers::pi * n / width));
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
        "or use a "
        "record from rock.",
        input.name, problem.materials[one.material].name);
  }
  const double time = Layers(problem, corners[0]).travel_time();
  const auto differs = [&](const Column& other) {
    return !other.empty() && std::abs(Layers(problem, other).travel_time() / time - 1) > 0.02;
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
    const auto period = static_cast<std::size_t>(4 * layers.travel_time() / problem.step) + 2;
    const std::size_t padding = 2 * period + whole.size();
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> samples(whole.size());
      for (std::size_t n = 0; n < whole.size(); ++n) samples[n] = whole[n][axis];
      samples = signal::apply_gain(samples, problem.step, padding, [&](double frequency) {
        return layers.outcrop_over_surface(axis, frequency);
      });
      make_up_for_early_motion(samples, padding / 2, period);
      for (std::size_t n = 0; n < problem.acceleration.size(); ++n)
        problem.acceleration[n][axis] = n < whole.size() + padding / 2 ? samples[n] : 0;
    }
  });
  comm.broadcast(problem.acceleration);
}

}  // namespace kaname::cases
