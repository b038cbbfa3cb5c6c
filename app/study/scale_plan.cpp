#include "app/study/scale_plan.hpp"

#include <algorithm>

#include "app/study/scale_json.hpp"
#include "io/results/folder.hpp"
#include "solver/multigrid/settings.hpp"

namespace kaname::study {
namespace {

using results::OutputKind;

constexpr std::string_view plan_file = "study.json";
constexpr std::string_view hops_file = "hops.json";
constexpr OutputKind study_plan{plan_file, "{", R"("strong")"};
constexpr OutputKind study_hops{hops_file, "{", R"("subdomains")"};
constexpr OutputKind run_script{"", "#!/bin/bash\n", " --measure "};
constexpr std::array rank_maps{study_hops, OutputKind{subdomain_map_file, "("},
                               OutputKind{"ring.vcoord", "("}, OutputKind{"subdomains.rankfile", "rank 0=+n"},
                               OutputKind{"ring.rankfile", "rank 0=+n"}};

/// The two factors that are nearest to each other, the larger first.
std::array<int, 2> near_square(int count) {
  int smaller = 1;
  for (int factor = 2; factor <= count / factor; ++factor) {
    if (count % factor == 0) smaller = factor;
  }
  return {count / smaller, smaller};
}

/// The files that the study in a folder has left, but for its plan. Others' rank maps look like its own, so
/// they count only beside its hops.
std::vector<std::filesystem::path> earlier_study(const std::filesystem::path& folder,
                                                 std::vector<ScaleRun> runs, const InputFiles& inputs) {
  std::vector<std::filesystem::path> files;
  const auto add = [&](std::string_view name, const OutputKind& kind) {
    if (results::is_of_kind(folder / name, kind) && !inputs.find(folder / name))
      files.push_back(folder / name);
  };
  for (const OutputKind& kind : {scale_table, scale_plot, projection_table}) add(kind.name, kind);
  if (results::is_of_kind(folder / hops_file, study_hops)) {
    for (const OutputKind& kind : rank_maps) add(kind.name, kind);
  }
  if (results::is_of_kind(folder / plan_file, study_plan))
    std::ranges::copy(read_plan(folder).runs, std::back_inserter(runs));
  for (const ScaleRun& run : runs) {
    for (int take = 1; take <= max_repeats; ++take) add(run.record_file(take), run_record);
    add(run.script_file(), run_script);
  }
  return files;
}

void check_study(const std::filesystem::path& folder, const ScalePlan& plan, Extras extras,
                 const InputFiles& inputs) {
  for (const OutputKind& kind : {study_plan, scale_table, scale_plot})
    results::check_replaceable(folder / kind.name, kind, inputs);
  if (!plan.strong) results::check_replaceable(folder / projection_table.name, projection_table, inputs);
  if (extras.rank_maps) check_rank_maps(folder, inputs);
  for (const ScaleRun& run : plan.runs) {
    for (int take = 1; take <= plan.repeats; ++take)
      results::check_replaceable(folder / run.record_file(take), run_record, inputs);
    if (extras.scripts) results::check_replaceable(folder / run.script_file(), run_script, inputs);
  }
}

}  // namespace

std::array<int, 2> weak_tiles(std::array<int, 2> unit, int ranks, int tiles_per_rank) {
  const auto [columns, rows] = near_square(ranks);
  const auto [height, width] = near_square(tiles_per_rank);
  const double nx = 1.0 * unit[0] * columns * width, ny = 1.0 * unit[1] * rows * height;
  if (std::max(nx, ny) > 10'000) {
    throw InputError(
        "{} ranks would need {:.0f} by {:.0f} tiles, but there may be at most 10000 each way. Choose a "
        "number of ranks that is nearer to a square.",
        ranks, nx, ny);
  }
  return {static_cast<int>(nx), static_cast<int>(ny)};
}

void check_rank_maps(const std::filesystem::path& folder, const InputFiles& inputs) {
  const bool has_hops = results::is_of_kind(folder / hops_file, study_hops);
  for (const OutputKind& kind : rank_maps) {
    results::check_replaceable(folder / kind.name, kind, inputs);
    if (has_hops || !results::is_of_kind(folder / kind.name, kind)) continue;
    throw InputError(
        "{}: belongs to no study there, and would be replaced. Move it away, or write to another place.",
        (folder / kind.name).string());
  }
}

void begin_study(const std::filesystem::path& folder, const ScalePlan& plan, bool overwrite, Extras extras,
                 const InputFiles& inputs) {
  check_study(folder, plan, extras, inputs);
  for (const std::filesystem::path& file : earlier_study(folder, plan.runs, inputs)) {
    if (!overwrite) {
      throw InputError(
          "{}: holds an earlier study. Read it with --collect, choose another --out, or replace it with "
          "--overwrite.",
          folder.string());
    }
    results::remove_file(file);
  }
  results::make_folder(folder);
  results::Json json{{"title", plan.title}, {"strong", plan.strong}, {"repeats", plan.repeats}};
  for (const ScaleRun& run : plan.runs)
    json["runs"].push_back({{"preset", run.preset}, {"ranks", run.ranks}, {"tiles", run.tiles}});
  write_study_file(folder / plan_file, json);
}

ScalePlan read_plan(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / plan_file;
  if (!std::filesystem::exists(path)) {
    throw InputError("{}: holds no study. Give the --out with which its scripts were written.",
                     folder.string());
  }
  return read_study_file(path, [&](const results::Json& json) {
    ScalePlan plan{json.at("title").get<std::string>(),
                   json.at("strong").get<bool>(),
                   {},
                   std::clamp(json.value("repeats", 1), 1, max_repeats)};
    for (const results::Json& item : json.at("runs")) {
      const ScaleRun run{item.at("preset").get<std::string>(), item.at("ranks").get<int>(),
                         item.at("tiles").get<std::array<int, 2>>()};
      if (std::ranges::count(multigrid::preset_names, run.preset) == 0 ||
          std::min({run.ranks, run.tiles[0], run.tiles[1]}) < 1) {
        throw InputError("{}: lists an impossible run, {}. Move it away, and run again.", path.string(),
                         run.name());
      }
      plan.runs.push_back(run);
    }
    return plan;
  });
}

void write_rank_maps(const std::filesystem::path& folder, const Torus& torus, const Traffic& traffic) {
  const auto ranks = static_cast<int>(traffic.centres.size());
  results::Json json;
  const auto write = [&](const std::string& name, const Traffic& links, const RankMap& map) {
    write_file(folder / (name + ".vcoord"), vcoord_text(torus, map));
    write_file(folder / (name + ".rankfile"), rankfile_text(torus, map));
    json["hops"][name] = {{"before", mean_hops(torus, links, map_in_order(torus, ranks))},
                          {"after", mean_hops(torus, links, map)}};
  };
  write("subdomains", traffic, map_subdomains(torus, traffic));
  write("ring", ring_traffic(ranks), map_ring(torus, ranks));
  write_study_file(folder / hops_file, json);
}

std::vector<Hops> read_hops(const std::filesystem::path& folder) {
  if (!results::is_of_kind(folder / hops_file, study_hops)) return {};
  return read_study_file(folder / hops_file, [](const results::Json& json) {
    std::vector<Hops> all;
    for (const auto& item : json.at("hops").items())
      all.push_back(
          {item.key(), item.value().at("before").get<double>(), item.value().at("after").get<double>()});
    return all;
  });
}

}  // namespace kaname::study
