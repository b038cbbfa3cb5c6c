#include "io/meshes/deck_part.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::meshes {

void ElementSet::add(const NumberRange& range) {
  NumberRange* before = ranges.empty() ? nullptr : &ranges.back();
  if (before != nullptr && before->instance == range.instance && before->step == 1 && range.step == 1 &&
      before->last == range.first - 1) {
    before->last = range.last;
  } else {
    ranges.push_back(range);
  }
}

ElementSet& DeckPart::set(const std::string& name) {
  return sets.try_emplace(text::upper(name), ElementSet{name}).first->second;
}

void DeckPart::read_nodes(Deck& deck) {
  if (const std::string system = text::upper(deck.parameter("SYSTEM").value_or("R")); system != "R") {
    deck.fail(
        fmt::format("nodes are in the coordinate system {}, but only x, y, z can be read. Export them so.",
                    quote(system)));
  }
  while (deck.next_data()) {
    // Only the three direction cosines of a shell's normal may follow the position.
    const std::size_t count = deck.fields().size();
    if (count > 4 && (count != 7 || std::abs(norm({deck.real(4), deck.real(5), deck.real(6)}) - 1) > 0.01)) {
      deck.fail(fmt::format(
          "a node has {} values, but needs its number and x, y, z. Write decimals with a point.", count));
    }
    mesh.add_node(deck.integer(0), {deck.real(1), deck.real(2), deck.real(3)});
  }
}

void DeckPart::read_tetrahedra(Deck& deck, int nodes, std::int64_t extras, const std::string& set_name) {
  ElementSet* members = set_name.empty() ? nullptr : &set(set_name);
  std::array<std::int64_t, 11> numbers{};
  while (deck.next_data()) {
    std::int64_t found = 0;
    do {
      for (std::size_t field = 0; field < deck.fields().size(); ++field, ++found) {
        if (found <= nodes) numbers[found] = deck.integer(field);
      }
    } while (found - 1 - nodes < extras && deck.next_data());
    if (found - 1 - nodes != extras) {
      deck.fail(fmt::format(
          "element {} does not have the {} nodes of its type. Check TYPE=, and that the file is whole.",
          numbers[0], nodes));
    }
    if (has_abaqus_order) std::rotate(&numbers[5], &numbers[6], &numbers[8]);
    mesh.add_element(numbers[0], std::span(numbers).subspan(1, nodes));
    if (members != nullptr) members->add({numbers[0], numbers[0]});
  }
}

MeshFile DeckPart::resolve(const std::string& file_name) {
  mesh.keep_last_definitions(file_name);
  MeshFile file = std::move(mesh).resolve(file_name);
  const Numbering numbering(file.element_numbers, file_name, "element");
  std::ranges::sort(skipped);
  std::erase_if(listed, [&](std::int64_t number) {
    return numbering.find(number) || std::ranges::binary_search(skipped, number);
  });
  if (listed.empty()) return file;
  file.warnings.push_back(
      fmt::format("{}: a set lists element {}, which is not defined; {} entries are so. If the mesh has lost "
                  "them, export it again. If not, take them out of the sets.",
                  file_name, listed[0], listed.size()));
  return file;
}

void refuse_generators(Deck& deck) {
  const std::string keyword = deck.keyword();
  if (text::is_one_of(keyword,
                      {"NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "EGEN", "ECOPY", "IMPORT"}) ||
      (keyword == "SYSTEM" && deck.next_data())) {
    deck.fail(fmt::format(
        "{}{} cannot be read. Export the mesh with every node and element listed, in global x, y, z.",
        deck.marker(), keyword));
  }
}

NumberRange read_range(const Deck& deck) {
  const NumberRange range{deck.integer(0), deck.integer(1), deck.fields().size() > 2 ? deck.integer(2) : 1};
  if (range.last < range.first || range.step < 1 || deck.fields().size() > 3) {
    deck.fail(
        "GENERATE needs a first number, a last one no smaller, and at most a positive step. Correct the "
        "line.");
  }
  return range;
}

void SkippedElements::skip(Deck& deck, const std::string& type, DeckPart& part) {
  while (deck.next_data()) {
    ++type_to_count_[type];
    if (!deck.fields().empty())
      part.skipped.push_back(text::parse<std::int64_t>(deck.fields()[0]).value_or(0));
  }
}

void SkippedElements::warn(MeshFile& file) const {
  for (const auto& [type, count] : type_to_count_) {
    file.warnings.push_back(
        fmt::format("{}: {} elements of type {} are not solids and were left out. Mesh with tetrahedra "
                    "whatever carries load.",
                    file.name, count, quote(type)));
  }
}

RangeExpander::RangeExpander(const MeshFile& file)
    : file_name_(file.name), allowance_(1'000'000 + max_groups_per_element * std::ssize(file.elements)) {}

void RangeExpander::expand(const NumberRange& range, const Numbering& numbering, std::int32_t offset,
                           Group& group) {
  const std::span<const Numbering::Entry> entries = numbering.between(range.first, range.last);
  allowance_ -= 1 + std::ssize(entries);
  if (allowance_ < 0) {
    throw InputError(
        "{}: its element sets span each element over {} times. Remove those that name no material.",
        file_name_, max_groups_per_element);
  }
  for (const auto& [number, index] : entries) {
    if ((number - range.first) % range.step == 0) group.elements.push_back(offset + index);
  }
}

}  // namespace kaname::meshes
