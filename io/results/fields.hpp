#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "solver/dynamics/simulation.hpp"
#include "store/file.hpp"

namespace kaname::results {

/// `fields.h5` and its index for ParaView, `fields.xdmf`. Collective; throws OutputError on all ranks.
class FieldFiles {
 public:
  /// Writes the mesh and what is known of its elements.
  FieldFiles(const parallel::Communicator& comm, const std::filesystem::path& folder,
             const dynamics::Slab& slab, const std::vector<std::string>& material_names);

  /// Takes the motion of the slab's nodes into the peak maps. Not collective.
  void track_peaks(std::span<const dynamics::Motion> motions);
  void add_snapshot(double time, std::span<const dynamics::Motion> motions);

  /// Writes the peak maps and the index, and gives the files their final names.
  void commit();

 private:
  std::string index() const;

  parallel::Communicator comm_;
  std::filesystem::path folder_;
  store::File file_;
  std::int64_t node_count_;
  std::int64_t element_count_;
  bool has_difficulty_;
  std::vector<std::array<double, 3>> squared_peaks_;  ///< [node][displacement, velocity, acceleration]
  std::vector<double> snapshot_times_;
};

}  // namespace kaname::results
