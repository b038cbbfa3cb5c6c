#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"
#include "solver/dynamics/problem.hpp"

namespace kaname::store {
class Archive;
}

namespace kaname::dynamics {

class CutOff;
struct State;

/// Sums over the steps so far; the same on every rank.
struct Statistics {
  std::int64_t newton_iterations = 0;
  std::int64_t outer_iterations = 0;
  std::int64_t fine_iterations = 0;
  std::int64_t coarse_iterations = 0;
  std::int64_t region_iterations = 0;
  std::int64_t reductions = 0;
  int precision_fallbacks = 0;
  double region_fraction = 0;
  double max_residual = 0;  ///< The largest accepted out-of-balance force over its step's load.
};

/// One rank's slab of the 10-node mesh. Nodes are numbered through the ranks in order, each once.
struct Slab {
  std::int64_t first_node = 0;
  std::vector<Point> nodes;                                    ///< In the user's coordinates.
  std::vector<std::array<std::int64_t, 10>> element_to_nodes;  ///< In VTK's order.
  std::vector<std::int32_t> element_to_material;
  std::vector<std::int32_t> element_in_region;  ///< 0 or 1.
  std::vector<float> element_difficulty;        ///< As predicted or measured; empty without a region.
};

/// The step's operator with elastic moduli, as scalar CSR, with a load and the solver's answer to it. Rows of
/// prescribed unknowns are those of the identity.
struct LinearSystem {
  std::vector<std::int64_t> row_starts;
  std::vector<std::int32_t> columns;
  std::vector<double> values;
  std::vector<double> load;
  std::vector<double> solution;
  double solve_seconds = 0;
  std::vector<Point> nodes;  ///< In the user's coordinates; a tied one at one of its places.
};

/// A model stepping through time. All functions but the plain accessors are collective.
class Simulation {
 public:
  /// Solves the stage of gravity, if there is one, or takes it from the checkpoint that will be `resumed`.
  /// Throws InputError for a source outside the mesh, and SolutionError if the ground gives way.
  Simulation(const parallel::Communicator& comm, Problem problem, store::Archive* resumed = nullptr);
  ~Simulation();

  /// Takes one step. Throws SolutionError on all ranks if it finds no equilibrium, keeping the last state.
  void advance();

  /// Saves the state and the statistics, or restores them before the first step. Defines the archive's nodes
  /// and elements.
  void serialize(store::Archive& archive);

  int steps_done() const;
  double time() const;
  std::int64_t node_count() const;  ///< Over all ranks.
  const Problem& problem() const;
  const State& state() const;
  const multigrid::Settings& settings() const;  ///< Those in force, after `auto`'s choices and any fallback.
  Statistics statistics() const;

  /// What the user should hear of, once, since the last call.
  std::vector<std::string> take_notices();

  /// Adds a point, in the user's coordinates, to those that `sample` reports; false if it is outside.
  bool watch(const Point& at);
  /// The motion at the watched points, on every rank.
  std::vector<Motion> sample() const;

  Slab slab() const;
  /// The motion of the nodes of this rank's slab, with the cut-off's accelerations if one is given. Not
  /// collective.
  std::vector<Motion> slab_motion(const CutOff* cut_off = nullptr) const;

  /// The system of the step that `advance` would take next. Only for a run on one rank.
  LinearSystem next_system();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kaname::dynamics
