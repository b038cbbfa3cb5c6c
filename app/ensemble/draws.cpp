#include "app/ensemble/draws.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/random.hpp"
#include "core/signal/baseline.hpp"
#include "core/signal/fourier.hpp"
#include "core/signal/series.hpp"

namespace kaname::ensemble {
namespace {

double normal_of(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

/// Brune's source, Anderson and Hough's decay, and one broad bump for the path.
struct SpectralShape {
  explicit SpectralShape(Random& random)
      : corner(random.log_uniform(0.15, 3)),
        kappa(random.log_uniform(0.01, 0.2)),
        bump(random.uniform(0, 4)),
        bump_frequency(random.log_uniform(0.5, 8)) {}

  double operator()(double frequency) const {
    if (frequency == 0) return 0;
    return std::exp(-std::numbers::pi * kappa * frequency) / (1 + std::pow(corner / frequency, 2)) *
           (1 + bump * std::exp(-2 * std::pow(std::log(frequency / bump_frequency), 2)));
  }

  double corner, kappa, bump, bump_frequency;
};

/// Saragoni and Hart's, brought down to zero at the end.
std::vector<double> drawn_envelope(Random& random, std::size_t steps) {
  const double crest = random.uniform(0.1, 0.35), power = random.log_uniform(1, 4);
  std::vector<double> envelope(steps + 1);
  for (std::size_t n = 0; n <= steps; ++n) {
    const double share = static_cast<double>(n) / static_cast<double>(steps);
    envelope[n] = std::pow(share / crest * std::exp(1 - share / crest), power) * (1 - std::pow(share, 8));
  }
  return envelope;
}

}  // namespace

std::string Draw::name() const { return fmt::format("s{}-{:04}", seed, number + 1); }

std::string Draw::row(double middle) const {
  constexpr double log_deviation = 0.15;
  Random random(seed, 2ULL * number);
  const double pga = random.log_uniform(0.3, 6);
  double factor = 0;
  while (factor < least_drawn_factor || factor > 1 / least_drawn_factor)
    factor = std::exp(log_deviation * normal_of(random));
  return fmt::format("{},{},m/s2,1,{:.4f},{:.4f}\n", name(), drawn_motions.file(name()), pga,
                     middle * factor);
}

std::string Draw::motion(double step, double start, double length) const {
  constexpr double least_steps = 16;
  Random random(seed, 2ULL * number + 1);
  const SpectralShape shape(random);
  const auto steps = static_cast<std::size_t>(std::max(random.uniform(0.4, 1) * length / step, least_steps));
  const std::vector<double> envelope = drawn_envelope(random, steps);
  const double minor = random.uniform(0.2, 1), turn = random.uniform(0, std::numbers::pi);
  const std::array sizes{1.0, minor, random.uniform(0.1, 0.6)};
  signal::Components axes;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> noise(3 * steps);
    for (double& sample : noise) sample = normal_of(random);
    noise = signal::apply_gain(noise, step, steps, [&](double frequency) {
      return shape(frequency) / std::hypot(1, std::pow(4 * frequency * step, 6));
    });
    for (std::size_t n = 0; n <= steps; ++n) axes[axis].push_back(noise[steps + n] * envelope[n]);
    signal::end_at_rest(axes[axis], envelope);
    const double factor = sizes[axis] / signal::peak(axes[axis]);
    for (double& sample : axes[axis]) sample *= factor;
  }
  std::string text(drawn_motions.beginning);
  const auto quiet = static_cast<std::size_t>(std::ceil(start / step));
  for (std::size_t n = 0; n <= quiet + steps; ++n) {
    const std::size_t k = std::max(n, quiet) - quiet;
    const std::complex<double> level = std::polar(1.0, turn) * std::complex(axes[0][k], axes[1][k]);
    text += fmt::format("{:.12g},{:.7f},{:.7f},{:.7f}\n", static_cast<double>(n) * step, level.real(),
                        level.imag(), axes[2][k]);
  }
  return text;
}

}  // namespace kaname::ensemble
