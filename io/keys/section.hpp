#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/point.hpp"
#include "io/keys/document.hpp"

namespace kaname::keys {

/// The values that a number may take, ends included.
struct Range {
  double low = 0;
  double high = 0;
  std::string_view unit;  ///< Follows `high` in messages.
};

inline constexpr Range coordinate_range{-1e8, 1e8, "m"};
inline constexpr Range length_range{1e-6, 1e7, "m"};
inline constexpr Range frequency_range{1e-4, 1e6, "Hz"};
inline constexpr Range instant_range{-1e6, 1e6, "s"};
inline constexpr Range interval_range{1e-9, 1e6, "s"};

/// The case file that values come from.
struct Origin {
  std::string name;
  std::filesystem::path folder;
  std::function<std::string(const std::filesystem::path&)> read;  ///< The bytes of a file that it names.
};

/// Reads one table of a case. Every fault throws InputError with file, line, key, value and remedy. A key
/// with no fallback is required. Fallbacks and absolute paths are written into the table as they are read.
class Section {
 public:
  using Keys = std::vector<std::string_view>;

  /// Refuses keys that are not `known`; with none given, the keys are the user's own names.
  Section(Value& table, const Origin& origin, std::string name, const Keys& known);

  const Origin& origin() const { return *origin_; }
  bool has(std::string_view key) const { return table_->find(key) != nullptr; }
  bool has_text(std::string_view key) const {
    return has(key) && table_->find(key)->kind == Value::Kind::text;
  }
  bool has_table(std::string_view key) const {
    return has(key) && table_->find(key)->kind == Value::Kind::table;
  }
  bool has_list(std::string_view key) const {
    return has(key) && table_->find(key)->kind == Value::Kind::array;
  }
  /// Whether the file has this table, and not an override or a default.
  bool is_in_file() const { return table_->line > 0; }
  std::vector<std::string> keys() const;
  /// The only one of `keys` that is present.
  std::string_view one_of(const Keys& keys) const;

  double number(std::string_view key, const Range& range, std::optional<double> fallback = {}) const;
  std::optional<double> optional_number(std::string_view key, const Range& range) const;
  std::int64_t integer(std::string_view key, const Range& range, std::optional<double> fallback = {}) const;
  std::vector<double> numbers(std::string_view key, std::size_t least, std::size_t most, const Range& range,
                              const std::vector<double>& fallback = {}) const;
  Point point(std::string_view key, const Range& range = coordinate_range) const;
  std::vector<Point> points(std::string_view key, std::size_t least, std::size_t most) const;
  std::vector<std::array<double, 2>> points_in_plan(std::string_view key, std::size_t least,
                                                    std::size_t most) const;
  bool flag(std::string_view key, bool fallback) const;
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  /// The index of the value among `names`, in any letter case unless one matches exactly.
  int choice(std::string_view key, std::span<const std::string_view> names,
             std::optional<int> fallback = {}) const;
  /// The same for each item of a list, or for one word.
  std::vector<int> choices(std::string_view key, std::span<const std::string_view> names) const;
  /// A list of texts or whole numbers, or one text.
  std::vector<std::string> names(std::string_view key) const;
  /// Absolute, or empty if the key is absent.
  std::filesystem::path path(std::string_view key) const;

  /// Of one path or a list of them.
  std::vector<std::filesystem::path> paths(std::string_view key) const;
  /// An absent table is an empty one.
  Section table(std::string_view key, const Keys& known) const;
  std::vector<Section> tables(std::string_view key, const Keys& known) const;

  /// Such as `case.toml:12: time.step = 0`; the table's own place for an empty key.
  std::string place(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, std::string_view complaint) const;

 private:
  std::vector<Point> corners(std::string_view key, std::size_t axes, std::size_t least,
                             std::size_t most) const;
  /// One text, or those in a list that is not empty.
  std::vector<Value*> texts(std::string_view key, const std::string& wanted) const;
  int index_of(std::string_view key, const std::string& word, std::span<const std::string_view> names) const;
  std::filesystem::path made_absolute(std::string_view key, Value& value) const;
  std::string name_of(std::string_view key) const;
  Value& entry(std::string_view key, Value::Kind kind, const std::string& wanted,
               std::optional<Value> fallback) const;

  Value* table_;
  const Origin* origin_;
  std::string name_;
};

}  // namespace kaname::keys
