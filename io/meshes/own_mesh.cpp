#include "io/meshes/own_mesh.hpp"

#include <algorithm>
#include <bit>
#include <fstream>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "io/meshes/formats.hpp"
#include "mesh/geometry.hpp"
#include "parallel/numbering.hpp"
#include "store/file.hpp"

namespace kaname::meshes {
namespace {

using parallel::Blocks;
using parallel::Communicator;
using parallel::Mail;

/// Version 1 had 32-bit vertex numbers and no checksum.
const store::Format own_format{"kaname-mesh", 2};

/// One rank's rows of the file's tables, which `Blocks` deals out.
struct Slice {
  std::vector<double> vertices;
  std::vector<std::int64_t> elements;
  std::vector<std::int32_t> materials;
};

/// The sum of each value's hash with its place, in 40 bits, so that millions of ranks can add theirs.
std::int64_t checksum_of(const Communicator& comm, const Slice& slice) {
  constexpr std::uint64_t modulus = std::uint64_t{1} << 40;
  std::uint64_t sum = 0;
  std::uint64_t place = comm.offset(std::ssize(slice.vertices));
  for (const double x : slice.vertices) sum += Random(std::bit_cast<std::uint64_t>(x), place++).bits();
  place = comm.offset(std::ssize(slice.elements));
  for (const std::int64_t vertex : slice.elements) sum += Random(vertex, place++).bits();
  place = comm.offset(std::ssize(slice.materials));
  for (const std::int32_t material : slice.materials) sum += Random(~material, place++).bits();
  return static_cast<std::int64_t>(comm.sum(static_cast<std::int64_t>(sum % modulus)) % modulus);
}

/// This rank's rows of a table whose row `ids[k]` is `row_of(k)`, an array.
template <class RowOf>
auto gather_rows(const Communicator& comm, const std::vector<std::int64_t>& ids, RowOf row_of) {
  using Row = decltype(row_of(0));
  struct Numbered {
    std::int64_t id;
    Row row;
  };
  const Blocks blocks{parallel::end_of_ids(comm, ids), comm.size()};
  Mail<Numbered> mail;
  for (std::size_t k = 0; k < ids.size(); ++k) mail[blocks.owner_of(ids[k])].push_back({ids[k], row_of(k)});
  std::vector<typename Row::value_type> values(blocks.size(comm.rank()) * Row().size());
  for (const auto& [rank, rows] : comm.exchange(mail)) {
    for (const auto& [id, row] : rows)
      std::ranges::copy(row, &values[(id - blocks.first(comm.rank())) * row.size()]);
  }
  return values;
}

/// Fetches the vertices of the slice's elements from the ranks that have read them.
mesh::Piece piece_of(const Communicator& comm, const Slice& slice, const Blocks& vertices,
                     std::int64_t first_element) {
  mesh::Piece piece{.mesh = {.element_to_material = slice.materials}, .vertex_ids = slice.elements};
  std::vector<std::int64_t>& ids = piece.vertex_ids;
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  ids.shrink_to_fit();
  piece.mesh.elements.resize(slice.materials.size());
  for (std::size_t k = 0; k < slice.elements.size(); ++k) {
    piece.mesh.elements[k / 4][k % 4] =
        static_cast<std::int32_t>(std::ranges::lower_bound(ids, slice.elements[k]) - ids.begin());
  }
  piece.element_ids.resize(slice.materials.size());
  std::iota(piece.element_ids.begin(), piece.element_ids.end(), first_element);

  Mail<std::int64_t> wanted;
  for (const std::int64_t id : ids) wanted[vertices.owner_of(id)].push_back(id);
  Mail<Point> positions;
  for (const auto& [rank, list] : comm.exchange(wanted)) {
    for (const std::int64_t id : list) {
      const double* x = &slice.vertices[3 * (id - vertices.first(comm.rank()))];
      positions[rank].push_back({x[0], x[1], x[2]});
    }
  }
  piece.mesh.vertices = parallel::concatenate(comm.exchange(positions));
  return piece;
}

template <class T>
bool all_below(const std::vector<T>& numbers, std::int64_t end) {
  return std::ranges::all_of(numbers, [&](T number) { return number >= 0 && number < end; });
}

bool is_hdf5(const Communicator& comm, const std::filesystem::path& path) {
  std::array<char, 4> start{};
  std::error_code ignored;
  if (comm.is_root() && std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  comm.broadcast(start);
  return std::string_view(start.data(), start.size()) == "\x89HDF";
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

void write_prepared(const Communicator& comm, const std::filesystem::path& path, const mesh::Piece& piece,
                    const std::string& structures) {
  const auto vertex = [&](std::size_t v) { return piece.mesh.vertices[v]; };
  const auto material = [&](std::size_t e) { return std::array{piece.mesh.element_to_material[e]}; };
  const auto corners = [&](std::size_t e) {
    const auto [a, b, c, d] = piece.mesh.elements[e];
    return std::array{piece.vertex_ids[a], piece.vertex_ids[b], piece.vertex_ids[c], piece.vertex_ids[d]};
  };
  const Slice slice{gather_rows(comm, piece.vertex_ids, vertex),
                    gather_rows(comm, piece.element_ids, corners),
                    gather_rows(comm, piece.element_ids, material)};
  store::File file = store::File::create(comm, path, own_format);
  file.write("vertices", slice.vertices, 3);
  file.write("elements", slice.elements, 4);
  file.write("materials", slice.materials);
  file.write_texts("material_names", piece.mesh.material_names);
  file.write("checksum", std::vector(comm.is_root() ? 1 : 0, checksum_of(comm, slice)));
  if (!structures.empty()) file.write_texts("structures", {structures});
  file.commit();
}

std::string read_structures_text(const std::filesystem::path& path) {
  if (!is_hdf5(Communicator::self(), path)) return {};
  const store::File file = store::File::open(Communicator::self(), path, own_format);
  return file.contains("structures") && file.rows("structures") > 0 ? file.read_texts("structures")[0] : "";
}

std::optional<mesh::Piece> read_prepared(const Communicator& comm, const std::filesystem::path& path,
                                         std::vector<std::string>& warnings) {
  if (!is_hdf5(comm, path)) return std::nullopt;
  const store::File file = store::File::open(comm, path, own_format);
  if (!file.contains("checksum")) return std::nullopt;
  const Blocks vertices{file.rows("vertices"), comm.size()}, elements{file.rows("elements"), comm.size()};
  mesh::check_share(static_cast<double>(elements.count), comm.size(), path.string());
  const int rank = comm.rank();
  const Slice slice{file.read_rows<double>("vertices", vertices.first(rank), vertices.size(rank), 3),
                    file.read_rows<std::int64_t>("elements", elements.first(rank), elements.size(rank), 4),
                    file.read_rows<std::int32_t>("materials", elements.first(rank), elements.size(rank))};
  std::vector<std::string> names = file.read_texts("material_names");
  const bool in_range =
      all_below(slice.elements, vertices.count) && all_below(slice.materials, std::ssize(names));
  if (comm.min(in_range ? 1 : 0) == 0 || elements.count == 0 ||
      file.read<std::int64_t>("checksum") != std::vector{checksum_of(comm, slice)}) {
    const std::string message = fmt::format(
        "{}: has been changed or damaged since `kaname mesh` wrote it. If you did not edit it, make it "
        "again.",
        path.string());
    if (elements.count > mesh::max_elements) throw InputError("{}", message);
    warnings.push_back(message);
    return std::nullopt;
  }
  mesh::Piece piece = piece_of(comm, slice, vertices, elements.first(rank));
  piece.mesh.material_names = std::move(names);
  return piece;
}

// The first element of each group stands for the group, in a file of those elements alone.
void assign_materials(const Communicator& comm, mesh::Piece& piece, const std::string& name,
                      const std::vector<std::string>& material_names,
                      const std::map<std::string, std::string>& group_to_material) {
  constexpr double unused = std::numeric_limits<double>::lowest();
  mesh::Mesh& mesh = piece.mesh;
  std::vector<double> minus_first(mesh.material_names.size(), unused);
  for (std::size_t e = mesh.elements.size(); e-- > 0;)
    minus_first[mesh.element_to_material[e]] = -static_cast<double>(piece.element_ids[e]);
  comm.max(minus_first);
  MeshFile file{name, own_format.kind};
  std::vector<std::int32_t> group_to_element(minus_first.size());
  for (std::size_t group = 0; group < minus_first.size(); ++group) {
    if (minus_first[group] == unused) continue;
    group_to_element[group] = static_cast<std::int32_t>(file.elements.size());
    file.groups.push_back({mesh.material_names[group], {group_to_element[group]}});
    file.elements.emplace_back();
    file.element_numbers.push_back(1 - static_cast<std::int64_t>(minus_first[group]));
  }
  const mesh::Mesh sample = assign_materials(std::move(file), material_names, group_to_material, 1);
  for (std::int32_t& material : mesh.element_to_material)
    material = sample.element_to_material[group_to_element[material]];
  mesh.material_names = material_names;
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
