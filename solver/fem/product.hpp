#pragma once

#include <functional>

#include "solver/fem/level.hpp"

namespace kaname::fem {

/// The formats that a product computes and communicates in.
struct ProductFormats {
  precision::Format arithmetic = precision::Format::fp64;
  precision::Format halo = precision::Format::fp64;
};

/// The products with fields of W vectors kept as `Storage`. W is 1 or 2.
template <class Storage, int W>
struct Product {
  using In = precision::Field<Storage, W>;
  using Out = precision::Sums<precision::RealOf<Storage>, W>;

  /// out = (K + c C + m M) in, with the time rule's weights, element by element, with elastic K, and zero
  /// at fixed nodes. `overlap` runs while the halo travels. Collective.
  static void apply(
      const Level& level, ProductFormats formats, const In& in, const Out& out,
      const std::function<void()>& overlap = [] {});

  /// The same for an `out` that is zero already.
  static void apply_to_zeros(
      const Level& level, ProductFormats formats, const In& in, const Out& out,
      const std::function<void()>& overlap = [] {});

  /// Adds this rank's part of the faces' product with `in`, under one of the level's lists of weights.
  static void add_dashpots(const Level& level, const Batched<typename In::Real>& weights, const In& in,
                           const Out& out);
};

}  // namespace kaname::fem
