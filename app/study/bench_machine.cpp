#include "app/study/bench_machine.hpp"

#include "parallel/environment.hpp"
#include "parallel/summed_cost.hpp"
#include "precision/format.hpp"
#include "precision/loops.hpp"

namespace kaname::study {
namespace {

double measure_bandwidth(const parallel::Communicator& comm) {
  using V = precision::Lanes<double>;
  constexpr int count = 1 << 24;
  const precision::Array<double> x("x", count);
  const precision::Array<double> y("y", count);
  const parallel::Cost cost = time_call(comm, [&] {
    precision::for_lanes<double>(
        "bandwidth", count, KOKKOS_LAMBDA(int i) {
          precision::store(&y(i), precision::load<V>(&y(i)) + 3 * precision::load<V>(&x(i)));
        });
    parallel::count_work(0, 3.0 * sizeof(double) * count);
  });
  return cost.bytes / cost.seconds;
}

template <class Real>
double measure_peak(const parallel::Communicator& comm) {
  using V = precision::Lanes<Real>;
  constexpr int chains = 12;
  constexpr int rounds = 2000;
  const int count =
      precision::native_lanes<Real> * std::max(2048, 8 * Kokkos::DefaultExecutionSpace().concurrency());
  const precision::Array<Real> x("x", count);
  const parallel::Cost cost = time_call(comm, [&] {
    precision::for_lanes<Real>(
        "peak", count, KOKKOS_LAMBDA(int i) {
          V value[chains];
          KANAME_UNROLL
          for (int c = 0; c < chains; ++c) value[c] = precision::load<V>(&x(i)) + Real(c);
          for (int round = 0; round < rounds; ++round) {
            KANAME_UNROLL
            for (int c = 0; c < chains; ++c) value[c] = value[c] * Real{0.75} + Real{1};
          }
          V sum{};
          KANAME_UNROLL
          for (int c = 0; c < chains; ++c) sum += value[c];
          precision::store(&x(i), sum);
        });
    parallel::count_work(2.0 * chains * rounds * count, 0);
  });
  return cost.flop / cost.seconds;
}

}  // namespace

Machine measure_machine(const parallel::Communicator& comm) {
  return {measure_bandwidth(comm), measure_peak<double>(comm), measure_peak<float>(comm)};
}

Table machine_table(const parallel::Communicator& comm, const Machine& machine) {
  return {"machine",
          "This machine, over all ranks",
          {{"backend", "backend"},
           {"ranks", "ranks"},
           {"vector_bits", "vector bits"},
           {"fp16", "FP16"},
           {"gigabytes_per_second", "GB/s", 1},
           {"fp64_gigaflops", "FP64 Gflop/s", 1},
           {"fp32_gigaflops", "FP32 Gflop/s", 1}},
          {{parallel::Environment::backend(), 1.0 * comm.size(), 8.0 * precision::vector_bytes,
            precision::half_is_native ? "native" : "emulated", machine.bytes / 1e9, machine.fp64_flop / 1e9,
            machine.fp32_flop / 1e9}}};
}

}  // namespace kaname::study
