#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/cases/case.hpp"

/// Many runs of one model, and what they show together.
namespace kaname::ensemble {

inline constexpr int max_members = 10'000;

struct Member {
  std::string name;
  std::string earthquake;  ///< Members that share one are held out of training together.
  cases::Overrides overrides;
  std::string place;  ///< For messages.
};

/// Records are relative to the table's folder. Throws InputError.
std::vector<Member> read_members(const std::filesystem::path& table, std::vector<std::string>& warnings);

/// What drives one member.
struct Shaking {
  std::vector<Point> acceleration;  ///< Empty if it has only sources.
  double vs_factor = 1;
  std::vector<std::string> warnings;
  double kept_share = 1;  ///< Of its squared acceleration, what comes before the run ends.
};

/// The tables of a case that members change, as TOML.
std::string loads_text(const cases::Case& input);

/// Throws InputError that names the member.
Shaking shaking_of(const std::string& loads, const Member& member);

/// Adds a warning of those whose records go on strongly after the run has ended.
void warn_of_cuts(const std::vector<Member>& members, const std::vector<double>& kept_shares,
                  std::vector<std::string>& warnings);

}  // namespace kaname::ensemble
