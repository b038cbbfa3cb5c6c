#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/logs/header.hpp"

namespace kaname::logs {

/// The least that a header names.
struct Needs {
  std::string_view key;
  std::string_view other;       ///< A second column, in the words of a message.
  std::string_view example;     ///< Of a header.
  bool takes_any_name = false;  ///< Then a lone word, or one such as "median", is a row like any other.
};

/// A table with named columns, as spreadsheets save it and people type it. Every fault throws InputError.
class NamedTable {
 public:
  using Row = logs::Row;

  /// A line beside the table.
  struct Note {
    int line = 0;
    std::string text;
  };

  NamedTable(std::string file, std::string_view bytes, const Headings& headings, const Needs& needs);

  const std::string& file() const { return file_; }
  const Row& header() const { return header_.names; }

  /// At least one; without blank rows, comments, notes and totals. A ditto mark is the cell above it.
  const std::vector<Row>& rows() const { return rows_; }
  /// Titles and comments.
  const std::vector<Note>& comments() const { return comments_; }
  /// Notes and totals below the header.
  const std::vector<Note>& unused_rows() const { return unused_rows_; }
  const std::vector<std::size_t>& unused_columns() const { return unused_columns_; }

  bool has(std::string_view key) const { return key_to_column_.contains(key); }
  bool states_unit(std::string_view key) const { return key_to_column_.at(key).meaning.unit != nullptr; }
  std::string_view label(std::string_view key) const { return header()[key_to_column_.at(key).index]; }

  /// Empty if the column is absent, or the cell blank or a dash.
  std::string_view text(const Row& row, std::string_view key) const;
  /// Likewise; converted from the cell's unit, or else the column's.
  std::optional<double> number(const Row& row, std::string_view key) const;

  /// What a message adds if the label of that column may stand for another, or else nothing.
  std::string rival_advice(std::string_view key) const;

  [[noreturn]] void fail(const Row& row, std::string_view complaint) const;
  /// For a header that lacks `needs.other`.
  [[noreturn]] void refuse_header(const Needs& needs) const;

 private:
  struct Column {
    std::size_t index = 0;
    Meaning meaning;
  };

  std::optional<Meaning> meaning_at(std::size_t index, const Headings& headings) const;
  void find_columns(const Headings& headings);
  Row next_row(const text::Lines& lines, std::size_t line, std::string_view required) const;
  bool is_comment(std::string_view line, const Row& row) const;
  bool is_summary(const Row& row) const;
  void add_row(std::string_view line, Row row, bool takes_any_name);
  void find_decimal_mark();

  std::string file_;
  Header header_;
  std::map<std::string_view, Column> key_to_column_;
  std::vector<std::size_t> unused_columns_;
  std::vector<Row> rows_;
  std::vector<Note> comments_, unused_rows_;
  std::string_view doubtful_marks_ = ",";  ///< Those that may part thousands in this file.
};

/// How a cell tells of a total or an average: not at all, among other words, or by all of them.
enum class Summary { no, perhaps, yes };
Summary names_summary(std::string_view cell);

}  // namespace kaname::logs
