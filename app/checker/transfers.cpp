#include <fmt/core.h>

#include "app/checker/specimen.hpp"
#include "solver/multigrid/corner_product.hpp"
#include "solver/multigrid/sparse_inverse.hpp"
#include "solver/multigrid/transfer.hpp"

namespace kaname::checker {
namespace {

/// The interpolation from the corners to all nodes, or its transpose, on the items of `vectors` vectors.
Points interpolate(const Specimen& specimen, const Points& in, int vectors, bool transposed) {
  const fem::DofMap& fine = specimen.model.level.dof_map();
  Points out(vectors * (transposed ? specimen.coarse.nodes() : fine.nodes()));
  for (int item = 0; item < vectors * fine.nodes(); ++item) {
    for (const int vertex : fine.node_to_vertices[item / vectors]) {
      const int parent = specimen.coarse.dof_map().vertex_to_node[vertex] * vectors + item % vectors;
      Point& sum = out[transposed ? parent : item];
      sum = sum + 0.5 * in[transposed ? item : parent];
    }
  }
  return out;
}

/// G^T G times the items of `vectors` vectors.
Points through_rows(const multigrid::InverseFactor& factor, const Points& in, int vectors) {
  Points out(in.size());
  for (const multigrid::InverseFactor::Row& row : factor.rows) {
    for (int w = 0; w < vectors; ++w) {
      Point y{};
      for (const auto& [column, block] : factor.entries_of(row)) {
        for (int i = 0; i < 9; ++i) y[i / 3] += block[i] * in[column * vectors + w][i % 3] * row.scale;
      }
      for (const auto& [column, block] : factor.entries_of(row)) {
        for (int i = 0; i < 9; ++i) out[column * vectors + w][i % 3] += block[i] * y[i / 3] * row.scale;
      }
    }
  }
  return out;
}

template <class Storage, int W>
void visit_format(const Specimen& specimen, const multigrid::InverseFactor& factor, const Visit& visit) {
  using Field = precision::Field<Storage, W>;
  const fem::Level& level = specimen.model.level;
  const auto fine = noise_field<Field>(level.nodes(), 1);
  const auto coarse = noise_field<Field>(specimen.coarse.nodes(), 2);
  const Field out("out", level.nodes());
  const precision::Sums<typename Field::Real, W> sums("sums", coarse.nodes());
  const auto check = [&](const char* kernel, const std::function<void()>& run,
                         const std::function<double()>& error) {
    visit({fmt::format("{} {} x{}", kernel, name(format_of<Storage>), W),
           2 * tolerance_of(format_of<Storage>), 3.0 * fine.items(), run, error});
  };

  const multigrid::CornerProduct corners(specimen.coarse, level);
  check(
      "corner product", [&] { corners.subtract(fine, sums); },
      [&] {
        const Points product = times(fem::assemble(specimen.model.body, level.dof_map()), fine.download(), W);
        return relative_error(sums.download(),
                              plus(Points(sums.items()), -1, interpolate(specimen, product, W, true)));
      });
  const multigrid::Transfer transfer(specimen.coarse.dof_map(), level.dof_map());
  check(
      "restriction", [&] { transfer.restrict(fine, sums); },
      [&] { return relative_error(sums.download(), interpolate(specimen, fine.download(), W, true)); });
  check(
      "prolongation", [&] { transfer.prolong<false>(coarse, out); },
      [&] { return relative_error(out.download(), interpolate(specimen, coarse.download(), W, false)); });
  const multigrid::SparseInverse inverse(level, factor);
  const precision::Sums<typename Field::Real, W> smoothed("smoothed", level.nodes());
  check(
      "sparse inverse",
      [&] {
        smoothed.set_zero();
        inverse.apply_to_zeros(fine, smoothed, precision::Format::fp64);
      },
      [&] { return relative_error(smoothed.download(), through_rows(factor, fine.download(), W)); });
}

}  // namespace

void visit_transfers(const Specimen& specimen, const Visit& visit) {
  const multigrid::InverseFactor factor(specimen.model.body, specimen.model.level, 0.04);
  visit_format<double, 1>(specimen, factor, visit);
  visit_format<float, 1>(specimen, factor, visit);
  visit_format<precision::Fp21, 2>(specimen, factor, visit);
}

}  // namespace kaname::checker
