#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "io/meshes/formats.hpp"
#include "mesh/geometry.hpp"
#include "store/file.hpp"

namespace kaname::meshes {
namespace {

const store::Format own_format{"kaname-mesh", 1};

template <class Row>
void write_rows(store::File& file, const std::string& name, const std::vector<Row>& rows) {
  std::vector<typename Row::value_type> values;
  values.reserve(rows.size() * Row().size());
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  file.write(name, values, Row().size());
}

template <class Row>
std::vector<Row> read_rows(const store::File& file, const std::string& name) {
  constexpr int columns = Row().size();
  const auto values = file.read<typename Row::value_type>(name, columns);
  std::vector<Row> rows(values.size() / columns);
  for (std::size_t i = 0; i < values.size(); ++i) rows[i / columns][i % columns] = values[i];
  return rows;
}

}  // namespace

void write_mesh(const std::filesystem::path& path, const mesh::Mesh& mesh) {
  store::File file = store::File::create(parallel::Communicator::self(), path, own_format);
  write_rows(file, "vertices", mesh.vertices);
  write_rows(file, "elements", mesh.elements);
  file.write("materials", mesh.element_to_material);
  file.write_texts("material_names", mesh.material_names);
  file.commit();
}

MeshFile read_own_mesh(const std::filesystem::path& path) {
  const store::File stored = store::File::open(parallel::Communicator::self(), path, own_format);
  MeshFile file{path.string(), own_format.kind};
  mesh::check_element_count(static_cast<double>(stored.rows("elements")), file.name);
  file.vertices = read_rows<Point>(stored, "vertices");
  file.elements = read_rows<mesh::Tetrahedron>(stored, "elements");
  file.element_numbers.resize(file.elements.size());
  std::iota(file.element_numbers.begin(), file.element_numbers.end(), 1);
  for (const std::string& name : stored.read_texts("material_names")) file.groups.push_back({name});
  const auto materials = stored.read_rows<std::int32_t>("materials", 0, std::ssize(file.elements));
  for (std::int32_t element = 0; element < file.elements.size(); ++element) {
    const auto [lowest, highest] = std::ranges::minmax(file.elements[element]);
    const std::int32_t material = materials[element];
    if (lowest < 0 || highest >= std::ssize(file.vertices) || material < 0 ||
        material >= std::ssize(file.groups)) {
      throw InputError(
          "{}: element {} names a vertex or material that the file does not have. The file is damaged; make "
          "it again.",
          file.name, element + 1);
    }
    file.groups[material].elements.push_back(element);
  }
  return file;
}

}  // namespace kaname::meshes
