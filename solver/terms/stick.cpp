#include "solver/terms/stick.hpp"

#include <Eigen/Eigenvalues>
#include <numbers>

namespace kaname::terms {

double Stick::height() const {
  double sum = 0;
  for (const Storey& storey : storeys) sum += storey.height;
  return sum;
}

double Stick::mass() const {
  double sum = 0;
  for (const Storey& storey : storeys) sum += storey.mass;
  return sum;
}

Modes::Modes(const Stick& stick) {
  const std::vector<Storey>& storeys = stick.storeys;
  const auto count = static_cast<int>(storeys.size());
  // The stiffness, scaled on both sides by the roots of the masses.
  Eigen::VectorXd diagonal(count), beside(count - 1);
  for (int i = 0; i < count; ++i) {
    const double above = i + 1 < count ? storeys[i + 1].stiffness : 0;
    diagonal[i] = (storeys[i].stiffness + above) / storeys[i].mass;
    if (i + 1 < count) beside[i] = -above / std::sqrt(storeys[i].mass * storeys[i + 1].mass);
  }
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal, beside);
  const auto period_of = [&](int mode) {
    return 2 * std::numbers::pi / std::sqrt(solver.eigenvalues()[mode]);
  };
  period = period_of(0);
  second_period = count > 1 ? period_of(1) : period / 3;
  double level = 0, force = 0, moment = 0;
  for (int i = 0; i < count; ++i) {
    const double inertia = std::sqrt(storeys[i].mass) * solver.eigenvectors()(i, 0);
    force += inertia;
    moment += inertia * (level += storeys[i].height);
  }
  mass = force * force;
  height = moment / force;
}

}  // namespace kaname::terms
