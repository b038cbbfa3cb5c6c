#include "solver/linear/chebyshev.hpp"

#include <Eigen/Eigenvalues>
#include <random>

namespace kaname::linear {
namespace {

void fill_with_noise(const fem::Level& level, const precision::Sums<float>& sums) {
  std::minstd_rand random(level.comm().rank() + 1);
  std::vector<Point> noise(level.nodes());
  for (Point& point : noise) {
    for (double& value : point) value = 1.0 * random() / std::minstd_rand::max() - 0.5;
  }
  sums.upload(noise);
  level.complete(precision::PerStep<precision::Sums<float>>{{sums}, 1});
}

/// The coefficients of CG are those of Lanczos' tridiagonal matrix, whose extreme eigenvalues converge first.
double largest_eigenvalue(const fem::Level& level) {
  constexpr std::size_t iterations = 30;
  const parallel::Communicator& comm = level.comm();
  const InnerCg<float, 1> solver(level, 1, {precision::Format::fp32, precision::Format::fp32});
  const auto& vectors = solver.sets[0];
  fill_with_noise(level, vectors.q);
  copy(vectors.r, vectors.q);
  const double first = comm.sum(vectors.start()[0]);
  std::vector<double> diagonal;
  std::vector<double> beside;
  double carried = 0;
  for (double residual = first; diagonal.size() < iterations && residual > 1e-12 * first;) {
    solver.multiply(vectors);
    const double alpha = residual / comm.sum(local_dot(vectors.owned, vectors.p, vectors.q)[0]);
    const double next = comm.sum(vectors.advance({static_cast<float>(alpha)})[0]);
    const double beta = next / std::exchange(residual, next);
    vectors.redirect({static_cast<float>(beta)});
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

}  // namespace

// The estimate is from below, and an eigenvalue much beyond the interval would be amplified. A higher degree
// can cover a longer interval.
Chebyshev::Chebyshev(const fem::Level& level, int degree)
    : degree_(degree),
      largest_(1.08 * largest_eigenvalue(level)),
      smallest_(largest_ / (3 + 2 * degree * degree)) {}

}  // namespace kaname::linear
