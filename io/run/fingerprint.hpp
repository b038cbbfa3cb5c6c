#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "mesh/structures.hpp"
#include "parallel/store/archive.hpp"

namespace kaname::run {

/// The keys of a case that decide its results, such as "source.0.at", with their values.
using Settings = std::map<std::string, std::string>;
Settings settings_of(const cases::Case& input);

/// A phrase for each key that differs.
std::vector<std::string> changed_settings(const Settings& earlier, const Settings& now);

/// All that decides what a run computes and records, in a form that is small and the same on any number of
/// ranks. Files count by what was read from them, not by where they are.
class Fingerprint {
 public:
  /// To be restored.
  Fingerprint() = default;
  /// Collective.
  Fingerprint(const parallel::Communicator& comm, const cases::Case& input, const dynamics::Problem& problem,
              const mesh::Structures& structures);

  void serialize(store::Archive& archive);

  /// Those that the run began with.
  cases::Defaults defaults() const;
  /// Of a mesh that kaname made, as `cases::structures_text` has them. Empty in a checkpoint of 0.1.
  std::string structures_text() const;
  /// The shear-wave speed of a material that the run has.
  double speed_of(const std::string& material) const;

  /// A phrase for each key that a case has changed since, or else for each file that shapes its mesh.
  /// Collective.
  std::vector<std::string> changes_in(const parallel::Communicator& comm, const cases::Case& input) const;

  /// Likewise for what was made of the case and its files. Rounding, as by another processor, is no change.
  /// Without `compares_mesh`, nor is a mesh that was made otherwise.
  std::vector<std::string> changes_since(const Fingerprint& earlier, bool compares_mesh) const;

 private:
  std::vector<std::string> changed_materials(const Fingerprint& earlier) const;
  std::optional<std::string> changed_mesh(const Fingerprint& earlier) const;
  std::optional<std::string> changed_motion(const Fingerprint& earlier) const;

  std::vector<std::string> keys_;  ///< Of the case, such as "source.0.at".
  std::vector<std::string> values_;
  std::vector<std::string> structures_;  ///< One text, or none.
  std::vector<std::string> material_names_;
  std::vector<double> material_numbers_;  ///< Equally many for each.
  std::vector<double> extent_;            ///< The mesh's two far corners.
  std::vector<std::int64_t> mesh_sums_;
  std::vector<double> acceleration_;  ///< [step][axis]
};

}  // namespace kaname::run
