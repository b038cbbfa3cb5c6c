#pragma once

#include <functional>

#include "precision/scalars.hpp"
#include "solver/terms/solid.hpp"

/// What can be read off the elements of a quadratic level once a step is accepted. Nothing here is
/// collective.
namespace kaname::terms {

/// The linear fields of one element, at its corners.
struct Reading {
  materials::Tensor<double> stress[4];  ///< Of the springs, before relaxation, with the step's moduli.
  materials::Tensor<double> strain[4];
  precision::Triple<double> acceleration[4];
  // Only a law that softens sets these.
  double pore_pressure[4];    ///< At the Gauss point by each corner.
  double peak_pore_pressure;  ///< The mean of those points' peaks.
  double lost;                ///< Likewise, of the shares of effective stress that they have lost for good.
};

/// Reads all `SoilMemory::lanes` elements of each listed pack in turn. `base` is added to accelerations.
void read_packs(const Solid& solid, const precision::Array<int>& packs,
                const precision::Field<double>& displacement, const precision::Field<double>& acceleration,
                const Point& base, const precision::Array<Reading>& readings);

/// Calls `visit(element, reading)` for all elements. The readings have no accelerations.
void read_all(const Solid& solid, const precision::Field<double>& displacement,
              const std::function<void(int, const Reading&)>& visit);

/// Each element's `Reading::lost`, or 0.
std::vector<float> lost_shares(const Solid& solid);

/// Raises each slot's peak to the greatest length of the deviatoric strain at its Gauss points.
void raise_strain_peaks(const fem::Level& level, const precision::Field<double>& displacement,
                        const precision::Array<float>& slot_to_peak);

/// Sets `total` to a . M b, over this rank's elements.
void mass_product(const fem::Level& level, const precision::Field<double>& a,
                  const precision::Field<double>& b, const precision::Scalars<double>& total);

/// That of the stresses in this rank's elements. Each material's is scaled.
double stored_energy(const Solid& solid, const precision::Array<double>& material_to_scale,
                     const precision::Field<double>& displacement);

}  // namespace kaname::terms
