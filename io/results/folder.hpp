#pragma once

#include <filesystem>
#include <string_view>

namespace kaname::results {

inline constexpr std::string_view case_file = "case.toml";
inline constexpr std::string_view report_file = "report.html";
inline constexpr std::string_view summary_file = "summary.json";
inline constexpr std::string_view fields_file = "fields.h5";
inline constexpr std::string_view fields_index_file = "fields.xdmf";
inline constexpr std::string_view profile_table_file = "profile.csv";
inline constexpr std::string_view profile_file = "profile.json";
inline constexpr std::string_view receivers_folder = "receivers";

/// Ends the name of a file that is still being written.
inline constexpr std::string_view partial_suffix = ".partial";

/// Throws InputError if results in `folder` would replace earlier ones without `overwrite`, or a case that
/// the user wrote even with it. Changes nothing.
void check_folder(const std::filesystem::path& folder, bool overwrite);

/// Makes the folder, or removes from it the files of an earlier run and no others. Throws OutputError.
void clear_folder(const std::filesystem::path& folder);

/// Makes a folder and those above it, if need be. Throws OutputError.
void make_folder(const std::filesystem::path& folder);

}  // namespace kaname::results
