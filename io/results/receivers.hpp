#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/cases/case.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::results {

inline constexpr std::string_view receiver_header = "time,ux,uy,uz,vx,vy,vz,ax,ay,az\n";

/// Relative to the result folder.
std::filesystem::path receiver_file(const cases::Receiver& receiver);

/// The receivers' CSV files, which the root writes in batches under names that end in `.partial`.
/// `add` and `commit` are collective, and throw OutputError on all ranks.
class ReceiverFiles {
 public:
  ReceiverFiles(const parallel::Communicator& comm, const std::filesystem::path& folder,
                std::span<const cases::Receiver> receivers);

  /// Adds a row to each file.
  void add(double time, std::span<const dynamics::Motion> motions);

  /// Gives the files their final names.
  void commit();

 private:
  void flush();

  parallel::Communicator comm_;
  std::vector<std::filesystem::path> paths_;
  std::vector<std::string> pending_;
  std::size_t pending_rows_ = 0;
  bool begun_ = false;
};

}  // namespace kaname::results
