#pragma once

#include "solver/dynamics/model.hpp"
#include "solver/region/selection.hpp"

namespace kaname::study {

/// The problem cut to the 30 steps that lead up to its motion's peak, or with such a motion if it has none,
/// and with the cycle and the networks as its solver.
dynamics::Problem short_run(dynamics::Problem problem);

/// Linear solves like those of a model's steps, on which networks can be tried without stepping again.
class Workload {
 public:
  /// Takes the steps of a `short_run`. Throws SolutionError. Collective.
  Workload(const parallel::Communicator& comm, dynamics::Problem problem);

  /// Of the solves, over all ranks. Their tolerances are multiplied by `strictness`. The work of a last
  /// iteration counts only as far as it was needed. Collective.
  double work(const region::Networks& networks, double strictness = 1) const;

  int element_count() const { return model_.level.element_count(); }

 private:
  struct Solve {
    precision::Field<double> load;
    double norm;
    double target;
  };

  dynamics::Model model_;
  region::Neighbourhood around_;
  region::Features features_;
  std::vector<Solve> solves_;
};

}  // namespace kaname::study
