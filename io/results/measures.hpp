#pragma once

#include <string>

#include "io/results/csv.hpp"
#include "signal/series.hpp"

namespace kaname::results {

/// The whole motion at one place.
struct Trace {
  double step = 0;
  signal::Components displacement, velocity, acceleration;
};

/// The horizontal peaks, Arias intensity and JMA intensity.
Figures main_measures(const Trace& trace);

/// The peaks and Arias intensity along each axis.
Figures axis_measures(const Trace& trace);

/// The rows of a file of spectra.
std::string spectra_rows(const Trace& trace);

}  // namespace kaname::results
