#include "precision/loops.hpp"
#include "solver/linear/preconditioner.hpp"

namespace kaname::linear {
namespace {

class Jacobi : public Preconditioner {
 public:
  explicit Jacobi(const fem::Level& level) : inverse_(level.numbers<double>().inverse_diagonal) {}

  void apply(const StepFields& r, const StepNumbers& /*norms*/, const StepFields& z,
             Iterations& /*iterations*/) override {
    const auto inverse = inverse_;
    precision::for_lanes<double>(
        "block Jacobi", r[0].items(), KOKKOS_LAMBDA(int i) {
          for (int k = 0; k < r.count; ++k) z[k].store(i, inverse.times<1>(i, r[k].load(i)));
        });
    parallel::count_work(1.0 * r.count * r[0].items() * inverse.flop,
                         inverse.bytes() + 2 * r.count * r[0].bytes());
  }

 private:
  fem::BlockDiagonal<double> inverse_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_jacobi(const fem::Level& level) {
  return std::make_unique<Jacobi>(level);
}

}  // namespace kaname::linear
