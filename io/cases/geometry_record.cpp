#include "io/cases/geometry_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "core/error.hpp"
#include "io/cases/side_files.hpp"
#include "io/cases/tables.hpp"
#include "io/text/words.hpp"
#include "parallel/store/checksum.hpp"

namespace kaname::cases {

using keys::Value;

namespace {

using Record = nlohmann::json;

/// In a table of the record, these list its keys that the case left out, and stand for a file's bytes.
constexpr const char* defaults_key = "(defaults)";
constexpr const char* content_key = "(content)";

bool names_material(std::string_view key) { return key == "material" || key == "foundation"; }

/// Its content is null if the file is not there, as where only the case and its mesh were copied to.
Record file_record(const std::filesystem::path& file) {
  Record record{{"file", file.filename().string()}, {content_key, nullptr}};
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return record;
  std::vector<std::filesystem::path> parts = side_files(file);
  parts.push_back(file);
  std::int64_t checksum = 0;
  std::string block(1 << 20, '\0');
  for (const std::filesystem::path& part : parts) {
    for (std::ifstream stream(part, std::ios::binary);
         stream.read(block.data(), std::ssize(block)).gcount() > 0;)
      checksum = store::extend_checksum(checksum, std::string_view(block).substr(0, stream.gcount()));
  }
  record[content_key] = checksum;
  return record;
}

/// A case may spell a material's name in any letter case.
std::string material_named(const std::string& word, const Case& input) {
  const std::vector<std::string> names = input.material_names();
  const auto found = std::ranges::find(names, text::lower(word), text::lower);
  return std::ranges::count(names, word) > 0 || found == names.end() ? word : *found;
}

Record text_record(const Value& value, const Case& input) {
  if (value.key == "file" || value.key == "terrain" || value.key == "bottom") return file_record(value.text);
  return names_material(value.key) ? material_named(value.text, input) : value.text;
}

/// `read` is `written` with its defaults and whole paths filled in.
Record value_record(const Value& read, const Value& written, const Case& input) {
  if (read.kind == Value::Kind::number) return read.number;
  if (read.kind == Value::Kind::flag) return read.number != 0;
  if (read.kind == Value::Kind::text) return text_record(read, input);
  if (read.key == "file" && read.items.size() == 1) return file_record(read.items.front().text);
  const bool is_table = read.kind == Value::Kind::table;
  Record record = is_table ? Record::object() : Record::array();
  auto given = written.items.begin();  // Defaults come after all that was written.
  for (const Value& item : read.items) {
    const bool is_default = given == written.items.end();
    const Record part =
        read.key == "file" ? file_record(item.text) : value_record(item, is_default ? item : *given++, input);
    if (!is_table) {
      record.push_back(part);
    } else if (item.key != "name" && item.key != "mesh" && !(part.is_structured() && part.empty())) {
      record[item.key] = part;
      if (is_default) record[defaults_key].push_back(item.key);
    }
  }
  return record;
}

/// Walks two records side by side.
class Comparison {
 public:
  explicit Comparison(const Case& input) : input_(input) {}

  std::vector<std::string> changes;

  /// A value that is absent is null.
  void compare(const std::string& key, const Record& then, const Record& now) {
    const auto holds_tables = [](const Record& list) {
      return list.is_array() && !list.empty() && list[0].is_structured();
    };
    if (then.contains(content_key) && now.contains(content_key)) {
      const char* telling = now.at(content_key).is_null() ? "file" : content_key;
      if (then.at(telling) != now.at(telling))
        changes.push_back(fmt::format("{}, {}, holds other data than it did", key, shown(now)));
    } else if (then.is_object() && now.is_object()) {
      compare_tables(key.empty() ? key : key + '.', then, now);
    } else if (holds_tables(then) || holds_tables(now)) {
      for (std::size_t k = 0; k < std::max(then.size(), now.size()); ++k)
        compare(fmt::format("{}.{}", key, k), k < then.size() ? then.at(k) : Record(),
                k < now.size() ? now.at(k) : Record());
    } else if (then.is_null() != now.is_null() && (then.is_structured() || now.is_structured())) {
      changes.push_back(key + (then.is_null() ? " is new" : " is gone"));
    } else if (!is_same(then, now)) {
      changes.push_back(fmt::format("{} was {:.100} and is now {:.100}", key, shown(then), shown(now)));
    }
  }

 private:
  void compare_tables(const std::string& prefix, const Record& then, const Record& now) {
    std::set<std::string> written;
    for (const Record* table : {&then, &now}) {
      const auto defaults = table->value(defaults_key, std::vector<std::string>());
      for (const auto& item : table->items()) {
        if (item.key() != defaults_key && std::ranges::count(defaults, item.key()) == 0)
          written.insert(item.key());
      }
    }
    for (const std::string& key : written) {
      const Record before = then.value(key, Record()), after = now.value(key, Record());
      if (!names_material(key) || !is_mapped(before, after)) compare(prefix + key, before, after);
    }
  }

  bool is_mapped(const Record& group, const Record& material) const {
    const auto& mapping = input_.mesh.group_to_material;
    const auto found = group.is_string() ? mapping.find(group.get<std::string>()) : mapping.end();
    return found != mapping.end() && material == found->second;
  }

  // A log's thicknesses are differences of its depths.
  static bool is_same(const Record& then, const Record& now) {
    if (!then.is_number() || !now.is_number()) return then == now;
    return std::abs(then.get<double>() - now.get<double>()) <= 1e-9;
  }

  static std::string shown(const Record& value) {
    if (value.is_null()) return "not set";
    if (value.is_number()) return fmt::format("{:.12g}", value.get<double>());
    if (value.contains(content_key)) return shown(value.at("file"));
    if (!value.is_array()) return value.dump(-1, ' ', false, Record::error_handler_t::replace);
    std::vector<std::string> items;
    for (const Record& item : value) items.push_back(item.is_number() ? shown(item) : "...");
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  const Case& input_;
};

}  // namespace

Case without_mesh_file(const Case& input) {
  Case own = input;
  own.mesh = {};
  own.document = input.written_geometry;
  if (own.document.find("ground") == nullptr) {
    own.document = {};
    return own;
  }
  if (own.document.find("mesh") == nullptr) own.document.set("mesh", {}).set("size", Value::of(1));
  const keys::Origin origin{input.name, input.folder};
  read_geometry(keys::Section(own.document, origin, "", {}), own);
  return own;
}

nlohmann::json geometry_record(const Case& input) {
  Record record = value_record(without_mesh_file(input).document, input.written_geometry, input);
  if (input.logged_layers.empty()) return record;
  Record& layers = record["ground"]["layers"] = Record::array();
  for (const mesh::Layer& layer : input.logged_layers)
    layers.push_back({{"material", input.materials[layer.material].name}, {"thickness", layer.thickness}});
  return record;
}

std::vector<std::string> geometry_changes(const Case& input, const nlohmann::json& saved) {
  if (saved.empty()) return {};
  // Read back as a saved one is, in case a name is no UTF-8.
  const Record now =
      Record::parse(geometry_record(input).dump(-1, ' ', false, Record::error_handler_t::replace));
  if (now.empty()) return {};
  Comparison comparison(input);
  if (now.at("ground").contains("size")) {
    comparison.compare("", saved, now);
  } else {
    // A log beside mesh.file tells where the layers meet, but need not tell where the model ends.
    std::array lists{saved.at("ground").at("layers"), now.at("ground").at("layers")};
    const std::size_t common = std::min(lists[0].size(), lists[1].size());
    for (Record& layers : lists) {
      layers.get_ref<Record::array_t&>().resize(common);
      layers.at(common - 1) = {{"material", layers.at(common - 1).at("material")}};
    }
    comparison.compare("ground.layers", lists[0], lists[1]);
  }
  return std::move(comparison.changes);
}

void refuse_other_geometry(const Case& input, const std::vector<std::string>& changes) {
  if (changes.empty()) return;
  throw InputError(
      "{}: was made from another geometry than {} now has: {}. Make it again with kaname mesh, or undo the "
      "change.",
      input.mesh.file.string(), input.name, text::shortened(changes, 10, "; "));
}

}  // namespace kaname::cases
