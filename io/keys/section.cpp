#include "io/keys/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/input_files.hpp"
#include "io/keys/suggestion.hpp"
#include "io/text/words.hpp"

namespace kaname::keys {
namespace {

std::string listing(std::span<const std::string_view> names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string range_text(const Range& range) {
  return fmt::format("from {:g} to {:g}{}{}", range.low, range.high, range.unit.empty() ? "" : " ",
                     range.unit);
}

bool in_range(const Value& value, const Range& range) {
  return value.kind == Value::Kind::number && value.number >= range.low && value.number <= range.high;
}

template <class T>
std::optional<Value> as_value(const std::optional<T>& fallback) {
  return fallback ? std::optional(Value::of(*fallback)) : std::nullopt;
}

}  // namespace

Section::Section(Value& table, const Origin& origin, std::string name, const Keys& known)
    : table_(&table), origin_(&origin), name_(std::move(name)) {
  if (known.empty()) return;
  for (const Value& item : table.items) {
    if (std::ranges::count(known, item.key) > 0) continue;
    fail(item.key, fmt::format("is an unknown key.{} The keys here are {}.", suggestion(item.key, known),
                               listing(known)));
  }
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> keys;
  for (const Value& item : table_->items) keys.push_back(item.key);
  return keys;
}

std::string_view Section::one_of(const Keys& keys) const {
  Keys present;
  std::ranges::copy_if(keys, std::back_inserter(present), [&](std::string_view key) { return has(key); });
  if (present.empty()) fail("", fmt::format("needs one of the keys {}.", listing(keys)));
  if (present.size() > 1) fail(present[1], fmt::format("cannot stand beside '{}'. Remove one.", present[0]));
  return present[0];
}

double Section::number(std::string_view key, const Range& range, std::optional<double> fallback) const {
  const std::string wanted = "a number " + range_text(range);
  const Value& value = entry(key, Value::Kind::number, wanted, as_value(fallback));
  if (!in_range(value, range)) fail(key, fmt::format("must be {}.", wanted));
  return value.number;
}

std::optional<double> Section::optional_number(std::string_view key, const Range& range) const {
  return has(key) ? std::optional(number(key, range)) : std::nullopt;
}

std::int64_t Section::integer(std::string_view key, const Range& range,
                              std::optional<double> fallback) const {
  const double value = number(key, range, fallback);
  if (value != std::floor(value)) fail(key, "must be a whole number.");
  return static_cast<std::int64_t>(value);
}

std::vector<double> Section::numbers(std::string_view key, std::size_t least, std::size_t most,
                                     const Range& range, const std::vector<double>& fallback) const {
  const std::string count = least == most
                                ? std::to_string(most)
                                : fmt::format("{} {} {}", least, most > least + 1 ? "to" : "or", most);
  const std::string wanted = fmt::format("a list of {} numbers in [ ], each {}", count, range_text(range));
  Value defaults{.kind = Value::Kind::array};
  for (const double number : fallback) defaults.items.push_back(Value::of(number));
  const auto& items =
      entry(key, Value::Kind::array, wanted, fallback.empty() ? std::nullopt : std::optional(defaults)).items;
  const bool sound = std::ranges::all_of(items, [&](const Value& item) { return in_range(item, range); });
  if (!sound || items.size() < least || items.size() > most) fail(key, fmt::format("must be {}.", wanted));
  std::vector<double> values;
  for (const Value& item : items) values.push_back(item.number);
  return values;
}

Point Section::point(std::string_view key, const Range& range) const {
  const std::vector<double> values = numbers(key, 3, 3, range);
  return {values[0], values[1], values[2]};
}

std::vector<Point> Section::points(std::string_view key, std::size_t least, std::size_t most) const {
  return corners(key, 3, least, most);
}

std::vector<std::array<double, 2>> Section::points_in_plan(std::string_view key, std::size_t least,
                                                           std::size_t most) const {
  std::vector<std::array<double, 2>> points;
  for (const Point& point : corners(key, 2, least, most)) points.push_back({point[0], point[1]});
  return points;
}

std::vector<Point> Section::corners(std::string_view key, std::size_t axes, std::size_t least,
                                    std::size_t most) const {
  const std::string wanted =
      fmt::format("a list of {} to {} points, each [x, y{}]", least, most, axes == 3 ? ", z" : "");
  const auto is_coordinate = [](const Value& item) { return in_range(item, coordinate_range); };
  std::vector<Point> points;
  for (const Value& item : entry(key, Value::Kind::array, wanted, std::nullopt).items) {
    if (item.kind != Value::Kind::array || item.items.size() != axes ||
        !std::ranges::all_of(item.items, is_coordinate)) {
      fail(key, fmt::format("must be {}.", wanted));
    }
    std::ranges::transform(item.items, points.emplace_back().begin(), &Value::number);
  }
  if (points.size() < least || points.size() > most) fail(key, fmt::format("must be {}.", wanted));
  return points;
}

bool Section::flag(std::string_view key, bool fallback) const {
  return entry(key, Value::Kind::flag, "true or false", Value::of_flag(fallback)).number != 0;
}

std::string Section::text(std::string_view key, std::optional<std::string_view> fallback) const {
  return entry(key, Value::Kind::text, "text in quotes", as_value(fallback)).text;
}

int Section::choice(std::string_view key, std::span<const std::string_view> names,
                    std::optional<int> fallback) const {
  if (fallback && !has(key)) table_->set(key, Value::of(names[*fallback]));
  return index_of(key, entry(key, Value::Kind::text, "one of " + listing(names), std::nullopt).text, names);
}

std::vector<int> Section::choices(std::string_view key, std::span<const std::string_view> names) const {
  std::vector<int> indices;
  for (const Value* word : texts(key, "a list of some of " + listing(names)))
    indices.push_back(index_of(key, word->text, names));
  return indices;
}

std::vector<std::string> Section::names(std::string_view key) const {
  const std::string wanted = "a list of names in quotes";
  if (has_text(key)) return {text(key)};
  std::vector<std::string> all;
  for (const Value& item : entry(key, Value::Kind::array, wanted, std::nullopt).items) {
    const bool is_whole = in_range(item, {0, 9e15}) && item.number == std::floor(item.number);
    all.push_back(is_whole ? fmt::format("{:.0f}", item.number) : item.text);
    if (all.back().empty()) fail(key, fmt::format("must be {}.", wanted));
  }
  return all;
}

std::vector<Value*> Section::texts(std::string_view key, const std::string& wanted) const {
  if (has_text(key)) return {table_->find(key)};
  std::vector<Value*> items;
  for (Value& item : entry(key, Value::Kind::array, wanted, std::nullopt).items) items.push_back(&item);
  const auto is_text = [](const Value* item) { return item->kind == Value::Kind::text; };
  if (items.empty() || !std::ranges::all_of(items, is_text)) fail(key, fmt::format("must be {}.", wanted));
  return items;
}

int Section::index_of(std::string_view key, const std::string& word,
                      std::span<const std::string_view> names) const {
  auto found = std::ranges::find(names, word);
  if (found == names.end()) found = std::ranges::find(names, text::lower(word), text::lower);
  if (found == names.end()) {
    fail(key, fmt::format("must be one of {}.{}", listing(names), suggestion(word, names)));
  }
  return static_cast<int>(found - names.begin());
}

std::filesystem::path Section::path(std::string_view key) const {
  if (!has(key)) return {};
  return made_absolute(key, entry(key, Value::Kind::text, "a file's path in quotes", std::nullopt));
}

std::vector<std::filesystem::path> Section::paths(std::string_view key) const {
  std::vector<std::filesystem::path> all;
  for (Value* value : texts(key, "a file's path in quotes, or a list of them in [ ]"))
    all.push_back(made_absolute(key, *value));
  return all;
}

std::filesystem::path Section::made_absolute(std::string_view key, Value& value) const {
  if (value.text.empty() || value.text.find('\0') != std::string::npos) fail(key, "must be a file's path.");
  const auto whole = std::filesystem::absolute(value.line > 0 ? origin_->folder / value.text
                                                              : std::filesystem::path(value.text));
  std::error_code error;
  const auto folder = std::filesystem::canonical(whole.parent_path(), error);
  value.text = (error ? whole : folder / whole.filename()).string();
  InputFiles::note(value.text);
  return value.text;
}

Section Section::table(std::string_view key, const Keys& known) const {
  const std::string wanted = fmt::format("a table, written [{}] or in {{ }}", name_of(key));
  return {entry(key, Value::Kind::table, wanted, Value{}), *origin_, name_of(key), known};
}

std::vector<Section> Section::tables(std::string_view key, const Keys& known) const {
  if (!has(key)) return {};
  const std::string wanted = fmt::format("a list of tables, each written [[{}]] or in {{ }}", name_of(key));
  std::vector<Section> sections;
  for (Value& item : entry(key, Value::Kind::array, wanted, std::nullopt).items) {
    if (item.kind != Value::Kind::table) fail(key, fmt::format("must be {}.", wanted));
    sections.emplace_back(item, *origin_, fmt::format("{}.{}", name_of(key), sections.size()), known);
  }
  return sections;
}

std::string Section::place(std::string_view key) const {
  constexpr std::size_t longest_shown = 120;
  const Value* value = key.empty() ? nullptr : table_->find(key);
  const int line = value != nullptr ? value->line : table_->line;
  std::string where = origin_->name;
  if (line > 0) {
    where += fmt::format(":{}", line);
  } else if (value != nullptr) {
    where += ", with --set";
  }
  const std::string shown = value != nullptr && value->kind != Value::Kind::table ? value_text(*value) : "";
  const std::string name = name_of(key);
  return fmt::format("{}: {}{}", where, name.empty() ? "the case" : name,
                     shown.empty() || shown.size() > longest_shown ? "" : " = " + shown);
}

void Section::fail(std::string_view key, std::string_view complaint) const {
  throw InputError("{} {}", place(key), complaint);
}

std::string Section::name_of(std::string_view key) const {
  return fmt::format("{}{}{}", name_, name_.empty() || key.empty() ? "" : ".", key);
}

Value& Section::entry(std::string_view key, Value::Kind kind, const std::string& wanted,
                      std::optional<Value> fallback) const {
  Value* value = table_->find(key);
  if (value == nullptr) {
    if (!fallback) fail(key, fmt::format("is missing. Give {}.", wanted));
    return table_->set(key, std::move(*fallback));
  }
  if (value->kind != kind) fail(key, fmt::format("must be {}.", wanted));
  return *value;
}

}  // namespace kaname::keys
