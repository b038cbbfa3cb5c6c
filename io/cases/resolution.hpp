#pragma once

#include <vector>

#include "io/cases/case.hpp"

namespace kaname::cases {

/// The mean height of each material's elements. A soil's bands of depth all get the whole soil's. Collective.
std::vector<double> mean_heights(const parallel::Communicator& comm, const dynamics::Problem& problem);

/// The Hz that an element of this size resolves at small strain, in a material of that mean height.
double resolved_frequency(const materials::Material& material, double size, double mean_height);

/// The largest element that resolves a frequency.
inline double refined_size(const materials::Material& material, double frequency) {
  return material.vs / (elements_per_wavelength * frequency);
}

/// Of the squared acceleration and velocity.
struct Shares {
  double acceleration = 0;
  double velocity = 0;
};

/// What the motion, or the source that has most there, holds above a frequency.
Shares input_above(const signal::Content& motion, std::span<const dynamics::Source> sources,
                   double frequency);
/// The frequency above which that is `share` of the squared acceleration.
double top_frequency(const signal::Content& motion, std::span<const dynamics::Source> sources, double share);
/// To two digits.
double rounded_up(double frequency);

/// The Hz above which a run's accelerations are not reported, if any. Collective.
std::optional<double> cut_off_frequency(const parallel::Communicator& comm, const Case& input,
                                        const dynamics::Problem& problem);

}  // namespace kaname::cases
