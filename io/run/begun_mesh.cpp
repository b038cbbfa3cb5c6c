#include "io/run/begun_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "io/cases/structures.hpp"
#include "io/results/folder.hpp"
#include "io/run/unlisted_structures.hpp"
#include "mesh/balance.hpp"
#include "parallel/numbering.hpp"
#include "parallel/store/growing_file.hpp"

namespace kaname::run {
namespace {

using Numbers = std::vector<std::int64_t>;

/// This rank's block of a table's rows: the number of the first, and those of all.
std::pair<std::int64_t, Numbers> own_rows(const parallel::Communicator& comm, std::int64_t count) {
  const parallel::Blocks blocks{count, comm.size()};
  Numbers rows(blocks.size(comm.rank()));
  std::iota(rows.begin(), rows.end(), blocks.first(comm.rank()));
  return {blocks.first(comm.rank()), rows};
}

/// Two numbers for each wanted row of the fields' nodes or elements, of which the first is its id.
Numbers identify(const parallel::Communicator& comm, const store::Archive& archive, const std::string& kind,
                 const Numbers& wanted) {
  const parallel::Route route(comm, archive.read_share<std::int64_t>("fields/" + kind + "_rows", 1), wanted);
  return route.move<std::int64_t>(archive.read_share<std::int64_t>(kind + "_keys", 2), 2);
}

/// An even share of the fields' elements, with the ranks that had them.
mesh::Piece read_piece(const parallel::Communicator& comm, const store::File& fields,
                       const store::Archive& archive, std::vector<std::int32_t>& element_to_rank) {
  const auto [first, rows] = own_rows(comm, fields.rows("elements"));
  const auto nodes = fields.read_rows<std::int64_t>("elements", first, std::ssize(rows), 10);
  const auto materials = fields.read_rows<std::int32_t>("material", first, std::ssize(rows));
  const auto ranks = fields.read_rows<std::int32_t>("rank", first, std::ssize(rows));
  const Numbers element_ids = identify(comm, archive, "element", rows);

  Numbers corners;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (i % 10 < 4) corners.push_back(nodes[i]);
  }
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  const Numbers vertex_ids = identify(comm, archive, "node", corners);
  const auto [first_node, node_rows] = own_rows(comm, fields.rows("coordinates"));
  const std::vector<double> at =
      parallel::Route(comm, node_rows, corners)
          .move<double>(fields.read_rows<double>("coordinates", first_node, std::ssize(node_rows), 3), 3);

  mesh::Lots lots;
  for (std::size_t v = 0; v < corners.size(); ++v)
    lots.vertices[0].push_back({vertex_ids[2 * v], {at[3 * v], at[3 * v + 1], at[3 * v + 2]}});
  std::vector<std::pair<std::int64_t, std::int32_t>> ids_and_ranks;
  for (std::size_t e = 0; e < materials.size(); ++e) {
    mesh::Tetrahedron element{};
    for (int k = 0; k < 4; ++k)
      element[k] =
          static_cast<std::int32_t>(std::ranges::lower_bound(corners, nodes[10 * e + k]) - corners.begin());
    lots.elements[0].push_back({element_ids[2 * e], element, materials[e]});
    ids_and_ranks.emplace_back(element_ids[2 * e], ranks[e]);
  }
  std::ranges::sort(ids_and_ranks);
  for (const auto& [id, rank] : ids_and_ranks) element_to_rank.push_back(rank);
  return mesh::join(std::move(lots), fields.read_texts("material_names"));
}

/// A soil's bands of depth, such as "clay at 0.0-2.5 m", become that soil again.
void renumber_materials(mesh::Mesh& mesh, const std::vector<std::string>& names, const std::string& file) {
  std::map<std::string, std::int32_t> name_to_number;
  for (const std::string& name : names) name_to_number.emplace(name, name_to_number.size());
  std::vector<std::int32_t> numbers;
  for (const std::string& name : mesh.material_names) {
    auto found = name_to_number.find(name);
    if (found == name_to_number.end()) found = name_to_number.find(name.substr(0, name.rfind(" at ")));
    if (found == name_to_number.end()) {
      throw InputError(
          "{}: has the material \"{}\", which the case has no more, so the run cannot be resumed. Undo that, "
          "or start again with --overwrite in place of --resume.",
          file, name);
    }
    numbers.push_back(found->second);
  }
  for (std::int32_t& material : mesh.element_to_material) material = numbers.at(material);
  mesh.material_names = names;
}

}  // namespace

cases::Meshed begun_mesh(const parallel::Communicator& comm, const cases::Case& input,
                         const std::filesystem::path& result_folder, store::Archive& archive,
                         const Fingerprint& fingerprint) {
  const std::filesystem::path path = result_folder / results::fields_file;
  const store::File fields =
      store::GrowingFile(comm, path, {results::fields_kind, results::fields_format_version})
          .open_as_saved(archive, "fields");
  std::vector<std::int32_t> ranks;
  mesh::Piece piece = read_piece(comm, fields, archive, ranks);
  const std::string text = fingerprint.structures_text();
  mesh::Structures structures = text.empty() ? unlisted_structures(comm, input, piece.mesh, fingerprint)
                                             : cases::structures_in(input, text);
  comm.agree(
      [&] { renumber_materials(piece.mesh, cases::mesh_material_names(input, structures), path.string()); });

  const bool has_same_ranks = comm.max(ranks.empty() ? 0 : std::ranges::max(ranks)) + 1 == comm.size();
  piece = has_same_ranks ? mesh::migrate(comm, std::move(piece), ranks)
                         : mesh::balance(comm, std::move(piece), cases::material_weights(input));
  return {std::move(piece), std::move(structures)};
}

}  // namespace kaname::run
