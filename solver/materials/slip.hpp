#pragma once

#include "solver/materials/law.hpp"
#include "solver/materials/springs.hpp"

/// One elastic, perfectly plastic von Mises spring.
namespace kaname::materials {

/// Strains a spring, returns it to its yield surface, and adds the effect to `change`. False if it yielded
/// in no lane.
template <bool WithTangent, class V>
KANAME_INLINE bool strain_spring(const Spring& spring, const Deviator<V>& increment, Deviator<V>& strain,
                                 InelasticStress<V>& change) {
  const auto radius = static_cast<precision::Scalar<V>>(spring.radius);
  const auto looped = static_cast<precision::Scalar<V>>(spring.looped);
  strain = strain + increment;
  const V square = square_length(strain);
  const auto yields = square > radius * radius;
  if (!precision::any(yields)) return false;

  const V inverse_length = yields ? 1 / precision::sqrt(square) : V{};
  const V kept = yields ? radius * inverse_length : 1 - V{};
  const V lost = looped - looped * kept;
  if constexpr (WithTangent) {
    change.isotropic += lost;
    change.add_outer(looped * kept * (inverse_length * inverse_length), strain);
  }
  change.stress = change.stress + strain * lost;
  strain = strain * kept;
  return true;
}

/// Returns a strain to the spring's yield surface, so far that a history's rounding leaves it inside. Gives
/// the distance.
template <class History, class V>
KANAME_INLINE V slip_for_good(const Spring& spring, Deviator<V>& strain) {
  const double radius = spring.radius * (1 - History::rounding);
  const V square = square_length(strain);
  const auto yields = square > radius * radius;
  if (!precision::any(yields)) return V{};
  const V length = precision::sqrt(square);
  strain = strain * (yields ? radius / length : 1 - V{});
  return yields ? length - radius : V{};
}

}  // namespace kaname::materials
