#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/study/scale_results.hpp"

/// What a study's table and its figure both show.
namespace kaname::study {

struct Shown {
  const char* heading;
  int decimals;
  bool is_timing;
  double (*value)(const ScaleRow&);
};

inline constexpr std::array<Shown, 6> shown_quantities{{
    {"seconds a step", 3, true, [](const ScaleRow& row) { return row.record.seconds; }},
    {"efficiency, %", 1, true, [](const ScaleRow& row) { return 100 * row.efficiency.value_or(NAN); }},
    {"outer a step", 1, false, [](const ScaleRow& row) { return row.record.outer_iterations; }},
    {"imbalance, %", 1, false, [](const ScaleRow& row) { return 100 * (row.record.imbalance - 1); }},
    {"halo MB a rank", 2, false,
     [](const ScaleRow& row) { return 1e-6 * row.record.halo_bytes / row.run.ranks; }},
    {"model MB a rank", 1, false, [](const ScaleRow& row) { return 1e-6 * row.record.model_bytes; }},
}};

inline std::string study_title(const ScaleResults& results) {
  return fmt::format("{} scaling: {}", results.plan.strong ? "Strong" : "Weak", results.plan.title);
}

inline bool any_oversubscribed(const ScaleResults& results) {
  return std::ranges::any_of(results.rows, [](const ScaleRow& row) { return row.record.oversubscribed(); });
}

}  // namespace kaname::study
