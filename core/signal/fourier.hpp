#pragma once

#include <complex>
#include <functional>
#include <span>
#include <vector>

/// Series count as zero outside their samples. Frequencies are in Hz.
namespace kaname::signal {

/// Scales each frequency by `gain`, whose argument is a lead in phase. The result is longer than the series
/// by at least `padding` samples, which hold the ringing after its end and then that before its start.
std::vector<double> apply_gain(std::span<const double> samples, double dt, std::size_t padding,
                               const std::function<std::complex<double>(double)>& gain);

/// The root mean square of the Fourier amplitude within about 5 % to each side of each frequency; NaN above
/// the Nyquist frequency.
std::vector<double> fourier_amplitudes(std::span<const double> samples, double dt,
                                       std::span<const double> frequencies);

/// The integral of a series' square, shared out among evenly spaced frequencies from zero.
struct PowerSpectrum {
  std::vector<double> powers;
  double spacing = 0;
};
PowerSpectrum power_spectrum(std::span<const double> samples, double dt);

}  // namespace kaname::signal
