#pragma once

#include <memory>

#include "io/results/output.hpp"

namespace kaname::results {

/// Writes a simulation's results as it goes. Collective; throws OutputError on all ranks.
class Recorder {
 public:
  /// Touches no file. `receivers` are the places of the case's. Throws
  /// InputError for a receiver outside the mesh.
  Recorder(Run run, const std::vector<Point>& receivers, const mesh::Structures& structures);

  ~Recorder();

  /// All that it will write, by their names from the result folder. Whole on the root only.
  std::vector<std::string> files() const;

  /// Starts the files of a run from rest, in a folder that was cleared. A `record` of that state follows.
  void begin();

  /// Saves all that later records depend on, or restores it, after the simulation and in place of `begin`.
  void serialize(store::Archive& archive);

  /// Records the simulation's present state, once for each step.
  void record();

  /// Makes whole files of all that was recorded. Nothing may be recorded or saved after that.
  Findings commit();

 private:
  const dynamics::Simulation& simulation_;
  std::unique_ptr<dynamics::CutOff> cut_off_;
  std::vector<std::unique_ptr<Output>> outputs_;
  std::vector<materials::Material> materials_;
};

}  // namespace kaname::results
