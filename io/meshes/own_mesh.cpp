#include "io/meshes/own_mesh.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "io/meshes/formats.hpp"
#include "mesh/geometry.hpp"
#include "parallel/numbering.hpp"
#include "parallel/store/checksum.hpp"
#include "parallel/store/file.hpp"

namespace kaname::meshes {
namespace {

using parallel::Blocks;
using parallel::Communicator;
using parallel::PerRank;

/// One rank's rows of the file's tables, which `Blocks` deals out.
struct Slice {
  std::vector<double> vertices;
  std::vector<std::int64_t> elements;
  std::vector<std::int32_t> materials;
};

std::int64_t checksum_of_texts(const std::vector<std::string>& material_names,
                               const std::string& structures) {
  std::int64_t hash = 0;
  for (const std::string& name : material_names)  // A stored text ends at its first null.
    hash = store::extend_checksum(hash, {name.c_str(), std::strlen(name.c_str()) + 1});
  return store::extend_checksum(hash, structures);
}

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
  PerRank<Numbered> mail;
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

  PerRank<std::int64_t> wanted;
  for (const std::int64_t id : ids) wanted[vertices.owner_of(id)].push_back(id);
  PerRank<Point> positions;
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
bool all_below(std::span<T> numbers, std::int64_t end) {
  return std::ranges::all_of(numbers, [&](T number) { return number >= 0 && number < end; });
}

bool is_hdf5(const Communicator& comm, const std::filesystem::path& path) {
  bool is_marked = comm.is_root() && read_start(path, 4) == "\x89HDF";
  comm.broadcast(is_marked);
  return is_marked;
}

[[noreturn]] void refuse_damage(const std::string& name) {
  throw InputError(
      "{}: has been changed or damaged since `kaname mesh` wrote it. Make it again or, if you edited it on "
      "purpose, delete its table `checksum`.",
      name);
}

struct Texts {
  std::vector<std::string> material_names;
  std::string structures;
};

/// They have a checksum of their own, as they are used before the mesh is read. Throws InputError.
Texts read_own_texts(const store::File& file, const std::string& name) {
  Texts texts{file.read_texts("material_names")};
  if (file.contains("structures") && file.rows("structures") > 0)
    texts.structures = file.read_texts("structures")[0];
  if (!file.contains("checksum")) return texts;
  const std::vector<std::int64_t> sums = file.read<std::int64_t>("checksum");
  const bool covers_texts = file.attribute<std::int32_t>("format_version") >= 3;
  if (sums.size() != (covers_texts ? 2 : 1) ||
      (covers_texts && sums[1] != checksum_of_texts(texts.material_names, texts.structures))) {
    refuse_damage(name);
  }
  return texts;
}

/// Throws InputError if the file has a checksum that does not fit, or numbers that lead nowhere. Collective.
Slice read_slice(const Communicator& comm, const store::File& file, const std::string& name,
                 const Texts& texts) {
  const Blocks vertices{file.rows("vertices"), comm.size()}, elements{file.rows("elements"), comm.size()};
  const int rank = comm.rank();
  Slice slice{file.read_rows<double>("vertices", vertices.first(rank), vertices.size(rank), 3),
              file.read_rows<std::int64_t>("elements", elements.first(rank), elements.size(rank), 4),
              file.read_rows<std::int32_t>("materials", elements.first(rank), elements.size(rank))};
  if (file.contains("checksum") && file.read<std::int64_t>("checksum")[0] != checksum_of(comm, slice))
    refuse_damage(name);
  std::int64_t first_bad = elements.count;
  for (std::size_t e = slice.materials.size(); e-- > 0;) {
    if (!all_below(std::span(slice.elements).subspan(4 * e, 4), vertices.count) ||
        !all_below(std::span(slice.materials).subspan(e, 1), std::ssize(texts.material_names))) {
      first_bad = elements.first(rank) + static_cast<std::int64_t>(e);
    }
  }
  if (first_bad = static_cast<std::int64_t>(comm.min(static_cast<double>(first_bad)));
      first_bad < elements.count) {
    throw InputError(
        "{}: element {} names a vertex or material that the file does not have. The file is damaged; make it "
        "again.",
        name, first_bad + 1);
  }
  return slice;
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
  const std::array sums{checksum_of(comm, slice), checksum_of_texts(piece.mesh.material_names, structures)};
  file.write("checksum", std::vector(sums.begin(), comm.is_root() ? sums.end() : sums.begin()));
  if (!structures.empty()) file.write_texts("structures", {structures});
  file.commit();
}

std::string read_structures_text(const std::filesystem::path& path) {
  if (!is_hdf5(Communicator::self(), path)) return {};
  return read_own_texts(store::File::open(Communicator::self(), path, own_format), path.string()).structures;
}

std::optional<mesh::Piece> read_prepared(const Communicator& comm, const std::filesystem::path& path) {
  if (!is_hdf5(comm, path)) return std::nullopt;
  const store::File file = store::File::open(comm, path, own_format);
  if (!file.contains("checksum")) return std::nullopt;
  const Blocks vertices{file.rows("vertices"), comm.size()}, elements{file.rows("elements"), comm.size()};
  mesh::check_share(static_cast<double>(elements.count), comm.size(), path.string());
  Texts texts = read_own_texts(file, path.string());
  const Slice slice = read_slice(comm, file, path.string(), texts);
  if (elements.count == 0) return std::nullopt;
  mesh::Piece piece = piece_of(comm, slice, vertices, elements.first(comm.rank()));
  piece.mesh.material_names = std::move(texts.material_names);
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
  mesh::check_element_count(static_cast<double>(stored.rows("vertices")) / 4, file.name);
  const Texts texts = read_own_texts(stored, file.name);
  const Slice slice = read_slice(Communicator::self(), stored, file.name, texts);
  file.vertices.resize(slice.vertices.size() / 3);
  for (std::size_t i = 0; i < slice.vertices.size(); ++i) file.vertices[i / 3][i % 3] = slice.vertices[i];
  file.elements.resize(slice.materials.size());
  for (std::size_t i = 0; i < slice.elements.size(); ++i)
    file.elements[i / 4][i % 4] = static_cast<std::int32_t>(slice.elements[i]);
  file.element_numbers.resize(file.elements.size());
  std::iota(file.element_numbers.begin(), file.element_numbers.end(), 1);
  for (const std::string& name : texts.material_names) file.groups.push_back({name});
  for (std::int32_t element = 0; element < file.elements.size(); ++element)
    file.groups[slice.materials[element]].elements.push_back(element);
  return file;
}

}  // namespace kaname::meshes
