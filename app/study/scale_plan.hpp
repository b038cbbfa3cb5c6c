#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/study/torus.hpp"
#include "io/results/ownership.hpp"

namespace kaname::study {

/// One run of a scaling study.
struct ScaleRun {
  std::string preset;
  int ranks = 1;
  std::array<int, 2> tiles{1, 1};

  std::string name() const { return preset + "-" + std::to_string(ranks); }
  /// `take` counts its repeats from 1.
  std::string record_file(int take = 1) const {
    return name() + (take > 1 ? "." + std::to_string(take) : "") + ".json";
  }
  std::string script_file() const { return name() + ".sh"; }
};

inline constexpr int max_repeats = 100;

/// The runs of a study, by preset and then by rising rank count.
struct ScalePlan {
  std::string title;
  bool strong = false;
  std::vector<ScaleRun> runs;
  int repeats = 1;  ///< How often each is made.
};

inline constexpr results::OutputKind scale_table{"scaling.csv", "preset,ranks,tiles_x,tiles_y,"};
inline constexpr results::OutputKind scale_plot{
    "scaling.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox=)", R"(role="img" aria-label=)"};
inline constexpr results::OutputKind projection_table{"projection.csv", "preset,ranks,dofs,projected_"};
inline constexpr results::OutputKind run_record{"", "{", R"("tiles_x")"};
inline constexpr std::string_view subdomain_map_file = "subdomains.vcoord";

/// The tiles of a weak study: `unit` repeated for each rank's `tiles_per_rank`, as near a square as may be.
std::array<int, 2> weak_tiles(std::array<int, 2> unit, int ranks, int tiles_per_rank);

/// What a study writes beside its records and tables.
struct Extras {
  bool scripts = false;
  bool rank_maps = false;
};

/// Makes the folder and saves the plan in it. With `overwrite` it first removes an earlier study's files and
/// no others; without, it throws InputError if there are any. It always does if the study would replace an
/// input or a file that no study wrote.
void begin_study(const std::filesystem::path& folder, const ScalePlan& plan, bool overwrite,
                 Extras extras = {}, const InputFiles& inputs = InputFiles());

/// Throws InputError if `write_rank_maps` would replace an input or a file that no study wrote.
void check_rank_maps(const std::filesystem::path& folder, const InputFiles& inputs);

/// Throws InputError if the folder holds no study.
ScalePlan read_plan(const std::filesystem::path& folder);

/// What a rank map achieves.
struct Hops {
  std::string traffic;  ///< "subdomains" or "ring".
  double before = 0;
  double after = 0;
};

/// Writes the rank files for this traffic and for the ring, and their mean hops.
void write_rank_maps(const std::filesystem::path& folder, const Torus& torus, const Traffic& traffic);

/// Empty if the folder has no rank maps.
std::vector<Hops> read_hops(const std::filesystem::path& folder);

}  // namespace kaname::study
