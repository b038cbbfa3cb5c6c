#include "app/study/bench_kernels.hpp"

#include <algorithm>
#include <limits>

#include "parallel/summed_cost.hpp"
#include "solver/dynamics/model.hpp"
#include "solver/fem/matrix.hpp"
#include "solver/fem/product.hpp"
#include "solver/multigrid/inner_vectors.hpp"

namespace kaname::study {
namespace {

using precision::Format;

template <class Storage>
constexpr Format format_of = std::is_same_v<Storage, double>  ? Format::fp64
                             : std::is_same_v<Storage, float> ? Format::fp32
                                                              : Format::fp21;

std::string text_of(Format format) { return std::string(precision::name(format)); }

template <class Field>
void fill_with_waves(const Field& field) {
  precision::for_range(
      "fill", 0, field.items(), KOKKOS_LAMBDA(int i) {
        using Real = typename Field::Real;
        field.store(i, precision::Triple<Real>{Real(i % 7 - 3), Real(i % 11 - 5), Real(i % 13 - 6)});
      });
}

struct Kernel {
  std::string name;
  Format storage;
  Format arithmetic;
  double vectors;
  std::function<void()> call;
  parallel::Cost best{.seconds = std::numeric_limits<double>::infinity()};
};

/// Each rank's own block of the operator, which spares this baseline the halo.
Kernel assembled_kernel(const dynamics::Model& model) {
  const fem::BlockMatrix matrix = fem::assemble(model.body, model.level.dof_map());
  const auto starts = precision::upload("row starts", matrix.row_starts);
  const auto columns = precision::upload("columns", matrix.columns);
  const auto blocks = precision::upload("blocks", matrix.blocks);
  const precision::Field<double> in("in", model.level.nodes());
  const precision::Field<double> out("out", model.level.nodes());
  fill_with_waves(in);
  const auto call = [=] {
    precision::for_range(
        "assembled product", 0, in.nodes(), KOKKOS_LAMBDA(int row) {
          precision::Triple<double> sum{};
          for (std::int64_t b = starts(row); b < starts(row + 1); ++b) {
            const auto x = in.load<1>(columns(b));
            const auto* block = reinterpret_cast<const precision::Triple<double>*>(&blocks(b));
            sum = sum + precision::Triple<double>{dot(block[0], x), dot(block[1], x), dot(block[2], x)};
          }
          out.store(row, sum);
        });
    parallel::count_work(18.0 * blocks.size(),
                         1.0 * (sizeof(fem::Block) + sizeof(int)) * blocks.size() + 2 * in.bytes());
  };
  return {"assembled tet10", Format::fp64, Format::fp64, 1, call};
}

template <class Storage, int W>
Kernel element_kernel(const fem::Level& level, Format arithmetic) {
  using Product = fem::Product<Storage, W>;
  const typename Product::In in("in", level.nodes());
  const typename Product::Out out("out", level.nodes());
  fill_with_waves(in);
  const fem::ProductFormats formats{arithmetic, std::min(arithmetic, Format::fp32)};
  return {level.dof_map().nodes_each == 4 ? "tet4" : "tet10", format_of<Storage>, arithmetic, W,
          [=, &level] { Product::apply(level, formats, in, out); }};
}

/// A new direction, p = z + beta p, and the whole fused step with its block Jacobi and dot product.
template <class Storage>
std::array<parallel::Cost, 2> time_updates(const parallel::Communicator& comm) {
  using Real = precision::RealOf<Storage>;
  const int nodes = std::clamp((1 << 24) / comm.size(), 1 << 20, 1 << 23);
  const std::size_t stride = precision::padded(nodes);
  const multigrid::InnerVectors<Storage, 1> vectors(
      nodes, nodes, {precision::Array<Real>("inverse diagonal", 6 * stride), stride});
  for (const auto& field : std::array{vectors.x, vectors.r, vectors.z, vectors.p}) fill_with_waves(field);
  for (const auto& factor : std::array{vectors.alpha, vectors.beta}) factor.put({0.5});
  return {time_call(comm, [&] { vectors.redirect(); }), time_call(comm, [&] { vectors.advance(); })};
}

}  // namespace

Table bench_products(const parallel::Communicator& comm, const dynamics::Problem& problem,
                     const Machine& machine) {
  const dynamics::Model model(comm, problem);
  const fem::Level coarse(comm, model.body, fem::Order::linear);
  std::vector<Kernel> kernels{assembled_kernel(model)};
  for (const fem::Level* level : {&model.level, &coarse}) {
    kernels.insert(
        kernels.end(),
        {element_kernel<double, 1>(*level, Format::fp64), element_kernel<double, 2>(*level, Format::fp64),
         element_kernel<float, 1>(*level, Format::fp32), element_kernel<float, 2>(*level, Format::fp32),
         element_kernel<precision::Fp21, 1>(*level, Format::fp32),
         element_kernel<precision::Fp21, 2>(*level, Format::fp32),
         element_kernel<precision::Fp21, 2>(*level, Format::fp16)});
  }
  // In rounds, so that a busy spell of the machine does not fall on one kernel alone.
  for (int round = 0; round < 4; ++round) {
    for (Kernel& kernel : kernels)
      kernel.best = std::ranges::min(kernel.best, time_call(comm, kernel.call), {}, &parallel::Cost::seconds);
  }

  Table table{"products",
              "Products of stiffness and mass",
              {{"kernel", "kernel"},
               {"storage", "storage"},
               {"arithmetic", "arithmetic"},
               {"vectors", "vectors"},
               {"milliseconds_per_vector", "ms a vector", 2},
               {"gigaflops", "Gflop/s", 1},
               {"percent_of_peak", "% of peak"},
               {"gigabytes_per_second", "GB/s", 1},
               {"percent_of_bandwidth", "% of memory's"},
               {"speed_over_assembled", "x assembled", 1}}};
  for (const Kernel& kernel : kernels) {
    const double seconds = kernel.best.seconds / kernel.vectors;
    const double flops = kernel.best.flop / kernel.best.seconds;
    const double bandwidth = kernel.best.bytes / kernel.best.seconds;
    table.rows.push_back(
        {kernel.name, text_of(kernel.storage), text_of(kernel.arithmetic), kernel.vectors, 1e3 * seconds,
         flops / 1e9,
         100 * flops / (kernel.arithmetic == Format::fp64 ? machine.fp64_flop : machine.fp32_flop),
         bandwidth / 1e9, 100 * bandwidth / machine.bytes, kernels[0].best.seconds / seconds});
  }
  return table;
}

Table bench_updates(const parallel::Communicator& comm, const Machine& machine) {
  Table table{"updates",
              "Vector updates, far beyond the cache",
              {{"kernel", "kernel"},
               {"storage", "storage"},
               {"milliseconds", "ms", 1},
               {"gigabytes_per_second", "GB/s", 1},
               {"percent_of_bandwidth", "% of memory's"},
               {"speed_over_fp32", "x fp32", 2}}};
  const std::array costs{time_updates<double>(comm), time_updates<float>(comm),
                         time_updates<precision::Fp21>(comm)};
  for (int kernel = 0; kernel < 2; ++kernel) {
    for (int storage = 0; storage < 3; ++storage) {
      const parallel::Cost& cost = costs[storage][kernel];
      table.rows.push_back({kernel == 0 ? "p = z + beta p" : "fused step",
                            text_of(static_cast<Format>(storage)), 1e3 * cost.seconds,
                            cost.bytes / cost.seconds / 1e9, 100 * cost.bytes / cost.seconds / machine.bytes,
                            costs[1][kernel].seconds / cost.seconds});
    }
  }
  return table;
}

}  // namespace kaname::study
