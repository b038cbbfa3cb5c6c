#include "solver/multigrid/smoothed_level.hpp"

#include <Eigen/Eigenvalues>

#include "solver/fem/product.hpp"
#include "solver/krylov/norms.hpp"
#include "solver/multigrid/noise.hpp"

namespace kaname::multigrid {
namespace {

void clear_nodes(const precision::Array<int>& nodes, const precision::Sums<float>& sums) {
  precision::for_range(
      "clear nodes", 0, static_cast<int>(nodes.size()), KOKKOS_LAMBDA(int i) { sums.store(nodes(i), {}); });
}

/// The least and the greatest eigenvalue of B A with some nodes held. The coefficients of CG are those of
/// Lanczos' tridiagonal matrix, whose extreme eigenvalues converge first, and from within.
std::pair<double, double> estimate_spectrum(const fem::Body& body, const SmoothedLevel& smoothed,
                                            const std::vector<int>& held, std::size_t iterations) {
  constexpr precision::Format fp32 = precision::Format::fp32;
  const fem::Level& level = smoothed.level;
  const precision::Array<int> cleared = precision::upload("held nodes", held);
  const precision::Field<float> r("Lanczos r", level.nodes()), p("Lanczos p", level.nodes());
  const precision::Sums<float> q("Lanczos q", level.nodes());
  q.upload(even_rough_load(body, level));
  clear_nodes(cleared, q);
  krylov::copy(r, q);
  const auto precondition = [&] {
    q.set_zero();
    smoothed.inverse.apply_to_zeros(r, q, fp32);
    clear_nodes(cleared, q);
    return krylov::dot_of(level.space(), r, q);
  };
  const double first = precondition();
  std::vector<double> diagonal;
  std::vector<double> beside;
  double carried = 0;
  for (double residual = first, beta = 0; diagonal.size() < iterations && residual > 1e-10 * first;) {
    krylov::combine(p, 1, q, beta, p);
    fem::Product<float, 1>::apply(level, {fp32, fp32}, p, q);
    clear_nodes(cleared, q);
    const double alpha = residual / krylov::dot_of(level.space(), p, q);
    krylov::combine(r, 1, r, -alpha, q);
    const double next = precondition();
    beta = next / std::exchange(residual, next);
    diagonal.push_back(1 / alpha + std::exchange(carried, beta / alpha));
    beside.push_back(std::sqrt(std::max(beta, 0.0)) / alpha);
  }
  const auto size = static_cast<Eigen::Index>(diagonal.size());
  if (size == 0) return {1, 1};
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum;
  spectrum.computeFromTridiagonal(Eigen::VectorXd::Map(diagonal.data(), size),
                                  Eigen::VectorXd::Map(beside.data(), size - 1), Eigen::EigenvaluesOnly);
  return {spectrum.eigenvalues().minCoeff(), spectrum.eigenvalues().maxCoeff()};
}

bool is_coarse(const fem::Level& level) { return level.dof_map().nodes_each == 4; }

}  // namespace

// Long rows pay more on 4-node elements, which are cheap to search and whose polynomial they shorten.
SmoothedLevel::SmoothedLevel(const fem::Body& body, const fem::Level& level, const Placement& placement)
    : level(level),
      inverse(level,
              InverseFactor(body, level, is_coarse(level) ? 0.015 : 0.04, placement.vertex_to_effort)) {
  // An eigenvalue much beyond the estimate would be amplified, the more so the higher the degree.
  constexpr double margin = 1.05;
  if (!is_coarse(level)) {
    largest = margin * estimate_spectrum(body, *this, {}, 16).second;
    return;
  }
  std::vector<int> held;
  for (std::size_t v = 0; v < placement.vertex_in_region.size(); ++v) {
    if (placement.vertex_in_region[v]) held.push_back(level.dof_map().vertex_to_node[v]);
  }
  const auto [least, most] = estimate_spectrum(body, *this, held, 60);
  condition = most / least;
  largest =
      margin * (level.comm().max(held.size()) == 0 ? most : estimate_spectrum(body, *this, {}, 40).second);
}

}  // namespace kaname::multigrid
