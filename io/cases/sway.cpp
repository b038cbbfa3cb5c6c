#include "io/cases/sway.hpp"

#include <Eigen/Cholesky>
#include <Eigen/SparseCore>
#include <numbers>

#include "mesh/geometry.hpp"
#include "solver/fem/matrix.hpp"

namespace kaname::cases {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Only the lower triangle is to be used.
Sparse assemble_with(const materials::Moduli& moduli, fem::Body& body, const fem::DofMap& dof_map) {
  body.moduli = {moduli};
  const fem::BlockMatrix blocks = fem::assemble(body, dof_map);
  Sparse matrix(3 * dof_map.nodes(), 3 * dof_map.nodes());
  matrix.reserve(5 * std::ssize(blocks.blocks));
  for (int row = 0; row < matrix.rows(); ++row) {
    matrix.startVec(row);
    for (auto k = blocks.row_starts[row / 3]; k < blocks.row_starts[row / 3 + 1]; ++k) {
      for (int j = 0; j < 3 && 3 * blocks.columns[k] + j <= row; ++j) {
        matrix.insertBack(row, 3 * blocks.columns[k] + j) = blocks.blocks[k][3 * (row % 3) + j];
      }
    }
  }
  matrix.finalize();
  return matrix;
}

Eigen::VectorXd times(const Sparse& matrix, const Eigen::VectorXd& vector) {
  return matrix.selfadjointView<Eigen::Lower>() * vector;
}

/// Motions in which sections stay plane: at each of some levels, a linear field that fades towards the next.
Sparse beam_shapes(const fem::Body& body, const fem::DofMap& dof_map, double base) {
  const auto [min, max] = mesh::bounds_of(body.mesh);
  const Point size = max - min, middle = 0.5 * (min + max);
  const int levels = static_cast<int>(std::clamp(4 * size[2] / std::min(size[0], size[1]), 1.0, 30.0));
  std::vector<Eigen::Triplet<double>> entries;
  for (int node = 0; node < dof_map.nodes(); ++node) {
    const Point at = fem::node_position(body, dof_map, node);
    const double height = levels * (at[2] - base) / (max[2] - base);
    const Point field{1, (at[0] - middle[0]) / size[0], (at[1] - middle[1]) / size[1]};
    for (int level = std::max(static_cast<int>(height), 1); level <= levels && level < height + 1 - 1e-6;
         ++level) {
      for (int k = 0; k < 9; ++k)
        entries.emplace_back(3 * node + k / 3, 9 * (level - 1) + k,
                             (1 - std::abs(height - level)) * field[k % 3]);
    }
  }
  Sparse shapes(3 * dof_map.nodes(), 9 * levels);
  shapes.setFromTriplets(entries.begin(), entries.end());
  return shapes;
}

/// Conjugate gradients, whose steps do not grow with a tower's height because they solve for its beam shapes
/// exactly.
class Deflections {
 public:
  Deflections(const Sparse& stiffness, const Sparse& shapes)
      : stiffness_(stiffness), shapes_(shapes), diagonal_(stiffness.diagonal()) {
    const Eigen::MatrixXd lower = Sparse(shapes.transpose()) * Sparse(stiffness * shapes);
    Eigen::MatrixXd matrix =
        lower + lower.transpose() - Eigen::MatrixXd(shapes.transpose() * (diagonal_.asDiagonal() * shapes));
    matrix.diagonal().array() += 1e-12 * matrix.diagonal().maxCoeff();  // A level may have too few nodes.
    beam_.compute(matrix);
  }

  /// Ends once some steps have hardly added to the load's work, on which the period depends.
  Eigen::VectorXd solve(Eigen::VectorXd residual) const {
    constexpr int steps_a_look = 8;
    constexpr double settled = 2e-3;
    Eigen::VectorXd solution = Eigen::VectorXd::Zero(residual.size()), direction = solution;
    double work = 0, work_at_look = 0, last_product = 1;
    for (int step = 1;; ++step) {
      const Eigen::VectorXd guess =
          residual.cwiseQuotient(diagonal_) + shapes_ * beam_.solve(shapes_.transpose() * residual);
      const double product = residual.dot(guess);
      if (!(product > 1e-12 * work)) return solution;
      direction = guess + product / std::exchange(last_product, product) * direction;
      const Eigen::VectorXd force = times(stiffness_, direction);
      const double length = product / direction.dot(force);
      solution += length * direction;
      residual -= length * force;
      work += length * product;
      if (step % steps_a_look == 0 && std::exchange(work_at_look, work) > (1 - settled) * work)
        return solution;
    }
  }

 private:
  const Sparse& stiffness_;
  Sparse shapes_;
  Eigen::VectorXd diagonal_;
  Eigen::LDLT<Eigen::MatrixXd> beam_;
};

}  // namespace

double sway_period(fem::Body body, double base) {
  constexpr double bulk = 2 * (1 + building_poisson) / (3 * (1 - 2 * building_poisson));
  const fem::DofMap dof_map(parallel::Communicator::self(), body, fem::Order::quadratic);
  const Sparse stiffness = assemble_with({.shear = 1, .bulk = bulk, .varying_bulk = bulk}, body, dof_map);
  const Sparse mass = assemble_with({.inertia = 1}, body, dof_map);
  const Deflections solver(stiffness, beam_shapes(body, dof_map, base));
  std::array<Eigen::VectorXd, 2> shapes;
  for (const int axis : {0, 1}) {
    Eigen::VectorXd& shape = shapes[axis];
    shape.setZero(mass.rows());
    for (int node = 0; node < dof_map.nodes(); ++node) {
      shape[3 * node + axis] = fem::node_position(body, dof_map, node)[2] - base;
    }
    shape = solver.solve(times(mass, shape));
  }
  const auto project = [&](const Sparse& matrix) {
    const Eigen::VectorXd first = times(matrix, shapes[0]);
    return Point{shapes[0].dot(first), shapes[1].dot(first), shapes[1].dot(times(matrix, shapes[1]))};
  };
  // The larger root of det(M - x K) = 0 is 1 / omega^2.
  const Point k = project(stiffness), m = project(mass);
  const double a = k[0] * k[2] - k[1] * k[1], b = (m[0] * k[2] + m[2] * k[0]) / 2 - m[1] * k[1];
  const double root = (b + std::sqrt(std::max(b * b - a * (m[0] * m[2] - m[1] * m[1]), 0.0))) / a;
  return 2 * std::numbers::pi * std::sqrt(root);
}

}  // namespace kaname::cases
