#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"
#include "parallel/profile.hpp"

namespace kaname::results {

/// Over all ranks. One that never entered the phase counts as 0.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;
};

struct PhaseProfile {
  std::string name;
  Spread seconds, waiting, flop, bytes, halo_bytes;
};

/// The longest phase first.
using Profile = std::vector<PhaseProfile>;

/// Every phase that any rank has seen, on all ranks. Collective.
Profile gather_profile(const parallel::Communicator& comm, const parallel::PhaseCosts& costs);

/// A table for people to read.
std::string profile_text(const Profile& profile, int ranks);

/// Writes `profile.csv` and `profile.json` on this rank alone. Throws OutputError.
void write_profile(const std::filesystem::path& folder, const Profile& profile, int ranks);

/// This rank's, by phase.
parallel::PhaseCosts costs_since(const parallel::PhaseCosts& before);

}  // namespace kaname::results
