#pragma once

#include <string>
#include <vector>

#include "io/cases/case.hpp"
#include "store/archive.hpp"

namespace kaname::checkpoints {

/// All that decides what a run computes and records, in a form that is small and the same on any number of
/// ranks. Files count by what was read from them, not by where they are.
class Physics {
 public:
  /// To be restored.
  Physics() = default;
  /// Collective.
  Physics(const parallel::Communicator& comm, const cases::Case& input, const dynamics::Problem& problem);

  void carry(store::Archive& archive);

  /// A phrase for each thing that was otherwise in `earlier`. Rounding, as by another processor, is no
  /// change.
  std::vector<std::string> changes_since(const Physics& earlier) const;

 private:
  std::vector<std::string> changed_settings(const Physics& earlier) const;
  std::vector<std::string> changed_materials(const Physics& earlier) const;
  std::optional<std::string> changed_mesh(const Physics& earlier) const;
  std::optional<std::string> changed_motion(const Physics& earlier) const;

  std::vector<std::string> keys_;  ///< Of the case, such as "source.0.at".
  std::vector<std::string> values_;
  std::vector<std::string> material_names_;
  std::vector<double> material_numbers_;  ///< Equally many for each.
  std::vector<double> extent_;            ///< The mesh's two far corners.
  std::vector<std::int64_t> mesh_sums_;
  std::vector<double> acceleration_;  ///< [step][axis]
};

}  // namespace kaname::checkpoints
