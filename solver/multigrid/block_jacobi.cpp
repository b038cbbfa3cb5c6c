#include "solver/multigrid/block_jacobi.hpp"

#include <Eigen/Eigenvalues>

#include "solver/krylov/norms.hpp"
#include "solver/multigrid/inner_cg.hpp"
#include "solver/multigrid/noise.hpp"

namespace kaname::multigrid {

// The estimate is from below, and an eigenvalue much beyond it would be amplified.
BlockJacobi::BlockJacobi(const fem::Body& body, const fem::Level& level)
    : level_(level),
      clusters_(find_clusters(level.comm(), body, level.dof_map()), level.nodes()),
      largest_(1.06 * estimate_largest_eigenvalue(body)) {}

// The coefficients of CG are those of Lanczos' tridiagonal matrix, whose extreme eigenvalues converge first.
double BlockJacobi::estimate_largest_eigenvalue(const fem::Body& body) const {
  constexpr std::size_t iterations = 30;
  const InnerCg<float, 1> solver(level_, 1, {precision::Format::fp32, precision::Format::fp32});
  const auto& vectors = solver.sets[0];
  vectors.r.upload(rough_load(body, level_.dof_map()));
  const auto finish_preconditioning = [&](const auto& z) {
    clusters_.add(1, vectors.r, z);
    return krylov::dot_of(level_.space(), vectors.r, z);
  };
  vectors.start();
  const double first = finish_preconditioning(vectors.p);
  std::vector<double> diagonal;
  std::vector<double> beside;
  double carried = 0;
  for (double residual = first; diagonal.size() < iterations && residual > 1e-12 * first;) {
    solver.multiply(vectors);
    const double alpha = residual / krylov::dot_of(level_.space(), vectors.p, vectors.q);
    vectors.alpha.put({static_cast<float>(alpha)});
    vectors.advance();
    const double next = finish_preconditioning(vectors.z);
    const double beta = next / std::exchange(residual, next);
    vectors.beta.put({static_cast<float>(beta)});
    vectors.redirect();
    diagonal.push_back(1 / alpha + std::exchange(carried, beta / alpha));
    beside.push_back(std::sqrt(beta) / alpha);
  }
  const auto size = static_cast<Eigen::Index>(diagonal.size());
  if (size == 0) return 1;
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum;
  spectrum.computeFromTridiagonal(Eigen::VectorXd::Map(diagonal.data(), size),
                                  Eigen::VectorXd::Map(beside.data(), size - 1), Eigen::EigenvaluesOnly);
  return spectrum.eigenvalues().maxCoeff();
}

}  // namespace kaname::multigrid
