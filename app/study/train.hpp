#pragma once

#include <deque>

#include "app/study/models.hpp"
#include "app/study/train_samples.hpp"
#include "app/study/workload.hpp"

namespace kaname::study {

/// Gets lines of progress.
using Report = std::function<void(const std::string&)>;

/// What the networks learn from.
struct Lessons {
  /// Every fifth model is kept for validation; if there are fewer, generated ones are added for that.
  /// Collective.
  Lessons(const parallel::Communicator& comm, const std::vector<ModelSource>& models, std::uint64_t seed,
          bool with_workloads, const Report& report);

  Labels training;
  Labels validation;
  std::deque<Workload> workloads;
};

/// Fits the region's and the zone's networks to the labels, from `start` or from random weights. The others
/// are those of `start`, or else the zone's with an output of zero. Collective.
region::Networks fit_networks(const parallel::Communicator& comm, const Lessons& lessons,
                              const std::optional<region::Networks>& start, const ann::TrainingPlan& plan,
                              const Report& report);

/// The search ends with whichever of the two runs out first.
struct SearchPlan {
  int trials = 0;
  double minutes = 0;
  std::uint64_t seed = 1;
};

/// Moves the outputs of all but the region's network towards less work on the workloads, from the best of
/// `starts`. Returns that start if it finds nothing better. Collective.
region::Networks tune_networks(const parallel::Communicator& comm, const Lessons& lessons,
                               const std::vector<region::Networks>& starts, const SearchPlan& plan,
                               const Report& report);

/// The C++ file that builds the networks into the program.
std::string network_source(const region::Networks& networks);

}  // namespace kaname::study
