#include "solver/materials/moduli.hpp"

#include <Eigen/Cholesky>
#include <complex>
#include <numbers>

namespace kaname::materials {
namespace {

std::complex<double> memory_response(double frequency, double time) {
  return 1.0 / std::complex(1.0, 2 * std::numbers::pi * frequency * time);
}

}  // namespace

Relaxation::Relaxation(const DampingBand& band, double step) : band(band) {
  // Mechanisms closer than this are too alike to be told apart, and some would get negative weights.
  const double span = std::max(1.6 * band.high / band.low, 60.0);
  for (int l = 0; l < mechanisms; ++l) {
    const double frequency = std::sqrt(band.low * band.high) * std::pow(span, l / (mechanisms - 1.0) - 0.5);
    times[l] = 1 / (2 * std::numbers::pi * frequency);
    decay[l] = (2 * times[l] - step) / (2 * times[l] + step);
    gain[l] = step / (2 * times[l] + step);
  }
}

// The modulus is 1 - sum y_l r_l, so Im = 2 damping Re is linear in the y_l (Emmerich and Korn, 1987).
std::array<double, mechanisms> Relaxation::weights(double damping) const {
  using Row = Eigen::Vector<double, mechanisms>;
  constexpr int samples = 41;
  const double span = std::max(band.high / band.low, 40.0);
  Eigen::Matrix<double, mechanisms, mechanisms> normal = decltype(normal)::Zero();
  Row right = Row::Zero();
  for (int i = 0; i < samples; ++i) {
    const double frequency = std::sqrt(band.low * band.high) * std::pow(span, i / (samples - 1.0) - 0.5);
    Row row;
    for (int l = 0; l < mechanisms; ++l) {
      const std::complex<double> r = memory_response(frequency, times[l]);
      row[l] = 2 * damping * r.real() - r.imag();
    }
    normal += row * row.transpose();
    right += 2 * damping * row;
  }
  std::array<double, mechanisms> y{};
  Eigen::Map<Row>(y.data()) = normal.llt().solve(right);
  return y;
}

std::complex<double> Relaxation::modulus(const std::array<double, mechanisms>& weights,
                                         double frequency) const {
  std::complex<double> left = 1;
  for (int l = 0; l < mechanisms; ++l) left -= weights[l] * memory_response(frequency, times[l]);
  return left;
}

double Relaxation::unrelaxed(const std::array<double, mechanisms>& weights) const {
  return std::pow((1.0 / std::sqrt(modulus(weights, band.reference))).real(), 2);
}

Moduli step_moduli(const Material& material, const Relaxation& relaxation, double mass_weight) {
  const std::array<double, mechanisms> y = relaxation.weights(material.damping);
  double within_step = 1;
  for (int l = 0; l < mechanisms; ++l) within_step -= y[l] * relaxation.gain[l];
  const double scale = within_step * relaxation.unrelaxed(y);

  Moduli moduli{.shear = scale * material.shear_modulus(),
                .bulk = scale * material.bulk_modulus(),
                .density = material.density,
                .inertia = material.density * mass_weight};
  moduli.varying_bulk = std::min(moduli.bulk, bulk_cap * moduli.shear);
  for (int l = 0; l < mechanisms; ++l) {
    moduli.feed[l] = (1 + relaxation.decay[l]) * relaxation.gain[l] * y[l] / within_step;
  }
  moduli.remaining[0] = 1;
  for (int k = 1; k < precision::max_steps; ++k) {
    moduli.remaining[k] = moduli.remaining[k - 1];
    for (int l = 0; l < mechanisms; ++l)
      moduli.remaining[k] -= moduli.feed[l] * std::pow(relaxation.decay[l], k - 1);
  }
  return moduli;
}

}  // namespace kaname::materials
