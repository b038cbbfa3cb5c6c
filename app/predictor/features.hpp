#pragma once

#include <array>
#include <string>
#include <vector>

#include "ann/grid.hpp"
#include "app/ensemble/members.hpp"
#include "app/ensemble/outcome.hpp"

namespace kaname::predictor {

using ann::Matrix;

/// The features that tell of the motion and the factor on Vs. They come first: logarithms, and then the
/// shares of the squared velocity that lie along x, along the diagonal, and upright.
inline constexpr int ordinates = 16;
enum Input {
  pga_input = ordinates,
  pgv_input,
  duration_input,
  factor_input,
  first_share_input,
  input_count = first_share_input + 3
};
std::string input_name(int input);

/// What a prediction for one part starts from. Each receiver and each building is a block with features of
/// its own, and the whole surface is one. A column is a block of a member, with a member's blocks together.
struct Problem {
  Eigen::Index blocks = 0;
  Matrix features;
  Matrix column;  ///< The logarithms of the outputs, by the 1D column and a stick on a fixed base.
};
using Problems = std::array<Problem, ensemble::part_count>;

/// The rows of `Problem::features`.
int feature_count(const ensemble::Site& site, int part);

/// A member's share of the problems, as one list that does not grow with the surface. Throws InputError if
/// it does not shake, and SolutionError.
std::vector<double> estimate(const ensemble::Site& site, const ensemble::Shaking& shaking,
                             const std::string& member);

Problems problems_of(const ensemble::Site& site, const ensemble::Surface& surface,
                     const std::vector<std::vector<double>>& estimates);

}  // namespace kaname::predictor
