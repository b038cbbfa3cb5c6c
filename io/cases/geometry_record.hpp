#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "io/cases/case.hpp"

namespace kaname::cases {

/// The case as if no override had given it a `mesh.file`, with its geometry alone as its document. It has
/// neither a layout nor a city if it has no geometry of its own. On this rank alone. Throws InputError.
Case without_mesh_file(const Case& input);

/// All that the case says of the model's shape, for a saved mesh to keep: keys, a log's layers, and files by
/// their content. Names and the size of elements are left out. On this rank alone. Throws InputError.
nlohmann::json geometry_record(const Case& input);

/// A phrase for each thing in which the case's geometry is not that of a record. A key that neither case
/// wrote is no change, whatever its default has become.
std::vector<std::string> geometry_changes(const Case& input, const nlohmann::json& saved);

/// Throws InputError about the case's `mesh.file` if there are any.
void refuse_other_geometry(const Case& input, const std::vector<std::string>& changes);

}  // namespace kaname::cases
