#pragma once

#include <filesystem>
#include <memory>

#include "io/cases/case.hpp"
#include "io/results/findings.hpp"
#include "mesh/structures.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::results {

/// What is being recorded, and where to.
struct Run {
  parallel::Communicator comm;
  std::filesystem::path folder;
  const cases::Case& input;
  const dynamics::Simulation& simulation;
  const dynamics::CutOff* cut_off = nullptr;  ///< The recorder sets it.
};

/// One part of what a run writes, with the life of a `Recorder`. Collective.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  virtual std::vector<std::string> files() const = 0;
  virtual void begin() {}
  virtual void serialize(store::Archive& archive) = 0;
  /// Has its gauges take the readings that `record` will use, so that one wait for a GPU brings all.
  virtual void measure() {}
  virtual void record() = 0;
  /// At the end, records the accelerations of one more of the steps that the cut-off is behind.
  virtual void catch_up() {}
  virtual void commit(Findings& findings) = 0;
};

// Each is in the file of its name. Collective.

/// Histories, spectra and measures of the receivers and of the input motion.
std::unique_ptr<Output> make_receivers(const Run& run, const std::vector<Point>& positions);
std::unique_ptr<Output> make_buildings(const Run& run, const mesh::Structures& structures);
std::unique_ptr<Output> make_racking(const Run& run, const mesh::Structures& structures);
std::unique_ptr<Output> make_sections(const Run& run, const std::vector<mesh::Tunnel>& tunnels);
std::unique_ptr<Output> make_piles(const Run& run, const std::vector<mesh::Pile>& piles);
std::unique_ptr<Output> make_linings(const Run& run, const mesh::Structures& structures);
std::unique_ptr<Output> make_depth_profiles(const Run& run, const mesh::Structures& structures);
/// Peak maps and snapshots, the checks of the model and its strains, and the receivers' settlements.
std::unique_ptr<Output> make_fields(const Run& run, const std::vector<Point>& receivers,
                                    const mesh::Structures& structures);
/// Energies and iterations, and the check of the energy balance.
std::unique_ptr<Output> make_ledger(const Run& run);

}  // namespace kaname::results
