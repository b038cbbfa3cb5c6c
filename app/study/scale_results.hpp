#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/study/scale_measure.hpp"
#include "app/study/scale_plan.hpp"

namespace kaname::study {

struct ScaleRow {
  ScaleRun run;
  ScaleRecord record;                    ///< Of its repeats, the one with the median time.
  std::vector<double> repeated_seconds;  ///< Of a step in each, ascending.
  /// Against its preset's smallest run that was not oversubscribed; absent if it was itself.
  std::optional<double> efficiency;
};

/// The network that a projection assumes.
struct Interconnect {
  double latency = 0;    ///< Seconds a message.
  double bandwidth = 0;  ///< Bytes a second for each rank.
};

/// A weak study's step on more ranks than were run.
struct Projected {
  std::string preset;
  int ranks = 0;
  double dofs = 0;
  double seconds = 0;
  double efficiency = 0;
};

struct ScaleResults {
  ScalePlan plan;
  std::vector<ScaleRow> rows;
  std::vector<std::string> missing;  ///< The runs that have left no record.
  Interconnect interconnect;
  std::vector<Projected> projection;
  std::vector<Hops> hops;
};

void write_record(const std::filesystem::path& folder, const ScaleRun& run, const ScaleRecord& record,
                  int take = 1);

/// Reads what a study's runs have left so far. Throws InputError.
ScaleResults collect(const std::filesystem::path& folder, const Interconnect& interconnect);

std::string scale_text(const ScaleResults& results);
std::string scale_json(const ScaleResults& results);
std::string scale_svg(const ScaleResults& results);

/// Writes the CSV files and the plot.
void write_tables(const std::filesystem::path& folder, const ScaleResults& results);

}  // namespace kaname::study
