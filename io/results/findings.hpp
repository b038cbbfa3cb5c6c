#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/results/csv.hpp"
#include "solver/materials/material.hpp"

namespace kaname::results {

/// One reason to trust a run or not.
struct Check {
  std::string name;
  Figures figures;
  std::string list_name;  ///< Empty if it has no list.
  std::vector<Entry> list;
  decltype(Entry::texts) texts;
  std::string warning;  ///< Empty if it passed.
};

/// What the recorder has for the summary. Whole on the root only.
struct Findings {
  std::optional<double> cut_off;  ///< Of the accelerations, Hz.
  std::optional<Entry> input;
  std::vector<Entry> receivers;
  std::vector<Entry> sections;
  std::vector<Entry> racking;
  std::vector<Entry> profiles;
  std::vector<Entry> foundations;
  std::vector<Check> checks;
  std::vector<std::string> files;
  std::vector<materials::Material> materials;  ///< Those in use.

  std::vector<std::string> warnings() const {
    std::vector<std::string> texts;
    for (const Check& check : checks) {
      if (!check.warning.empty()) texts.push_back(check.warning);
    }
    return texts;
  }
};

}  // namespace kaname::results
