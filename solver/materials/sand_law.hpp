#pragma once

#include "solver/materials/sand.hpp"
#include "solver/materials/slip.hpp"

namespace kaname::materials {

/// Undrained sand, as friction and dilation in parallel. A step minimises a convex energy, since what softens
/// them changes only when it is committed.
///
/// Friction is that of springs, whose strength falls with the share of effective stress that is left. Their
/// layers are strains over the hyperbola's reference strain. Dilation is an effective stress that comes back
/// once the strain has taken up a slack, and resists along the strain.
struct SandLaw {
  SandLaw() = default;
  explicit SandLaw(const Material& material);

  template <class V>
  KANAME_INLINE int depth(const Deviator<V>& /*total*/, int /*least*/) const {
    return needs.layers;
  }

  template <bool WithTangent, class History, class V, int Steps>
  KANAME_INLINE void trial(const History& history, const Deviator<V> (&increments)[Steps],
                           InelasticStress<V> (&changes)[Steps]) const {
    const V lost = history.peak();
    const V stiffness = softness(lost), per_unit = per_unit_at(lost);
    InelasticStress<V> slips[Steps];
    for (int s = 0; s < sand_springs; ++s) {
      Deviator<V> strain = history.layer(s);
      KANAME_UNROLL
      for (int k = 0; k < Steps; ++k)
        strain_spring<WithTangent>(springs[s], increments[k] * per_unit, strain, slips[k]);
    }
    for (int k = 0; k < Steps; ++k) {
      changes[k].stress =
          changes[k].stress + increments[k] * (1 - stiffness) + slips[k].stress * (stiffness / per_unit);
      if constexpr (WithTangent) {
        changes[k].isotropic += 1 - stiffness * (1 - slips[k].isotropic);
        KANAME_UNROLL
        for (int i = 0; i < 15; ++i) changes[k].directional[i] += stiffness * slips[k].directional[i];
      }
    }
    if (is_saturated) dilate<WithTangent>(history, increments, changes);
  }

  template <class History, class V>
  KANAME_INLINE Deviator<V> commit(const History& history, const Deviator<V>& increment,
                                   const Deviator<V>& total) const {
    const Deviator<V> move = increment * per_unit_at(history.peak());
    Deviator<V> friction{};
    V early{}, late{};
    for (int s = 0; s < sand_springs; ++s) {
      Deviator<V> strain = history.layer(s) + move;
      const V slip = slip_for_good<History>(springs[s], strain);
      early += early_wear[s] * slip;
      late += late_wear[s] * slip;
      friction = friction + history.keep(s, strain) * springs[s].share;
    }
    if (is_saturated) contract(history, increment, precision::max(early, V{}), precision::max(late, V{}));
    return total - stress_with(history, friction);
  }

  template <class History, class V>
  KANAME_INLINE Response<V> read(const History& history, const Deviator<V>& total) const {
    const Deviator<V> state = history.layer(scalars);
    const V lost = history.peak();
    Deviator<V> friction{};
    V stored{};
    for (int s = 0; s < sand_springs; ++s) {
      const Deviator<V> strain = history.layer(s);
      friction = friction + strain * springs[s].share;
      stored += springs[s].share * square_length(strain);
    }
    stored = stored * (1 - lost) / per_unit_at(lost) + state[dilation] * state[dilation] / rebound_slope;
    return {total - stress_with(history, friction), square_length(total) - reference * stored,
            lost - state[dilation], state[peak_pressure]};
  }

  Needs needs{true, sand_springs + 2, true, true};
  bool is_saturated = false;
  double reference = 1;  ///< The strength over G0.
  double contraction = 0;
  double dilation_slope = 0;  ///< Of the effective stress that comes back, over that at rest, by the strain.
  double rebound_slope = 1;   ///< Likewise as it goes again.
  double slack_growth = 0;    ///< For each such effective stress that has gone.
  Spring springs[sand_springs];
  /// The weights of the springs' slips in the two ways of losing effective stress.
  double early_wear[sand_springs]{};
  double late_wear[sand_springs]{};

 private:
  /// After the springs'. The first is the strain since the sand was last drained.
  enum Layer { undrained = sand_springs, scalars };
  enum Scalar { dilation, added_slack, peak_pressure };

  template <class V>
  struct Dilation {
    V value;
    V slope;
  };

  template <class V>
  KANAME_INLINE V per_unit_at(const V& lost) const {
    return precision::Scalar<V>(1 / reference) * precision::sqrt(1 - lost);
  }

  template <class V>
  KANAME_INLINE static V inverse_or_zero(const V& length) {
    return length > precision::Scalar<V>(first_slack / 2) ? 1 / length : V{};
  }

  template <class History, class V>
  KANAME_INLINE Deviator<V> stress_with(const History& history, const Deviator<V>& friction) const {
    const Deviator<V> strain = history.layer(undrained);
    const V secant =
        history.layer(scalars)[dilation] * inverse_or_zero(precision::sqrt(square_length(strain)));
    return (friction * (1 - history.peak()) + strain * secant) * reference;
  }

  /// What first loading gives at this length of strain. It starts level, at the end of the slack.
  template <class V>
  KANAME_INLINE Dilation<V> most_dilation(const Deviator<V>& state, const V& length) const {
    using Real = precision::Scalar<V>;
    const V slack = Real(first_slack) + state[added_slack];
    const V taut = precision::max(length - slack, V{});
    const V share = taut / (taut + slack);
    return {Real(dilation_slope) * taut * share, Real(dilation_slope) * share * (2 - share)};
  }

  template <class V>
  KANAME_INLINE Dilation<V> dilation_after(const Deviator<V>& state, const V& before, const V& length) const {
    const V rebound = precision::Scalar<V>(rebound_slope) - V{};
    const V elastic = state[dilation] + rebound * (length - before);
    const Dilation<V> most = most_dilation(state, length);
    return {elastic > most.value ? most.value : precision::max(elastic, V{}), elastic > most.value
                                                                                  ? most.slope
                                                                              : elastic > 0 ? rebound
                                                                                            : V{}};
  }

  template <bool WithTangent, class History, class V, int Steps>
  KANAME_INLINE void dilate(const History& history, const Deviator<V> (&increments)[Steps],
                            InelasticStress<V> (&changes)[Steps]) const {
    const auto scale = static_cast<precision::Scalar<V>>(reference);
    Deviator<V> state = history.layer(scalars);
    Deviator<V> strain = history.layer(undrained);
    V length = precision::sqrt(square_length(strain));
    V secant = scale * state[dilation] * inverse_or_zero(length);
    for (int k = 0; k < Steps; ++k) {
      const V last_length = length, last_secant = secant;
      strain = strain + increments[k];
      length = precision::sqrt(square_length(strain));
      const Dilation<V> now = dilation_after(state, last_length, length);
      const V inverse = inverse_or_zero(length);
      state[dilation] = now.value;
      secant = scale * now.value * inverse;
      changes[k].stress = changes[k].stress - (increments[k] * last_secant + strain * (secant - last_secant));
      if constexpr (WithTangent) {
        changes[k].isotropic -= secant;
        changes[k].add_outer((secant - scale * now.slope) * (inverse * inverse), strain);
      }
    }
  }

  /// Moves the dilation on, and takes effective stress for the springs' wear and for what has rebounded.
  template <class History, class V>
  KANAME_INLINE void contract(const History& history, const Deviator<V>& increment, const V& early,
                              const V& late) const {
    Deviator<V> state = history.layer(scalars);
    const Deviator<V> strain = history.layer(undrained);
    const V before = precision::sqrt(square_length(strain));
    const V length = precision::sqrt(square_length(history.keep(undrained, strain + increment)));
    const V was = state[dilation], now = dilation_after(state, before, length).value;
    // A whole rebound counts once, and a ripple on a steady load hardly at all.
    const V most = precision::max(most_dilation(state, before).value, was);
    const V rebound = now < was ? (was - now) * (2 - (was + now) / most) : V{};
    state[added_slack] += slack_growth * rebound;
    state[dilation] = -precision::max(-now, -most_dilation(state, length).value);

    const V lost = history.peak();
    const V fresh = precision::max(1 - lost * (1 / early_loss), V{});
    const V rate =
        contraction * (early * fresh * fresh + late / (late_offset + 1 - lost) + rebound_wear * rebound);
    history.keep_peak(lost + (1 - least_effective_share - lost) * rate / (1 + rate));
    state[peak_pressure] = precision::max(state[peak_pressure], history.peak() - state[dilation]);
    history.keep(scalars, state);
  }

  static constexpr double first_slack = 0.0003;
  static constexpr double early_loss = 0.57;
  static constexpr double late_offset = 0.075;
  static constexpr double rebound_wear = 1.1;
};

/// The history of a single point of sand, in FP64.
struct SandPoint {
  static constexpr double rounding = 0;
  using Strain = Deviator<double>;

  KANAME_INLINE Strain layer(int s) const { return layers[s]; }
  KANAME_INLINE Strain keep(int s, const Strain& strain) const { return layers[s] = strain; }
  KANAME_INLINE double peak() const { return loss; }
  KANAME_INLINE void keep_peak(double value) const { loss = value; }

  mutable Strain layers[sand_springs + 2]{};
  mutable double loss = 0;
};

}  // namespace kaname::materials
