// The mesh in an input file of Abaqus or CalculiX, as in the Abaqus Keywords Reference.

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/error.hpp"
#include "io/meshes/deck_part.hpp"
#include "io/meshes/formats.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"
#include "mesh/geometry.hpp"

namespace kaname::meshes {
namespace {

constexpr std::size_t max_instances = 10'000;
/// Of ranges that sets take from other sets, which can double with every line.
constexpr std::int64_t max_copied_ranges = 10'000'000;

/// The nodes of a solid type such as C3D10HS or DC3D8; 0 for solids of other families; none for the rest.
std::optional<int> count_solid_nodes(std::string_view type) {
  if (const std::size_t at = type.find("C3D"); at != std::string_view::npos) {
    const std::string_view rest = type.substr(at + 3);
    return text::parse<int>(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0);
  }
  for (const std::string_view family : {"COH3D", "COD3D", "CIN3D", "GK3D", "Q3D", "SC", "CSS", "CCL"}) {
    if (type.starts_with(family)) return 0;
  }
  return std::nullopt;
}

/// A part in its place: shifted first, then turned about an axis.
struct Instance {
  std::string name;
  int part = 0;
  Point shift{};
  Point pivot{};
  Point axis{};
  double angle = 0;

  Point place(const Point& position) const {
    if (angle == 0) return position + shift;
    const Point arm = position + shift - pivot;
    return pivot + std::cos(angle) * arm + std::sin(angle) * cross(axis, arm) +
           (1 - std::cos(angle)) * dot(axis, arm) * axis;
  }
};

class AbaqusReader {
 public:
  explicit AbaqusReader(const std::filesystem::path& path)
      : deck_(path, '*'), file_{path.string(), "abaqus-inp"} {
    start_part();
    instances_.emplace_back();
  }

  MeshFile read() {
    while (deck_.next_keyword()) read_keyword();
    if (part_ != assembly || instance_ != NumberRange::own) {
      deck_.fail("the file ends inside a part or instance. Check that it is whole.");
    }
    if (instances_.size() == 1) {
      for (const auto& [name, part] : name_to_part_) instances_.push_back({name, part});
    }
    note_unplaced_parts();
    place_instances();
    make_groups();
    skipped_.warn(file_);
    return std::move(file_);
  }

 private:
  /// Part 0 and instance 0 hold all that is outside any part.
  static constexpr int assembly = 0;

  void read_keyword() {
    const std::string& keyword = deck_.keyword();
    if (keyword == "NODE") {
      parts_[part_].read_nodes(deck_);
    } else if (keyword == "ELEMENT") {
      read_elements();
    } else if (keyword == "ELSET") {
      read_set();
    } else if (keyword == "PART") {
      part_ = start_part();
      if (!name_to_part_.emplace(text::upper(deck_.required_parameter("NAME")), part_).second) {
        deck_.fail("an earlier part has the same name. Rename one.");
      }
    } else if (keyword == "INSTANCE") {
      read_instance();
    } else if (keyword == "ENDPART" || keyword == "ENDINSTANCE") {
      part_ = assembly;
      instance_ = NumberRange::own;
    } else if (keyword == "ASSEMBLY") {
      assembly_name_ = text::upper(deck_.parameter("NAME").value_or(""));
    } else {
      refuse_generators(deck_);
    }
  }

  int start_part() {
    parts_.push_back({NumberedMesh({4, 5, 6, 7, 8, 9})});
    return static_cast<int>(parts_.size()) - 1;
  }

  void read_elements() {
    const std::string type = text::upper(deck_.required_parameter("TYPE"));
    const std::optional<int> nodes = count_solid_nodes(type);
    const std::string set_name = deck_.parameter("ELSET").value_or("");
    if (!nodes) {
      if (!set_name.empty()) parts_[part_].set(set_name);  // Other sets may name it.
      return skipped_.skip(deck_, type, parts_[part_]);
    }
    if (!type.starts_with("C3D") && !type.starts_with("DC3D") && (*nodes == 4 || *nodes == 10)) {
      deck_.fail(
          fmt::format("elements of type {} are not of a solid, but of a fluid or a field. Remove them, or "
                      "make them C3D{}.",
                      quote(type), *nodes));
    }
    if (*nodes != 4 && *nodes != 10) refuse_solid(deck_.place(), quote(type));
    parts_[part_].read_tetrahedra(deck_, *nodes, 0, set_name);
  }

  int find(const std::map<std::string, int>& name_to_index, std::string_view name,
           std::string_view thing) const {
    const auto entry = name_to_index.find(text::upper(name));
    if (entry == name_to_index.end())
      deck_.fail(fmt::format("there is no {} {} before this line. Check the name.", thing, quote(name)));
    return entry->second;
  }

  void read_instance() {
    if (instances_.size() > max_instances)
      deck_.fail(fmt::format("there may be at most {} instances. Merge them.", max_instances));
    Instance instance{deck_.required_parameter("NAME"),
                      find(name_to_part_, deck_.required_parameter("PART"), "part")};
    if (!name_to_instance_.emplace(text::upper(instance.name), instances_.size()).second) {
      deck_.fail("an earlier instance has the same name. Rename one.");
    }
    if (parts_[instance.part].mesh.empty()) {
      part_ = instance.part = start_part();  // An independent instance brings its own mesh.
    } else {
      instance_ = static_cast<int>(instances_.size());
    }
    bool has_line = deck_.next_data();
    if (has_line && deck_.fields().size() <= 3) {
      instance.shift = read_point(0);
      has_line = deck_.next_data();
    }
    if (has_line) {
      instance.pivot = read_point(0);
      const Point axis = read_point(3) - instance.pivot;
      if (deck_.fields().size() != 7 || norm(axis) == 0)
        deck_.fail("a rotation needs two different points and an angle. Correct the line.");
      instance.axis = (1 / norm(axis)) * axis;
      instance.angle = deck_.real(6) * std::numbers::pi / 180;
    }
    instances_.push_back(instance);
  }

  Point read_point(std::size_t field) const {
    return {deck_.real(field), deck_.real(field + 1), deck_.real(field + 2)};
  }

  void read_set() {
    ElementSet& set = parts_[part_].set(deck_.required_parameter("ELSET"));
    const std::optional<std::string> instance_name = deck_.parameter("INSTANCE");
    const int instance = instance_name ? find(name_to_instance_, *instance_name, "instance") : instance_;
    const bool generate = deck_.parameter("GENERATE").has_value();
    while (deck_.next_data()) {
      if (generate) {
        NumberRange range = read_range(deck_);
        range.instance = instance;
        set.add(range);
        continue;
      }
      for (const std::string_view field : deck_.fields()) {
        if (const auto number = text::parse<std::int64_t>(field); number && *number >= 0) {
          add_number(*number, instance, set);
        } else if (!field.empty()) {
          add_member(field, instance, set);
        }
      }
    }
  }

  DeckPart& part_of(int instance) {
    return parts_[instance == NumberRange::own ? part_ : instances_[instance].part];
  }

  void add_number(std::int64_t number, int instance, ElementSet& set) {
    set.add({number, number, 1, instance});
    part_of(instance).listed.push_back(number);
  }

  /// Takes "INSTANCE." off the start of `member`, if it is there.
  bool take_instance(std::string_view& member, int& instance) const {
    const std::size_t dot = member.find('.');
    if (dot == std::string_view::npos) return false;
    const auto named = name_to_instance_.find(std::string(member.substr(0, dot)));
    if (named == name_to_instance_.end()) return false;
    instance = named->second;
    member.remove_prefix(dot + 1);
    return true;
  }

  /// `written` is an earlier set or an element, whose full name is ASSEMBLY.INSTANCE.NAME.
  void add_member(std::string_view written, int instance, ElementSet& set) {
    const std::string name = text::replace_all(text::upper(written), "\"", "");
    std::string_view member = name;
    if (!take_instance(member, instance) && member.starts_with(assembly_name_ + '.')) {
      member.remove_prefix(assembly_name_.size() + 1);
      take_instance(member, instance);
    }
    if (const auto number = text::parse<std::int64_t>(member); number && *number >= 0)
      return add_number(*number, instance, set);
    const auto& sets = part_of(instance).sets;
    const auto other = sets.find(std::string(member));
    if (other == sets.end()) {
      deck_.fail(fmt::format(
          "{} is neither an element's number nor an earlier set. Check it, and separate values with commas.",
          quote(written)));
    }
    copied_ranges_ += std::ssize(other->second.ranges);
    if (copied_ranges_ > max_copied_ranges)
      deck_.fail("the sets within sets are too large. Remove those that name no material.");
    for (NumberRange range : std::vector(other->second.ranges)) {
      if (range.instance == NumberRange::own) range.instance = instance;
      set.add(range);
    }
  }

  void note_unplaced_parts() {
    std::vector<bool> is_placed(parts_.size());
    for (const Instance& instance : instances_) is_placed[instance.part] = true;
    for (const auto& [name, part] : name_to_part_) {
      if (is_placed[part] || parts_[part].mesh.empty()) continue;
      file_.warnings.push_back(fmt::format(
          "{}: the part {} has no instance, and was left out. If it belongs to the model, add one.",
          file_.name, quote(name)));
    }
  }

  void place_instances() {
    std::vector<MeshFile> meshes;
    for (DeckPart& part : parts_) {
      meshes.push_back(part.resolve(file_.name));
      part_to_numbering_.emplace_back(meshes.back().element_numbers, file_.name, "element");
    }
    double elements = 0, nodes = 0;
    for (const Instance& instance : instances_) {
      elements += static_cast<double>(meshes[instance.part].elements.size());
      nodes += static_cast<double>(meshes[instance.part].vertices.size());
    }
    mesh::check_element_count(std::max(elements, nodes / 2), file_.name);
    for (const Instance& instance : instances_) {
      MeshFile& part = meshes[instance.part];
      const auto first = static_cast<std::int32_t>(file_.vertices.size());
      instance_to_first_element_.push_back(static_cast<std::int32_t>(file_.elements.size()));
      for (const Point& vertex : part.vertices) file_.vertices.push_back(instance.place(vertex));
      for (const auto& [a, b, c, d] : part.elements)
        file_.elements.push_back({first + a, first + b, first + c, first + d});
      std::ranges::copy(part.element_numbers, std::back_inserter(file_.element_numbers));
      std::ranges::copy(std::exchange(part.warnings, {}), std::back_inserter(file_.warnings));
      file_.order = std::max(file_.order, part.order);
    }
  }

  // A part's set keeps its name, unless another part or the assembly has one so named: then it is
  // INSTANCE.SET.
  void make_groups() {
    std::map<std::string, int> name_to_uses;
    for (const DeckPart& part : parts_) {
      for (const auto& [key, set] : part.sets) ++name_to_uses[key];
    }
    std::vector<int> part_to_instances(parts_.size());
    for (const Instance& instance : instances_) ++part_to_instances[instance.part];
    RangeExpander expander(file_);
    std::map<std::string, Group> groups;
    for (int own = 0; own < instances_.size(); ++own) {
      for (const auto& [key, set] : parts_[instances_[own].part].sets) {
        const std::string name =
            own == assembly || name_to_uses[key] == 1 ? set.name : instances_[own].name + "." + set.name;
        if (own != assembly && part_to_instances[instances_[own].part] == 1)
          file_.full_name_to_group[text::lower(instances_[own].name + "." + set.name)] = name;
        Group& group = groups.try_emplace(name, Group{name}).first->second;
        for (const NumberRange& range : set.ranges) {
          const int instance = range.instance == NumberRange::own ? own : range.instance;
          expander.expand(range, part_to_numbering_[instances_[instance].part],
                          instance_to_first_element_[instance], group);
        }
      }
    }
    for (auto& [name, group] : groups) file_.groups.push_back(std::move(group));
  }

  Deck deck_;
  MeshFile file_;
  std::string assembly_name_;
  std::vector<DeckPart> parts_;
  std::vector<Instance> instances_;
  std::map<std::string, int> name_to_part_;
  std::map<std::string, int> name_to_instance_;
  int part_ = assembly;              ///< Where nodes, elements and sets go.
  int instance_ = NumberRange::own;  ///< Whose numbers a set lists unless it says otherwise.
  std::int64_t copied_ranges_ = 0;
  SkippedElements skipped_;
  std::vector<Numbering> part_to_numbering_;
  std::vector<std::int32_t> instance_to_first_element_;
};

}  // namespace

MeshFile read_abaqus(const std::filesystem::path& path) { return AbaqusReader(path).read(); }

}  // namespace kaname::meshes
