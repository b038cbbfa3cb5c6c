#pragma once

#include <filesystem>

#include "app/ensemble/statistics.hpp"
#include "app/predictor/rule.hpp"

namespace kaname::predictor {

/// A trained predictor.
struct Model {
  ensemble::Site site;
  ensemble::Surface surface;
  std::array<Rule, ensemble::part_count> rules;  ///< Empty for a part with no points.
  ensemble::Band band;                           ///< NaN where the runs gave no value.
  Matrix range;                                  ///< The least and the greatest of each input in training.
  std::vector<std::string> notes;                ///< What it was trained on, and what it uses.
};

/// On this rank alone. Throws OutputError.
void write_model(const std::filesystem::path& path, const Model& model);
/// Likewise. Throws InputError.
Model read_model(const std::filesystem::path& path);

}  // namespace kaname::predictor
