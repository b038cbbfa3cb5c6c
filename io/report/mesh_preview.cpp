#include "io/report/mesh_preview.hpp"

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/meshes/own_mesh.hpp"
#include "io/report/markup.hpp"
#include "io/report/model_picture.hpp"
#include "io/report/page.hpp"
#include "io/results/folder.hpp"
#include "io/results/xdmf.hpp"

namespace kaname::report {
namespace {

/// The whole model above, and cut open below.
std::string picture_of(const store::File& file, const mesh::Structures& structures) {
  if (file.rows("elements") > most_drawn_elements)
    throw InputError("a mesh of over {} elements is not drawn.", most_drawn_elements);
  const Scene scene = read_scene(file, saved_mesh_tables);
  Drifts buildings;
  for (const mesh::Building& building : structures.buildings) buildings[building.material] = 0;
  const MaterialColours colours(scene, buildings);
  Image image = model_picture(scene, colours, false);
  const Image open = model_picture(scene, colours, true);
  image.pixels.insert(image.pixels.end(), open.pixels.begin(), open.pixels.end());
  image.height += open.height;
  return png_bytes(image);
}

std::string index_of(const store::File& file, const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  if (name.find(':') != std::string::npos) throw InputError("XDMF cannot name a file with a colon.");
  return results::XdmfGrid{.file = escaped(name),
                           .topology = "Tetrahedron",
                           .nodes_table = "vertices",
                           .nodes_each = 4,
                           .cells = file.rows("elements"),
                           .nodes = file.rows("vertices"),
                           .cell_integers = {"materials"}}
      .text();
}

}  // namespace

Preview write_preview(const std::filesystem::path& mesh_file, const mesh::Structures& structures,
                      const InputFiles& inputs) {
  const store::File file = store::File::open(parallel::Communicator::self(), mesh_file, meshes::own_format);
  Preview preview;
  const auto add = [&](const char* ending, const results::OutputKind& kind, const auto& content) {
    const std::filesystem::path path = std::filesystem::path(mesh_file).replace_extension(ending);
    try {
      results::check_replaceable(path, kind, inputs);
      write_file(path, content());
      preview.files.push_back(path.string());
    } catch (const Error& error) {
      preview.warnings.push_back(
          fmt::format("the mesh is whole, but has no {} file: {}", ending, error.what()));
    }
  };
  // A picture is known again by its palette, and an index by its table of vertices.
  std::string palette = "PLTE";
  for (int k = 0; k < 24; ++k) palette += static_cast<char>(model_palette()[k / 3][k % 3]);
  add(".png", {"", "\x89PNG", palette}, [&] { return picture_of(file, structures); });
  add(".xdmf", {"", results::xdmf_beginning, ":/vertices</DataItem></Geometry>"},
      [&] { return index_of(file, mesh_file); });
  return preview;
}

}  // namespace kaname::report
