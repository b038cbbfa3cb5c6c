#include "io/cases/building_materials.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <numbers>
#include <unordered_map>

#include "core/error.hpp"
#include "mesh/city/buildings.hpp"
#include "solver/fem/matrix.hpp"

namespace kaname::cases {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

constexpr double building_poisson = 0.2;

materials::Material solid(std::string name, double vs, double density, double damping) {
  return {std::move(name), vs, vs * std::sqrt((2 - 2 * building_poisson) / (1 - 2 * building_poisson)),
          density, damping};
}

fem::Body body_of(const mesh::Mesh& whole, const std::vector<int>& elements, const mesh::Building& building) {
  fem::Body body;
  std::unordered_map<int, int> whole_to_own;
  for (const int element : elements) {
    for (int& vertex : body.mesh.elements.emplace_back(whole.elements[element])) {
      const auto [entry, is_new] = whole_to_own.try_emplace(vertex, whole_to_own.size());
      if (is_new) {
        body.mesh.vertices.push_back(whole.vertices[vertex]);
        body.vertex_ids.push_back(entry->second);
        body.vertex_to_held.push_back(whole.vertices[vertex][2] < building.base + 1e-6 ? fem::all_axes : 0);
      }
      vertex = entry->second;
    }
  }
  body.mesh.element_to_material.resize(elements.size());
  if (std::ranges::count(body.vertex_to_held, fem::all_axes) < 3) {
    throw InputError(
        "building {} has lost its footing to another structure. Move that, or skip the building.",
        building.id);
  }
  return body;
}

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

/// At a shear-wave speed of 1, by Rayleigh and Ritz from the deflections under triangular loads along x and
/// y. That finds the sway in the weaker direction, and passes over the modes of light wings.
double sway_period(fem::Body body, double base) {
  constexpr double bulk = 2 * (1 + building_poisson) / (3 * (1 - 2 * building_poisson));
  const fem::DofMap dof_map(parallel::Communicator::self(), body, fem::Order::quadratic);
  const Sparse stiffness = assemble_with({.shear = 1, .bulk = bulk, .varying_bulk = bulk}, body, dof_map);
  const Sparse mass = assemble_with({.inertia = 1}, body, dof_map);
  Eigen::ConjugateGradient<Sparse, Eigen::Lower> solver(stiffness);
  solver.setTolerance(0.02);  // The period's error is about its square.
  std::array<Eigen::VectorXd, 2> shapes;
  for (const int axis : {0, 1}) {
    Eigen::VectorXd& shape = shapes[axis];
    shape.setZero(mass.rows());
    for (int node = 0; node < dof_map.nodes(); ++node) {
      shape[3 * node + axis] = fem::node_position(body, dof_map, node)[2] - base;
    }
    shape = solver.solve(times(mass, shape).normalized());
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

}  // namespace

std::vector<materials::Material> added_materials(const mesh::Structures& structures,
                                                 const materials::DampingBand& band) {
  if (structures.buildings.empty()) return {};
  std::vector materials{solid("buildings' foundations", city::foundation_vs, 1800, 0.02)};
  for (const mesh::Building& building : structures.buildings) {
    // Damping that is constant over a band makes waves faster with frequency (Kjartansson, 1979).
    const double frequency = std::clamp(1 / building.period, band.low / 2, 2 * band.high);
    const double dispersion =
        std::pow(band.reference / frequency, std::atan(2 * building.damping) / std::numbers::pi);
    materials.push_back(
        solid("building " + building.id, dispersion * building.vs, building.density, building.damping));
  }
  return materials;
}

void tune_periods(const mesh::Mesh& mesh, std::vector<mesh::Building>& buildings) {
  std::vector<std::vector<int>> material_to_elements(mesh.material_names.size());
  for (int element = 0; element < mesh.elements.size(); ++element) {
    material_to_elements[mesh.element_to_material[element]].push_back(element);
  }
  for (mesh::Building& building : buildings) {
    building.vs =
        sway_period(body_of(mesh, material_to_elements[building.material], building), building.base) /
        building.period;
  }
}

}  // namespace kaname::cases
