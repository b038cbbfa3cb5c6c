#include "io/results/profile.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/folder.hpp"
#include "io/results/json.hpp"

namespace kaname::results {
namespace {

constexpr int profile_format_version = 1;

struct Measure {
  const char* name;
  double parallel::Cost::*cost;
  Spread PhaseProfile::*spread;
};

constexpr std::array<Measure, 5> measures{
    {{"seconds", &parallel::Cost::seconds, &PhaseProfile::seconds},
     {"waiting", &parallel::Cost::waiting, &PhaseProfile::waiting},
     {"flop", &parallel::Cost::flop, &PhaseProfile::flop},
     {"bytes", &parallel::Cost::bytes, &PhaseProfile::bytes},
     {"halo_bytes", &parallel::Cost::halo_bytes, &PhaseProfile::halo_bytes}}};

/// The lowest rank that knows of more phases tells the others, until none does.
std::set<std::string> all_phase_names(const parallel::Communicator& comm, const parallel::PhaseCosts& costs) {
  std::set<std::string> names;
  while (true) {
    std::vector<std::string> more;
    for (const auto& [name, cost] : costs) {
      if (!names.contains(name)) more.push_back(name);
    }
    const auto teller = static_cast<int>(comm.min(more.empty() ? comm.size() : comm.rank()));
    if (teller == comm.size()) return names;
    comm.broadcast(more, teller);
    names.insert(more.begin(), more.end());
  }
}

}  // namespace

parallel::PhaseCosts costs_since(const parallel::PhaseCosts& before) {
  parallel::PhaseCosts costs = parallel::phase_costs();
  for (const auto& [phase, cost] : before) costs[phase] = costs[phase] - cost;
  return costs;
}

Profile gather_profile(const parallel::Communicator& comm, const parallel::PhaseCosts& costs) {
  Profile profile;
  for (const std::string& name : all_phase_names(comm, costs)) {
    const parallel::Cost cost = costs.contains(name) ? costs.at(name) : parallel::Cost{};
    PhaseProfile& phase = profile.emplace_back(PhaseProfile{.name = name});
    for (const Measure& measure : measures) {
      const double value = cost.*measure.cost;
      phase.*measure.spread = {comm.min(value), comm.sum(value) / comm.size(), comm.max(value)};
    }
  }
  std::ranges::stable_sort(profile, std::greater(), [](const PhaseProfile& p) { return p.seconds.mean; });
  return profile;
}

std::string profile_text(const Profile& profile, int ranks) {
  double total = 0;
  for (const PhaseProfile& phase : profile) total += phase.seconds.mean;
  std::string text =
      fmt::format("{:<22}{:>9}{:>7}{:>9}{:>9}{:>9}{:>10}{:>9}{:>9}{:>9}{:>9}\n", "phase", "seconds", "%",
                  "least", "most", "waiting", "Gflop", "Gflop/s", "GB", "GB/s", "halo MB");
  for (const PhaseProfile& p : profile) {
    const double gigaflop = 1e-9 * ranks * p.flop.mean;
    const double gigabytes = 1e-9 * ranks * p.bytes.mean;
    const double seconds = std::max(p.seconds.mean, 1e-9);
    text += fmt::format(
        "{:<22}{:>9.3f}{:>7.1f}{:>9.3f}{:>9.3f}{:>9.3f}{:>10.2f}{:>9.2f}{:>9.2f}{:>9.2f}{:>9.2f}\n", p.name,
        seconds, 100 * seconds / total, p.seconds.min, p.seconds.max, p.waiting.mean, gigaflop,
        gigaflop / seconds, gigabytes, gigabytes / seconds, 1e-6 * ranks * p.halo_bytes.mean);
  }
  return text + "Times are the mean, least and most of a rank; operations and bytes are sums over ranks.\n";
}

void write_profile(const std::filesystem::path& folder, const Profile& profile, int ranks) {
  std::string table = "phase";
  for (const Measure& measure : measures) table += fmt::format(",{0}_min,{0}_mean,{0}_max", measure.name);
  Json json{{"format_version", profile_format_version}, {"ranks", ranks}};
  for (const PhaseProfile& phase : profile) {
    table += fmt::format("\n\"{}\"", phase.name);
    for (const Measure& measure : measures) {
      const auto [min, mean, max] = phase.*measure.spread;
      table += fmt::format(",{:.9g},{:.9g},{:.9g}", min, mean, max);
      json["phases"][phase.name][measure.name] = {{"min", min}, {"mean", mean}, {"max", max}};
    }
  }
  write_file(folder / profile_table_file, table + '\n');
  write_file(folder / profile_file, json_text(json));
}

}  // namespace kaname::results
