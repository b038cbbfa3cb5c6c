#include "io/meshes/mesh_file.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/meshes/deck.hpp"
#include "io/meshes/formats.hpp"
#include "io/meshes/numbered_mesh.hpp"
#include "io/text/lines.hpp"

namespace kaname::meshes {
namespace {

using Reader = MeshFile (*)(const std::filesystem::path&);

constexpr auto telling_keywords =
    std::to_array<std::string_view>({"HEADING", "HEADER", "NODE", "ELEMENT", "PART", "INCLUDE"});
constexpr std::size_t telling_bytes = 1 << 16;

/// Null if the format is unknown.
Reader recognise(std::string_view start) {
  if (start.starts_with("\x89HDF")) return read_own_mesh;
  start = trimmed(without_byte_order_mark(start));
  if (start.starts_with('$') && start.find("$MeshFormat") != std::string_view::npos) return read_gmsh;
  while (!start.empty()) {
    const std::string_view line = trimmed(text::take_line(start));
    if (std::ranges::count(telling_keywords, Deck::keyword_of(line, '*')) > 0) return read_abaqus;
    if (std::ranges::count(telling_keywords, Deck::keyword_of(line, '!')) > 0) return read_frontistr;
  }
  return nullptr;
}

void tidy_groups(std::vector<Group>& groups) {
  std::erase_if(groups, [](const Group& group) { return group.elements.empty(); });
  for (auto& [name, elements] : groups) {
    if (!std::ranges::is_sorted(elements)) std::ranges::sort(elements);
    elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  }
}

void check_coordinates(const MeshFile& file) {
  for (std::size_t element = 0; element < file.elements.size(); ++element) {
    for (const std::int32_t vertex : file.elements[element]) {
      const Point& corner = file.vertices[vertex];
      if (std::ranges::all_of(corner, [](double x) { return std::isfinite(x); })) continue;
      throw InputError(
          "{}: element {} has a corner at ({}, {}, {}), but coordinates must be finite. Correct that node.",
          file.name, file.element_numbers[element], corner[0], corner[1], corner[2]);
    }
  }
}

}  // namespace

double MeshFile::volume() const {
  double sum = 0;
  for (const auto& [a, b, c, d] : elements) {
    sum += std::abs(mesh::signed_volume({vertices[a], vertices[b], vertices[c], vertices[d]}));
  }
  return sum;
}

bool is_mesh_file(const std::filesystem::path& path) {
  return recognise(read_start(path, telling_bytes)) != nullptr;
}

MeshFile read_mesh(const std::filesystem::path& path) {
  const std::string start = read_start(path, telling_bytes);
  // If the file cannot be read at all, read_file throws with the reason.
  if (start.empty() && read_file(path, max_file_size).empty()) {
    throw InputError("{}: is empty. Save the mesh again.", path.string());
  }
  const Reader read = recognise(start);
  if (read == nullptr) {
    throw InputError(
        "{}: starts with {}, which is no known mesh format. Give a Gmsh .msh (4.1 or 2.2), an Abaqus or "
        "CalculiX .inp or a FrontISTR mesh, with any text in UTF-8, or a file from `kaname mesh`.",
        path.string(), quote(text::first_line(start)));
  }
  MeshFile file = read(path);
  if (file.elements.empty()) {
    throw InputError(
        "{}: has no tetrahedra. Mesh the volumes (in Gmsh, with -3 and each in a physical group) and save "
        "all of the file.",
        file.name);
  }
  check_coordinates(file);
  tidy_groups(file.groups);
  return file;
}

}  // namespace kaname::meshes
