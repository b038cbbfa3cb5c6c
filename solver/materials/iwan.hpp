#pragma once

#include <algorithm>

#include "solver/materials/slip.hpp"

namespace kaname::materials {

/// The law of a material's springs. A layer is one spring's elastic strain, and the peak is the greatest
/// strain so far.
struct Iwan {
  Iwan() = default;
  explicit Iwan(const Material& material)
      : needs{material.yields(), material.yields() ? material.springs : 0, material.has_reduced_loops()} {
    std::ranges::copy(fit_springs(material), springs);
  }

  template <class V>
  KANAME_INLINE int depth(const Deviator<V>& total, int least) const {
    const V square = square_length(total);
    while (least < needs.layers && precision::any(square > springs[least].radius * springs[least].radius))
      ++least;
    return least;
  }

  /// Chains the steps through each spring in turn, so that the history is read once and never copied.
  template <bool WithTangent, class History, class V, int Steps>
  KANAME_INLINE void trial(const History& history, const Deviator<V> (&increments)[Steps],
                           InelasticStress<V> (&changes)[Steps]) const {
    for (int s = 0; s < needs.layers; ++s) {
      Deviator<V> strain = history.layer(s);
      bool yielded = false;
      KANAME_UNROLL
      for (int k = 0; k < Steps; ++k)
        yielded |= strain_spring<WithTangent>(springs[s], increments[k], strain, changes[k]);
      if (s >= history.depth && !yielded) break;
    }
    if (needs.peak) strain_secants<WithTangent>(history, increments, changes);
  }

  template <class History, class V>
  KANAME_INLINE Deviator<V> commit(const History& history, const Deviator<V>& increment,
                                   const Deviator<V>& total) const {
    Deviator<V> inelastic{};
    for (int s = 0; s < history.depth; ++s) {
      Deviator<V> strain = history.layer(s) + increment;
      slip_for_good<History>(springs[s], strain);
      inelastic = inelastic + (total - history.keep(s, strain)) * springs[s].looped;
    }
    if (!needs.peak) return inelastic;
    // Rounding must not leave the strain beyond its peak.
    const V now = (1 + History::rounding) * precision::sqrt(square_length(history.total()));
    history.keep_peak(precision::max(history.peak(), now));
    return inelastic + total * secant_at(history.peak()).loss;
  }

  template <class History, class V>
  KANAME_INLINE Response<V> read(const History& history, const Deviator<V>& total) const {
    const V loss = needs.peak ? secant_at(history.peak()).loss : V{};
    Response<V> response{total * loss, loss * square_length(total)};
    for (int s = 0; s < history.depth; ++s) {
      const Deviator<V> kept = history.layer(s);
      response.inelastic = response.inelastic + (total - kept) * springs[s].looped;
      response.unstored += springs[s].looped * (square_length(total) - square_length(kept));
    }
    return response;
  }

  Needs needs;
  Spring springs[max_springs];

 private:
  /// After a peak strain, the secant parts of the springs lower the stress by `loss` times the strain.
  template <class V>
  struct Secant {
    V peak;
    V loss;
    V bend;  ///< The derivative of `loss` by the peak, over the peak.
  };

  template <class V>
  KANAME_INLINE Secant<V> secant_at(const V& peak) const {
    using Real = precision::Scalar<V>;
    V shares{};
    V strengths{};
    for (int s = 0; s < needs.layers && precision::any(peak > Real(springs[s].radius)); ++s) {
      const V share = peak > Real(springs[s].radius) ? Real(springs[s].share - springs[s].looped) - V{} : V{};
      shares += share;
      strengths += share * Real(springs[s].radius);
    }
    const V inverse = strengths > 0 ? 1 / peak : V{};
    return {peak, shares - strengths * inverse, strengths * inverse * (inverse * inverse)};
  }

  template <bool WithTangent, class History, class V, int Steps>
  KANAME_INLINE void strain_secants(const History& history, const Deviator<V> (&increments)[Steps],
                                    InelasticStress<V> (&changes)[Steps]) const {
    Deviator<V> strain = history.total();
    Secant<V> secant = secant_at(history.peak());
    for (int k = 0; k < Steps; ++k) {
      const V last_loss = secant.loss;
      strain = strain + increments[k];
      const V square = square_length(strain);
      const auto is_peak = square > secant.peak * secant.peak;
      if (precision::any(is_peak)) secant = secant_at(is_peak ? precision::sqrt(square) : secant.peak);
      changes[k].stress =
          changes[k].stress + (increments[k] * last_loss + strain * (secant.loss - last_loss));
      if constexpr (WithTangent) {
        changes[k].isotropic += secant.loss;
        if (precision::any(is_peak)) changes[k].add_outer(is_peak ? secant.bend : V{}, strain);
      }
    }
  }
};

}  // namespace kaname::materials
