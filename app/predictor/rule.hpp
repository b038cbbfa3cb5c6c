#pragma once

#include <array>
#include <string_view>

#include "app/predictor/features.hpp"

namespace kaname::predictor {

/// From the plainest. `regression` sees the inputs alone, and `corrected` all features. It and the network
/// correct the column's answer, and `blend` is their mean.
enum Method { by_column, by_regression, by_corrected, by_network, by_blend, method_count };
inline constexpr std::array<std::string_view, method_count> method_names{"column", "regression", "corrected",
                                                                         "network", "blend"};

/// Features count in the squares up to so many deviations, so that those do not run away.
inline constexpr double square_reach = 3;

/// Any of the methods, for one part: a share of the column's answer, a polynomial for each block, and a share
/// of the output of one network.
struct Rule {
  /// With the columns of the problem.
  Matrix operator()(const Problem& problem) const;

  Matrix scaling;  ///< Each feature's mean and deviation.
  double column_share = 1;
  Matrix terms;  ///< For each output of each block: by the scaled features, their squares and 1.
  double network_share = 0;
  ann::Layers network;  ///< Of the scaled features.
};

struct Fitted {
  std::array<Rule, method_count> rules;
  ann::Trained trained;  ///< Without its layers.
};

/// `targets` have the shape of `problem.column`.
Fitted fit_rules(const Problem& problem, const Matrix& targets, bool is_wide, const ann::Trainer& trainer);

}  // namespace kaname::predictor
