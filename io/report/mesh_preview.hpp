#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/input_files.hpp"
#include "mesh/structures.hpp"

namespace kaname::report {

struct Preview {
  std::vector<std::string> files;
  std::vector<std::string> warnings;
};

/// Writes a picture and an index for ParaView beside a saved mesh, with its name and the endings .png and
/// .xdmf. One that would replace an input or a foreign file is left out, with a warning. On this rank alone.
Preview write_preview(const std::filesystem::path& mesh_file, const mesh::Structures& structures,
                      const InputFiles& inputs);

}  // namespace kaname::report
