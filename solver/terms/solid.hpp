#pragma once

#include "solver/terms/laws.hpp"

namespace kaname::terms {

/// The memory of the yielding elements, kept at their four Gauss points in packs of one register of doubles.
struct SoilMemory {
  static constexpr int lanes = precision::native_lanes<double>;
  /// From one component to the next. A GPU's threads interleave theirs, so that they read neighbours.
  static constexpr int stride = precision::gpu_shape ? fem::batch_size : lanes;
  static constexpr int strain_floats = 4 * 5 * stride;
  static constexpr int tangent_floats = 4 * 15 * fem::batch_size;
  /// A point's strain at rest, its stress over G0, and its `Response::unstored`.
  static constexpr int rest_floats = 11;

  struct Pack {
    std::int64_t history = 0;  ///< Where the total strain starts; the law's layers follow.
    std::int64_t tangent = 0;  ///< Where its lanes of its batch's tangents start.
    materials::Needs needs;
    int depth = 0;  ///< How many layers are in use.
  };

  precision::Array<Pack> packs;
  precision::Array<materials::Moduli> moduli;
  precision::Array<float> history;
  precision::Array<float> peaks;  ///< Empty if no law keeps them.
  precision::Array<float> rests;  ///< What gravity left at each point; empty without it.
  precision::PerColumn<precision::Array<float>>
      tangents;  ///< The derivative of each point's `InelasticStress`.

  /// Layer -1 is the total strain.
  KANAME_INLINE float* strain(const Pack& pack, int layer, int point) const {
    return history.data() + pack.history + (layer + 1) * strain_floats + point * (strain_floats / 4);
  }
  /// Where number i of a slot lies, in an array that has `count` for each.
  KANAME_INLINE static std::size_t place(std::size_t slot, std::size_t i, std::size_t count) {
    return (slot / fem::batch_size * count + i) * fem::batch_size + slot % fem::batch_size;
  }
  KANAME_INLINE float* peak(int slot, int point) const { return peaks.data() + place(slot, point, 4); }
  KANAME_INLINE float* rest(int slot, int point, int i) const {
    return rests.data() + place(slot, point * rest_floats + i, 4 * rest_floats);
  }
  /// The first of 15 entries, which lie `batch_size` apart.
  KANAME_INLINE float* tangent(const Pack& pack, int step, int point) const {
    return tangents[step].data() + pack.tangent + point * (tangent_floats / 4);
  }
};

/// This rank's part of the force of the springs, and of what they feed each relaxation mechanism.
struct SpringForces {
  precision::Sums<double> total;
  precision::Sums<double> feed[materials::mechanisms];
};

/// The inertia and the true stresses of a quadratic level's elements, in FP64.
class Solid : public Term {
 public:
  /// With gravity, it takes over the history that the same elements `settled` to, and counts stress and
  /// strain from there. That may be empty. Collective.
  Solid(const fem::Level& level, const fem::Body& body, Laws laws, int steps_at_once,
        const SoilMemory* settled = nullptr);

  /// Whether any rank has an element that can yield.
  bool yields() const { return yields_; }
  const fem::Level& level() const { return level_; }
  const Laws& laws() const { return laws_; }
  const SoilMemory& memory() const { return memory_; }

  void add_force(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override;
  void add_inertia(fem::ElementSet set, const Trial& trial, const precision::MultiSums& out) const override;
  void add_tangent(fem::ElementSet set, const precision::MultiVector& in,
                   const precision::MultiSums& out) const override;
  void add_tangent(fem::ElementSet set, const precision::PerColumn<precision::Field<float>>& in,
                   const precision::PerColumn<precision::Sums<float>>& out) const override;

  /// Moves the history on by an increment that ends at `displacement`. The forces are those of the history
  /// as it was rounded for storage.
  void commit(const precision::Field<double>& increment, const precision::Field<double>& displacement,
              const SpringForces& forces);

  /// Kernels; public because CUDA wants that of a function with a lambda.
  template <class Real>
  void multiply(fem::ElementSet set, const precision::PerColumn<precision::Field<Real>>& in,
                const precision::PerColumn<precision::Sums<Real>>& out) const;
  void count_layers();

 private:
  const fem::Level& level_;
  Laws laws_;
  SoilMemory memory_;
  bool yields_ = false;
  double soil_elements_ = 0;
  double live_layers_ = 0;  ///< Over all Gauss points: those in use, which a sweep must visit.
};

}  // namespace kaname::terms
