#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "app/ensemble/outcome.hpp"

namespace kaname::ensemble {

/// A member as the tables show it.
struct Reported {
  std::string name;
  std::string status;   ///< "finished", "failed", "waiting", "left out" or "predicted".
  std::string message;  ///< Why it failed, or which of its inputs lie outside the training.
  double pga = 0;       ///< Of its input.
  double vs_factor = 1;
  std::optional<Outcome> outcome;
};

/// A predictor's error at each value of an outcome, in logarithms.
struct Band {
  Outcome deviation;
  Outcome reach;  ///< To each side, for 90 %.
};

/// All members, as they were run or predicted.
struct Gathering {
  Site site;
  Surface surface;
  std::vector<Reported> members;
  std::optional<Band> band;        ///< Of a prediction.
  std::vector<std::string> notes;  ///< How the values came about.
  std::vector<std::string> warnings;
};

/// Of one value over the members that have it. NaN for what so few cannot tell.
struct Statistics {
  int count = 0;
  double median = NAN;
  double log_deviation = NAN;
  double p16 = NAN, p84 = NAN;
  double median_low = NAN, median_high = NAN;  ///< A 90 % interval.
};
Statistics statistics_of(const Gathering& all, int part, std::size_t value);

/// Between the nearest two of sorted values.
double quantile(const std::vector<double>& sorted, double share);

/// The probability of each damage state or a worse one; NaN for a solid. A predictor's error is in it.
std::array<double, 4> damage_of(const Gathering& all, const Outcome& outcome, std::size_t building);
/// Its mean over the members.
std::array<double, 4> mean_damage(const Gathering& all, std::size_t building);

}  // namespace kaname::ensemble
