#pragma once

#include <span>
#include <vector>

#include "ann/batched.hpp"
#include "precision/array.hpp"

namespace kaname::ann {

/// The rows of inputs in one entry of a batch.
inline constexpr int entry_rows = 32;

/// Where each layer's parameters begin, and then their count.
std::vector<int> layer_starts(const std::vector<int>& widths);

/// Passes rows of inputs through a network, and errors back, as batched matrix products.
class Evaluator {
 public:
  /// For up to `capacity` rows at once.
  Evaluator(std::vector<int> widths, int capacity);

  void set_parameters(const std::vector<double>& parameters);

  std::vector<double> outputs(std::span<const float> rows);

  /// Of the sum of the squared errors, by the parameters. Each entry's part is rounded to a multiple of
  /// 2^-32, so that parts add exactly and their order, here and among ranks, does not matter.
  std::vector<double> gradient(std::span<const float> rows, std::span<const float> targets);

  Split split;

 private:
  /// For each entry, a layer's units and then a constant 1, by the entry's rows.
  Matrices of_layer(const std::vector<precision::Array<double>>& arrays, int layer) const;
  /// From a layer to the next, in `parameters_` or in each entry's `parts_`.
  Matrices weights(const precision::Array<double>& array, std::ptrdiff_t entry_stride, int layer) const;

  std::vector<int> widths_;
  std::vector<int> starts_;
  int entries_;
  precision::Array<double> parameters_;
  precision::Array<double> parts_;
  std::vector<precision::Array<double>> values_;
  std::vector<precision::Array<double>> errors_;  ///< The loss's derivatives by the units' sums.
};

}  // namespace kaname::ann
