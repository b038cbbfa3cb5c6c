#pragma once

#include <memory>

#include "solver/materials/law.hpp"
#include "solver/terms/choice.hpp"
#include "solver/terms/term.hpp"

namespace kaname::terms {

class Solid;
struct Reading;
struct SpringForces;

/// A point of soil outside the mesh, with its history in FP64.
struct LoosePoint {
  int material = 0;
  int first_layer = 0;
  int depth = 0;
  double peak = 0;
  materials::Deviator<double> total{};
  materials::Deviator<double> inelastic{};

  bool is_due = false;  ///< Whether `increment` is to be tried.
  materials::Deviator<double> increment{};
  materials::InelasticStress<double> change;
};

struct LoosePoints {
  precision::Array<LoosePoint> points;
  precision::Array<materials::Deviator<double>> layers;
};

/// The kernels of one law, which work on the materials that follow it. `Solid` says what each does.
class Law {
 public:
  virtual ~Law() = default;

  virtual void upload(std::size_t materials) = 0;
  virtual void add_force(const Solid& solid, fem::ElementSet set, const Trial& trial,
                         const precision::MultiSums& out) const = 0;
  virtual void commit(const Solid& solid, const precision::Field<double>& increment,
                      const precision::Field<double>& displacement, const SpringForces& forces) const = 0;
  /// Notes the history as that at rest.
  virtual void hold(const Solid& solid) const = 0;
  virtual void read(const Solid& solid, const precision::Array<int>& packs,
                    const precision::Field<double>& displacement,
                    const precision::Array<Reading>& readings) const = 0;
  virtual double stored_energy(const Solid& solid, const precision::Array<double>& material_to_scale,
                               const precision::Field<double>& displacement) const = 0;

  /// Sets the `change` of the points that are due, or commits the increments of all.
  virtual void strain(const LoosePoints& points, bool commits) const = 0;
};

/// The law of each material.
class Laws {
 public:
  explicit Laws(const std::vector<materials::Material>& materials, LawChoice choose = choose_law) {
    for (const materials::Material& material : materials) choose(*this, material);
    for (const auto& law : all) law->upload(materials.size());
  }

  /// Gives it to the next material. Defined in law_kernels.hpp.
  template <class PointLaw>
  void add(const PointLaw& law);

  bool keep_peaks() const { return std::ranges::any_of(material_to_needs, &materials::Needs::peak); }

  std::vector<materials::Needs> material_to_needs;
  std::vector<std::shared_ptr<Law>> all;
};

}  // namespace kaname::terms
