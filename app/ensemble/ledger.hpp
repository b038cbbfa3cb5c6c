#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/ensemble/members.hpp"
#include "app/ensemble/site.hpp"
#include "io/results/folder.hpp"

namespace kaname::ensemble {

inline constexpr results::OutputKind ledger_file{"ensemble.json", "{\n  \"kind\": \"kaname-ensemble\""};
inline constexpr results::OutputKind site_file{"site.json", "{\"checksum\":"};
inline constexpr results::OutputKind mesh_file{"mesh.h5", results::hdf5_beginning};

/// Enough of a member's shaking to know it again.
struct Signature {
  Signature() = default;
  explicit Signature(const Shaking& shaking);

  /// But for rounding.
  bool is_like(const Signature& other) const;

  double vs_factor = 1;
  double steps = 0;
  double pga = 0;
  double sum = 0;  ///< Of all accelerations, with random weights.
};

struct Enrolled {
  std::string name;
  std::string earthquake;
  Signature signature;
};

std::filesystem::path run_folder(const std::filesystem::path& folder, const std::string& member);
bool has_finished(const std::filesystem::path& run);

/// The members that an ensemble's folder is for. Whether each has finished is told by its own run alone.
void write_ledger(const std::filesystem::path& folder, const std::vector<Enrolled>& members);
/// These two throw InputError.
std::vector<Enrolled> read_ledger(const std::filesystem::path& folder);
Site read_site(const std::filesystem::path& folder);

/// Removes what kaname wrote for a run, unless it is among the inputs.
void forget_run(const std::filesystem::path& run, const InputFiles& inputs);

}  // namespace kaname::ensemble
