#pragma once

#include <map>

#include "app/study/scale_plan.hpp"
#include "app/study/table.hpp"
#include "io/cases/case.hpp"

namespace kaname::study {

/// The runs of a study, once they are known to be sound.
class ScaleJobs {
 public:
  /// Reads the records and makes the coarse mesh of one tile, on this rank alone. Throws InputError for what
  /// would otherwise end a job after it had waited.
  ScaleJobs(const std::filesystem::path& case_file, cases::Overrides overrides, const ScalePlan& plan);

  /// Those of the study, and those that give a run its size, and its preset the same settings at every size.
  cases::Overrides overrides_of(const ScaleRun& run) const;
  /// The size of each run, as forecast.
  const Table& table() const { return table_; }

 private:
  cases::Overrides overrides_;
  std::map<std::string, cases::Overrides> preset_to_settled_;
  Table table_;
};

}  // namespace kaname::study
