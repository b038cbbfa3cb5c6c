// FrontISTR's single-domain mesh (HEC-MW), as in the chapter "Single domain mesh data" of its manual.

#include "core/error.hpp"
#include "io/meshes/deck_part.hpp"
#include "io/meshes/formats.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::meshes {
namespace {

void read_frontistr_elements(Deck& deck, DeckPart& part, SkippedElements& skipped) {
  const std::string type = deck.required_parameter("TYPE");
  if (type == "341" || type == "342") {
    const std::optional<int> extras = text::parse<int>(deck.parameter("MATITEM").value_or("0"));
    if (!extras || *extras < 0) deck.fail("MATITEM must be a count of values. Correct it.");
    part.read_tetrahedra(deck, type == "341" ? 4 : 10, *extras, deck.parameter("EGRP").value_or(""));
  } else if (type.starts_with('3') && type != "301") {  // 301 is a truss.
    refuse_solid(deck.place(), quote(type) + (type.starts_with("35")   ? " (prisms)"
                                              : type.starts_with("36") ? " (hexahedra)"
                                                                       : ""));
  } else {
    skipped.skip(deck, type, part);
  }
}

void read_frontistr_group(Deck& deck, DeckPart& part) {
  ElementSet& set = part.set(deck.required_parameter("EGRP"));
  const bool generate = deck.parameter("GENERATE").has_value();
  while (deck.next_data()) {
    if (generate) {
      set.add(read_range(deck));
      continue;
    }
    for (std::size_t field = 0; field < deck.fields().size(); ++field) {
      const std::int64_t number = part.listed.emplace_back(deck.integer(field));
      set.add({number, number});
    }
  }
}

// The orders are those of hecmw_conn_conv.c in FrontISTR's source.
void read_connectivity(const Deck& deck, DeckPart& part) {
  const std::string type = text::upper(deck.parameter("TYPE").value_or("HECMW"));
  part.has_abaqus_order = type == "INP" || type == "ABAQUS";
  if (!part.has_abaqus_order && type != "HECMW")
    deck.fail(
        fmt::format("the order of nodes {} is not known. Export the mesh as HECMW or INP.", quote(type)));
}

}  // namespace

MeshFile read_frontistr(const std::filesystem::path& path) {
  Deck deck(path, '!');
  DeckPart part{NumberedMesh({6, 4, 5, 7, 8, 9})};
  SkippedElements skipped;
  while (deck.next_keyword() && deck.keyword() != "END") {
    if (deck.keyword() == "NODE") part.read_nodes(deck);
    if (deck.keyword() == "ELEMENT") read_frontistr_elements(deck, part, skipped);
    if (deck.keyword() == "EGROUP") read_frontistr_group(deck, part);
    if (deck.keyword() == "CONNECTIVITY") read_connectivity(deck, part);
    refuse_generators(deck);
  }
  MeshFile file = part.resolve(path.string());
  if (deck.skip_to_elements()) {
    file.warnings.push_back(fmt::format(
        "{}: elements follow !END, and were left out. If they belong to the model, move !END below them.",
        deck.place()));
  }
  file.group_of_all = "ALL";
  file.format = file.order == 2 ? "frontistr-342" : "frontistr-341";
  skipped.warn(file);
  const Numbering numbering(file.element_numbers, file.name, "element");
  RangeExpander expander(file);
  for (const auto& [key, set] : part.sets) {
    Group& group = file.groups.emplace_back(Group{set.name});
    for (const NumberRange& range : set.ranges) expander.expand(range, numbering, 0, group);
  }
  return file;
}

}  // namespace kaname::meshes
