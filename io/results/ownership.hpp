#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/input_files.hpp"

namespace kaname::results {

/// A file that kaname writes, or a folder of such CSV files. A user may have another of the same name.
struct OutputKind {
  std::string_view name;
  std::string_view
      beginning;  ///< Tells ours from the user's. That of a history is its header, or how that starts.
  std::string_view mark;  ///< Comes soon after a beginning that other programs write too.

  /// Of a file in the folder, from the result folder.
  std::string file(std::string_view stem) const {
    return std::string(name).append("/").append(stem) + ".csv";
  }
};

inline constexpr std::string_view hdf5_beginning = "\x89HDF";

/// Whether `file` is of this kind by its content. Under a temporary name, it may have been cut short
/// anywhere.
bool is_of_kind(const std::filesystem::path& file, const OutputKind& kind);

/// Whether something that is not of this kind would be lost by writing `file`.
bool is_foreign(const std::filesystem::path& file, const OutputKind& kind);

/// Throws InputError if `file` is one of the inputs.
void check_not_input(const std::filesystem::path& file, const InputFiles& inputs);

/// Throws InputError if writing `file`, first under its temporary name, would replace an input or a foreign
/// file, or if a file stands where its folder should be.
void check_replaceable(const std::filesystem::path& file, const OutputKind& kind, const InputFiles& inputs);

/// Throws OutputError.
void remove_file(const std::filesystem::path& file);

}  // namespace kaname::results
