#pragma once

#include "solver/materials/law.hpp"
#include "solver/materials/sand.hpp"

namespace kaname::materials {

/// Undrained sand: springs whose stress and strain are scaled by Iai's liquefaction front. A layer is one
/// spring's elastic strain over the unit of strain, and the last layer holds the scalars of `Slot`.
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
    using Real = precision::Scalar<V>;
    const Front<V> front = front_of(history.layer(sand_springs), history.peak());
    Deviator<V> h{};
    InelasticStress<V> slips[Steps];
    for (int s = 0; s < sand_springs; ++s) {
      Deviator<V> strain = history.layer(s);
      h = h + strain * Real(springs[s].share);
      KANAME_UNROLL
      for (int k = 0; k < Steps; ++k)
        strain_spring<WithTangent>(springs[s], increments[k] * front.per_unit, strain, slips[k]);
    }
    V last = scale_at(front, square_length(h)).value;
    for (int k = 0; k < Steps; ++k) {
      const Deviator<V> dh = increments[k] * front.per_unit - slips[k].stress;
      const Deviator<V> next = h + dh;
      const V square = square_length(next);
      const Scale<V> a = scale_at(front, square);
      changes[k].stress =
          changes[k].stress + (increments[k] - (dh * a.value + h * (a.value - last)) * Real(reference));
      if constexpr (WithTangent) {
        const V unit = Real(reference) * front.per_unit;
        V along = (1 - slips[k].isotropic) * square;
        int entry = 0;
        KANAME_UNROLL
        for (int i = 0; i < 5; ++i) {
          KANAME_UNROLL
          for (int j = i; j < 5; ++j, ++entry) {
            along -= Real(i == j ? 1 : 2) * slips[k].directional[entry] * next[i] * next[j];
            changes[k].directional[entry] += unit * a.value * slips[k].directional[entry];
          }
        }
        changes[k].isotropic += 1 - unit * a.value * (1 - slips[k].isotropic);
        changes[k].add_outer(a.slope > 0 ? -unit * a.slope * along / (square * precision::sqrt(square)) : V{},
                             next);
      }
      h = next;
      last = a.value;
    }
  }

  template <class History, class V>
  KANAME_INLINE Deviator<V> commit(const History& history, const Deviator<V>& increment,
                                   const Deviator<V>& total) const {
    Deviator<V> state = history.layer(sand_springs);
    Front<V> front = front_of(state, history.peak());
    const Deviator<V> dx = increment * front.per_unit;
    Deviator<V> before{};
    Deviator<V> h{};
    for (int s = 0; s < sand_springs; ++s) {
      const double radius = springs[s].radius * (1 - History::rounding);
      Deviator<V> strain = history.layer(s);
      before = before + strain * springs[s].share;
      strain = strain + dx;
      const V square = square_length(strain);
      const auto yields = square > radius * radius;
      if (precision::any(yields)) strain = strain * (yields ? radius / precision::sqrt(square) : 1 - V{});
      h = h + history.keep(s, strain) * springs[s].share;
    }
    const V square = square_length(h);
    if (is_saturated) {
      const V a = scale_at(front, square).value;
      const V z = 1 - a * precision::sqrt(square) / precision::max(a - front.shift, 0.4 - V{});
      const V weight = precision::max(V{}, -precision::max(z / (0.67 * transformation - 1), -1 - V{}));
      const V done = precision::abs(dot(before + h, dx)) - 1.3 * precision::abs(dot(before + h, h - before));
      state[work] += weight * a * precision::max(done, V{}) * per_work / (front.per_unit * reference);
      history.keep_peak(precision::make_lanes<V>([&](int l) {
        const double w = precision::lane(state[work], l);
        return w < 1 ? 0.6 * std::pow(w, 0.7) : 0.995 - 0.395 * std::pow(w, -1.3);
      }));
      front = front_of(state, history.peak());
      state[peak_pressure] =
          precision::max(state[peak_pressure], 1 + front.shift - scale_at(front, square).value);
      history.keep(sand_springs, state);
    }
    return total - h * (reference * scale_at(front, square).value);
  }

  template <class History, class V>
  KANAME_INLINE Response<V> read(const History& history, const Deviator<V>& total) const {
    const Deviator<V> state = history.layer(sand_springs);
    const Front<V> front = front_of(state, history.peak());
    Deviator<V> h{};
    V stored{};
    for (int s = 0; s < sand_springs; ++s) {
      const Deviator<V> strain = history.layer(s);
      h = h + strain * springs[s].share;
      stored += springs[s].share * square_length(strain);
    }
    const V a = scale_at(front, square_length(h)).value;
    return {total - h * (reference * a), square_length(total) - reference * a * stored / front.per_unit,
            1 + front.shift - a, state[peak_pressure]};
  }

  template <class History>
  KANAME_INLINE void hold(const History& history) const {
    auto state = history.layer(sand_springs);
    decltype(state) h{};
    for (int s = 0; s < sand_springs; ++s) h = h + history.layer(s) * springs[s].share;
    state[held] = scale_at(front_of(state, history.peak()), square_length(h)).value - 1;
    history.keep(sand_springs, state);
  }

  Needs needs{true, sand_springs + 1, true, true};
  bool is_saturated = false;
  double reference = 1;  ///< The strength over G0.
  double per_work = 0;
  Spring springs[sand_springs];

 private:
  enum Slot { work, peak_pressure, held };
  static constexpr double transformation = 0.7987;

  template <class V>
  struct Front {
    V level;
    V shift;
    V per_unit;
    V base;
  };

  template <class V>
  struct Scale {
    V value;
    V slope;
  };

  template <class V>
  KANAME_INLINE static V dot(const Deviator<V>& a, const Deviator<V>& b) {
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4]);
  }

  template <class V>
  KANAME_INLINE Front<V> front_of(const Deviator<V>& state, const V& loss) const {
    using Real = precision::Scalar<V>;
    const V below = precision::max(loss - Real(0.6), V{});
    return {1 - loss, Real(1 - transformation) * below, (1 - Real(2.5) * below) * Real(1 / reference),
            1 / (1 + state[held])};
  }

  template <class V>
  KANAME_INLINE Scale<V> scale_at(const Front<V>& front, const V& square) const {
    using Real = precision::Scalar<V>;
    if (!is_saturated) return {1 - V{}, V{}};
    const V c = Real(0.33 * transformation) * front.base * front.level;
    const V j = Real(0.67 * transformation) * front.base * front.level;
    const V b = front.base * front.level - c + front.shift;
    const auto is_capped = square > Real(0.98 * 0.98);
    const V q = is_capped ? Real(0.98) - V{} : precision::sqrt(square);
    const V root = precision::sqrt((b * q - j) * (b * q - j) + c * c * (1 - q * q));
    const V a = (b - j * q + root) / (1 - q * q);
    const auto dilates = q * (b + c) > j;
    return {dilates ? a : b + c, is_capped ? V{} : dilates ? a * (a * q - j) / root : V{}};
  }

  template <bool WithTangent, class V>
  KANAME_INLINE static void strain_spring(const Spring& spring, const Deviator<V>& increment,
                                          Deviator<V>& strain, InelasticStress<V>& slip) {
    const auto radius = static_cast<precision::Scalar<V>>(spring.radius);
    const auto share = static_cast<precision::Scalar<V>>(spring.share);
    strain = strain + increment;
    const V square = square_length(strain);
    const auto yields = square > radius * radius;
    if (!precision::any(yields)) return;
    const V inverse_length = yields ? 1 / precision::sqrt(square) : V{};
    const V kept = yields ? radius * inverse_length : 1 - V{};
    const V lost = share - share * kept;
    if constexpr (WithTangent) {
      slip.isotropic += lost;
      slip.add_outer(share * kept * (inverse_length * inverse_length), strain);
    }
    slip.stress = slip.stress + strain * lost;
    strain = strain * kept;
  }
};

}  // namespace kaname::materials
