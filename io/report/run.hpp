#pragma once

#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kaname::report {

/// An object of `summary.json`. Keys within keys are joined by dots, as "seconds.total" or "at.0".
struct Entry {
  std::map<std::string, double, std::less<>> numbers;  ///< A flag is 0 or 1.
  std::map<std::string, std::string, std::less<>> texts;

  /// NaN, or an empty text, for what the run did not record.
  double number(std::string_view key) const {
    const auto found = numbers.find(key);
    return found == numbers.end() ? NAN : found->second;
  }
  std::string text(std::string_view key) const {
    const auto found = texts.find(key);
    return found == texts.end() ? "" : found->second;
  }
  /// Those of a list, up to the first that is missing.
  std::vector<double> list(const std::string& key, double factor = 1) const;
};

/// One of the case's materials. A soil whose curves follow its confinement has several bands of depth.
struct Material {
  std::string name;
  std::vector<Entry> bands;  ///< Top down, each with its own `name`, its values and any curves.
};

/// A result folder, of this or an earlier version of the program.
struct Run {
  std::filesystem::path folder;
  Entry summary;  ///< Without the lists below.
  std::optional<Entry> input;
  std::vector<Entry> receivers;
  std::vector<Entry> sections;
  std::vector<Entry> racking;
  std::vector<Entry> profiles;
  std::vector<Material> materials;
  std::vector<std::string> warnings;                        ///< These and the error name no absolute path.
  std::map<std::string, std::string> band_to_material;      ///< Empty in version 0.1.
  std::optional<std::set<std::string, std::less<>>> files;  ///< Absent in version 0.1.

  /// Whether the run wrote this file, which another of that name in its folder does not show.
  bool has(std::string_view file) const {
    return files ? files->contains(file) : std::filesystem::exists(folder / file);
  }
  bool has_gravity() const { return !std::isnan(summary.number("checks.gravity.weight")); }
  bool has_sand() const { return !std::isnan(summary.number("checks.liquefaction.peak_ru")); }
  /// The name of the material that this is a band of, or else the name itself.
  std::string whole_name(const std::string& band) const;
  /// The file that an entry names under `key`. Throws InputError if it is not in the folder.
  std::filesystem::path file(const Entry& entry, std::string_view key) const;
};

/// Reads the summary. Throws InputError.
Run read_run(const std::filesystem::path& folder);

}  // namespace kaname::report
