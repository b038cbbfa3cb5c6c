#pragma once

#include "precision/lanes.hpp"

namespace kaname::precision {

/// The lanes of T in which to compute on a register of Real. SVE has no half registers, so there the floats
/// that stand for doubles take every other lane of a whole one.
#ifdef KANAME_SVE
template <class T, class Real>
using LanesFor = Lanes<T, native_lanes<std::conditional_t<sizeof(T) < sizeof(Real), T, Real>>>;
#else
template <class T, class Real>
using LanesFor = Lanes<T, native_lanes<Real>>;
#endif

/// Converts between a register and its `LanesFor`, either way.
template <class To, class From>
KANAME_INLINE To recast(const From& v) {
#ifdef KANAME_SVE
  if constexpr (lane_count < To >> lane_count<From>) {
    return svcvt_f32_f64_x(svptrue_b8(), v);
  } else if constexpr (lane_count<To> < lane_count<From>) {
    return svcvt_f64_f32_x(svptrue_b8(), v);
  } else
#endif
  {
    return convert<Scalar<To>>(v);
  }
}

template <class To, class From>
KANAME_INLINE Triple<To> recast(const Triple<From>& t) {
  return {recast<To>(t[0]), recast<To>(t[1]), recast<To>(t[2])};
}

}  // namespace kaname::precision
