#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "io/meshes/mesh_file.hpp"
#include "io/text/words.hpp"

namespace kaname::meshes {
namespace {

constexpr std::int32_t unassigned = -1;

/// Finds a name as it is spelled or else, if only one fits, in any letter case.
class Names {
 public:
  explicit Names(std::vector<std::string> names) : names_(std::move(names)) {
    for (std::int32_t i = 0; i < names_.size(); ++i) {
      exact_.emplace(names_[i], i);
      const auto [entry, is_new] = lower_.emplace(text::lower(names_[i]), i);
      if (!is_new) entry->second = unassigned;
    }
  }

  std::int32_t find(const std::string& name) const {
    if (const auto entry = exact_.find(name); entry != exact_.end()) return entry->second;
    const auto entry = lower_.find(text::lower(name));
    return entry == lower_.end() ? unassigned : entry->second;
  }

  std::string list() const {
    std::vector<std::string> quoted = names_;
    for (std::string& name : quoted) name = fmt::format("\"{}\"", name);
    return quoted.empty() ? "none" : text::shortened(quoted, 20, ", ");
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::int32_t> exact_;
  std::map<std::string, std::int32_t> lower_;
};

std::vector<std::int32_t> match_groups(const MeshFile& file, const Names& materials,
                                       const std::map<std::string, std::string>& mapping) {
  std::vector<std::string> group_names;
  std::vector<std::int32_t> group_to_material;
  for (const Group& group : file.groups) {
    group_names.push_back(group.name);
    group_to_material.push_back(materials.find(group.name));
  }
  const Names groups(std::move(group_names));
  std::vector<bool> is_mapped(file.groups.size());
  for (const auto& [group_name, material_name] : mapping) {
    const std::int32_t material = materials.find(material_name);
    std::int32_t group = groups.find(group_name);
    if (const auto full = file.full_name_to_group.find(text::lower(group_name));
        group == unassigned && full != file.full_name_to_group.end())
      group = groups.find(full->second);
    if (group == unassigned) {
      throw InputError(
          "{}: mesh.materials maps \"{}\", but the file has no such volume group. Its groups are: {}.",
          file.name, group_name, groups.list());
    }
    if (material == unassigned) {
      throw InputError(
          "{}: mesh.materials maps \"{}\" to \"{}\", but there is no such material. The materials are: {}.",
          file.name, group_name, material_name, materials.list());
    }
    if (is_mapped[group]) {
      throw InputError("{}: mesh.materials maps the group \"{}\" twice. Keep one entry.", file.name,
                       file.groups[group].name);
    }
    is_mapped[group] = true;
    group_to_material[group] = material;
  }
  return group_to_material;
}

/// Only if it is given a material, so that a file with no other group still counts as having none.
void add_group_of_all(MeshFile& file, const Names& materials,
                      const std::map<std::string, std::string>& mapping) {
  const auto is_all = [&](const std::string& name) {
    return text::lower(name) == text::lower(file.group_of_all);
  };
  if (file.group_of_all.empty() || std::ranges::any_of(file.groups, is_all, &Group::name)) return;
  if (materials.find(file.group_of_all) == unassigned &&
      std::ranges::none_of(mapping, [&](const auto& entry) { return is_all(entry.first); })) {
    return;
  }
  Group& all =
      file.groups.emplace_back(Group{file.group_of_all, std::vector<std::int32_t>(file.elements.size())});
  std::iota(all.elements.begin(), all.elements.end(), 0);
}

[[noreturn]] void refuse_bare_element(const MeshFile& file, std::int32_t element, const Names& materials) {
  const Group* smallest = nullptr;
  for (const Group& group : file.groups) {
    if (!std::ranges::binary_search(group.elements, element)) continue;
    if (smallest == nullptr || group.elements.size() < smallest->elements.size()) smallest = &group;
  }
  const std::string for_all =
      file.group_of_all.empty()
          ? ""
          : fmt::format(" To give every element one material, map the group {}.", file.group_of_all);
  if (smallest == nullptr) {
    throw InputError(
        "{}: element {} is in no volume group, and so has no material. Put every volume in a group (a "
        "physical volume or element set) named after its material.{}",
        file.name, file.element_numbers[element], for_all);
  }
  throw InputError(
      "{0}: the group \"{1}\", which holds element {2}, has no material. Define a material of that name, or "
      "map the group with mesh.materials = {{ \"{1}\" = \"NAME\" }}. The materials are: {3}.{4}",
      file.name, smallest->name, file.element_numbers[element], materials.list(), for_all);
}

}  // namespace

mesh::Mesh assign_materials(MeshFile file, const std::vector<std::string>& material_names,
                            const std::map<std::string, std::string>& group_to_material,
                            double metres_per_unit) {
  const Names materials(material_names);
  add_group_of_all(file, materials, group_to_material);
  const std::vector<std::int32_t> matches = match_groups(file, materials, group_to_material);
  const bool needs_no_groups = file.groups.empty() && material_names.size() == 1;
  std::vector<std::int32_t> element_to_material(file.elements.size(), needs_no_groups ? 0 : unassigned);
  std::vector<const Group*> element_to_group(file.elements.size());
  for (std::size_t group = 0; group < file.groups.size(); ++group) {
    if (matches[group] == unassigned) continue;
    for (const std::int32_t element : file.groups[group].elements) {
      std::int32_t& material = element_to_material[element];
      if (material != unassigned && material != matches[group]) {
        throw InputError(
            "{}: element {} is given two materials: \"{}\" by the group \"{}\" and \"{}\" by the group "
            "\"{}\". Give only one of these groups a material.",
            file.name, file.element_numbers[element], material_names[material],
            element_to_group[element]->name, material_names[matches[group]], file.groups[group].name);
      }
      material = matches[group];
      element_to_group[element] = &file.groups[group];
    }
  }
  if (const auto bare = std::ranges::find(element_to_material, unassigned);
      bare != element_to_material.end()) {
    refuse_bare_element(file, static_cast<std::int32_t>(bare - element_to_material.begin()), materials);
  }
  for (Point& vertex : file.vertices) vertex = metres_per_unit * vertex;
  return {std::move(file.vertices), std::move(file.elements), std::move(element_to_material), material_names};
}

}  // namespace kaname::meshes
