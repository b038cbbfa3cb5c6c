#include "core/signal/fourier.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>

namespace kaname::signal {
namespace {

/// A discrete Fourier transform, from zero to the Nyquist frequency.
struct HalfSpectrum {
  HalfSpectrum(std::span<const double> samples, double dt, std::size_t padding) {
    std::vector<double> padded(samples.begin(), samples.end());
    padded.resize(std::bit_ceil(std::max<std::size_t>(samples.size() + padding, 4)));
    spacing = 1 / (dt * padded.size());
    fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
    fft.fwd(bins, padded);
  }

  Eigen::FFT<double> fft;
  std::vector<std::complex<double>> bins;
  double spacing = 0;
};

}  // namespace

std::vector<double> apply_gain(std::span<const double> samples, double dt, std::size_t padding,
                               const std::function<std::complex<double>(double)>& gain) {
  HalfSpectrum spectrum(samples, dt, padding);
  for (std::size_t k = 0; k < spectrum.bins.size(); ++k) spectrum.bins[k] *= gain(k * spectrum.spacing);
  std::vector<double> filtered;
  spectrum.fft.inv(filtered, spectrum.bins);
  return filtered;
}

std::vector<double> fourier_amplitudes(std::span<const double> samples, double dt,
                                       std::span<const double> frequencies) {
  constexpr double relative_width = 0.05;
  const HalfSpectrum spectrum(samples, dt, 3 * samples.size());
  const double last = spectrum.bins.size() - 1.0;
  std::vector<double> amplitudes;
  for (const double frequency : frequencies) {
    const double centre = frequency / spectrum.spacing;
    const double width = std::max(relative_width * centre, 0.5);
    double power = 0;
    double weights = 0;
    const auto end = static_cast<std::size_t>(std::min(centre + 3 * width, last));
    for (auto k = static_cast<std::size_t>(std::max(centre - 3 * width, 0.0)); k <= end; ++k) {
      const double weight = std::exp(-std::pow((k - centre) / width, 2) / 2);
      power += weight * std::norm(spectrum.bins[k]);
      weights += weight;
    }
    amplitudes.push_back(centre > last * (1 + 1e-9) ? NAN : dt * std::sqrt(power / weights));
  }
  return amplitudes;
}

PowerSpectrum power_spectrum(std::span<const double> samples, double dt) {
  // The padding gives a short series lines that are close enough to be shared out finely.
  const HalfSpectrum spectrum(samples, dt, std::min<std::size_t>(15 * samples.size(), 1 << 14));
  PowerSpectrum lines{std::vector<double>(spectrum.bins.size()), spectrum.spacing};
  for (std::size_t k = 0; k < spectrum.bins.size(); ++k) {
    const int sides = k == 0 || k + 1 == spectrum.bins.size() ? 1 : 2;
    lines.powers[k] = sides * std::norm(spectrum.bins[k]) * dt * dt * spectrum.spacing;
  }
  return lines;
}

}  // namespace kaname::signal
