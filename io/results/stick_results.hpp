#pragma once

#include "io/results/histories.hpp"
#include "io/results/output.hpp"
#include "solver/observers/stick_gauges.hpp"

namespace kaname::results {

/// The part of the buildings' results that comes from footings: foundations' motions, and sticks' storeys,
/// demands and damage. It has the life of an `Output`. The model must have footings.
class StickResults {
 public:
  StickResults(const Run& run, const mesh::Structures& structures);

  std::vector<std::string> files() const;
  void begin() { foundations_.begin(); }
  void serialize(store::Archive& archive);
  void measure() { gauges_.measure(*run_.cut_off); }
  void record();
  /// On the root, gives each stick's further columns of buildings.csv.
  std::vector<Entry> commit(Findings& findings);

 private:
  Run run_;
  std::vector<mesh::Building> buildings_;
  std::vector<std::string> stems_;  ///< Of their files.
  std::vector<int> watched_;
  observers::StickGauges gauges_;
  Histories foundations_;
};

}  // namespace kaname::results
