#include "solver/multigrid/smoother.hpp"

#include <algorithm>
#include <numbers>

namespace kaname::multigrid {

std::vector<double> chebyshev_gains(int degree) {
  const double smallest = 1.25 / (10 + degree * degree);  // A higher degree covers a longer interval.
  std::vector<double> roots(degree);
  for (int i = 0; i < degree; ++i)
    roots[i] = (1 + smallest + (1 - smallest) * std::cos(std::numbers::pi * (i + 0.5) / degree)) / 2;
  // Leja's order: next comes the root at which the factors so far leave the most.
  for (auto next = roots.begin() + 1; next < roots.end(); ++next) {
    const auto left_at = [&](double root) {
      double left = 1;
      for (auto taken = roots.begin(); taken != next; ++taken) left *= std::abs(1 - root / *taken);
      return left;
    };
    std::iter_swap(next, std::ranges::max_element(next, roots.end(), {}, left_at));
  }
  for (double& root : roots) root = 1 / root;
  return roots;
}

// Less than the bound on the error asks for: few modes lie near the least eigenvalue, and the outer CG
// finds those.
int chebyshev_degree(double condition, double tolerance) {
  const double degree = std::round(-0.4 * std::log(tolerance) * std::sqrt(condition));
  return degree > 1 ? static_cast<int>(std::min(degree, 64.0)) : 1;
}

}  // namespace kaname::multigrid
