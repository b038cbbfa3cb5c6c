#include "io/meshes/deck.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/meshes/numbered_mesh.hpp"
#include "io/text/cells.hpp"
#include "io/text/lines.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::meshes {
namespace {

constexpr std::size_t max_include_depth = 16, max_files = 1000;

std::string as_keyword(std::string_view text) {
  std::string word = text::upper(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  return word;
}

/// Abaqus lets a word be cut short. Gives the first of `words` that starts so, or else the word itself.
std::string spelled_out(std::string word, std::size_t least, std::initializer_list<std::string_view> words) {
  const auto* whole = std::ranges::find_if(words, [&](std::string_view w) { return w.starts_with(word); });
  return word.size() >= least && whole != words.end() ? std::string(*whole) : std::move(word);
}

std::string as_parameter(std::string_view text) {
  return spelled_out(as_keyword(text), 1,
                     {"ELSET", "GENERATE", "INPUT", "INSTANCE", "NAME", "PART", "SYSTEM", "TYPE"});
}

/// A comma at the end continues a keyword line, but some programs also leave one before the data, which may
/// be the names of sets.
bool holds_parameters(std::string_view line) {
  if (line.empty() || std::isalpha(static_cast<unsigned char>(line[0])) == 0) return false;
  const auto is_flag = [](std::string_view word) {
    return text::is_one_of(spelled_out(as_keyword(word), 1, {"GENERATE", "INTERNAL", "UNSORTED"}),
                           {"GENERATE", "INTERNAL", "UNSORTED", ""});
  };
  return line.find('=') != std::string_view::npos || std::ranges::all_of(text::words(line, ","), is_flag);
}

// Unlike those of a table, quotes may start within a field: NAME="a, b".
void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  bool quoted = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') quoted = !quoted;
    if (end < line.size() && (quoted || line[end] != ',')) continue;
    fields.push_back(text::unquoted(trimmed(line.substr(start, end - start))));
    start = end + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

bool could_be_element(const std::vector<std::string_view>& fields) {
  const auto is_count = [](std::string_view field) { return text::parse<std::int64_t>(field) > 0; };
  return fields.size() >= 5 && std::all_of(fields.begin(), fields.begin() + 5, is_count);
}

}  // namespace

void Deck::Source::pass_line() {
  std::string_view rest = std::string_view(content).substr(position);
  text::take_line(rest);
  position = content.size() - rest.size();
  ++line;
}

Deck::Deck(const std::filesystem::path& path, char marker) : marker_(marker) { open(path); }

std::string Deck::keyword_of(std::string_view line, char marker) {
  if (!line.starts_with(marker)) return {};
  return spelled_out(as_keyword(line.substr(1, line.find(',') - 1)), 4,
                     {"ELEMENT", "ELSET", "INCLUDE", "INSTANCE", "SYSTEM"});
}

void Deck::open(const std::filesystem::path& path) {
  Source source{file_names_.size(), read_file(path, max_file_size - bytes_read_)};
  source.position = source.content.size() - without_byte_order_mark(source.content).size();
  bytes_read_ += source.content.size();
  file_names_.push_back(path.string());
  sources_.push_back(std::move(source));
}

void Deck::include(const Parameters& parameters) {
  const auto input = parameters.find("INPUT");
  if (input == parameters.end()) fail("the file to include is not named. Add INPUT=FILE.");
  if (sources_.size() > max_include_depth || file_names_.size() > max_files) {
    fail(fmt::format("includes may be {} deep and {} in all. Check that no file includes itself.",
                     max_include_depth, max_files));
  }
  std::string name = input->second;
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path folder = std::filesystem::absolute(file_names_[0]).parent_path();
  std::error_code error;
  const std::filesystem::path inside = std::filesystem::relative(folder / name, folder, error);
  if (inside.empty() || *inside.begin() == "..") {
    fail(fmt::format("the included file {} is outside the mesh's folder. Copy it into that folder.",
                     quote(name)));
  }
  open(folder / inside);
}

std::string_view Deck::peek_in_source() {
  Source& source = sources_.back();
  while (source.position < source.content.size()) {
    const std::string_view rest = std::string_view(source.content).substr(source.position);
    const std::string_view line = trimmed(text::first_line(rest));
    const bool comment = (line.size() > 1 && line[0] == marker_ && line[1] == marker_) ||
                         (marker_ == '!' && line.starts_with('#'));
    if (!comment && line.find_first_not_of(", \t") != std::string_view::npos) return line;
    source.pass_line();
  }
  return {};
}

std::string_view Deck::peek() {
  while (true) {
    const std::string_view line = peek_in_source();
    if (line.empty() && sources_.size() > 1) {
      sources_.pop_back();
    } else if (keyword_of(line, marker_) == "INCLUDE") {
      include(take_parameters());
    } else {
      return line;
    }
  }
}

void Deck::take_line() {
  Source& source = sources_.back();
  source.pass_line();
  last_file_ = source.file;
  last_line_ = source.line;
}

Deck::Parameters Deck::take_parameters() {
  Parameters parameters;
  for (std::string_view line = peek_in_source();;) {
    take_line();
    split_fields(line, fields_);
    for (const std::string_view field : fields_) {
      const std::size_t equals = field.find('=');
      parameters[as_parameter(field.substr(0, equals))] =
          equals == std::string_view::npos ? "" : text::unquoted(trimmed(field.substr(equals + 1)));
    }
    if (!line.ends_with(',')) return parameters;
    line = peek_in_source();
    if (!holds_parameters(line)) return parameters;
  }
}

void Deck::check_unread_data() {
  const std::string type = text::upper(parameter("TYPE").value_or(""));
  const bool may_be_elements =
      follows_elements_ || keyword_.starts_with("ELEM") || type.starts_with("C3D") || type.starts_with("34");
  const bool lists_numbers =
      keyword_.starts_with("NSE") || text::is_one_of(keyword_, {"NGROUP", "SGROUP", "USERELEMENT"});
  if (!next_data() || !may_be_elements || lists_numbers || !could_be_element(fields_)) return;
  fail(fmt::format(
      "this looks like an element, but the keyword above it is {0}, so it would be left out. Write "
      "`{1}ELEMENT, TYPE=` there, or start a comment with {1}{1}.",
      quote(marker_ + keyword_), marker_));
}

bool Deck::skip_to_elements() {
  for (;; sources_.pop_back()) {
    for (std::string_view line = peek_in_source(); !line.empty(); line = peek_in_source()) {
      take_line();
      split_fields(line, fields_);
      if (keyword_of(line, marker_) == "ELEMENT" || could_be_element(fields_)) return true;
    }
    if (sources_.size() == 1) return false;
  }
}

bool Deck::next_keyword() {
  check_unread_data();
  std::string_view line = peek();
  for (; !line.empty() && line[0] != marker_; line = peek()) take_line();
  if (line.empty()) return false;
  keyword_ = keyword_of(line, marker_);
  follows_elements_ |= keyword_ == "ELEMENT";
  parameters_ = take_parameters();
  if (parameter("INPUT") && (keyword_ == "NODE" || keyword_ == "ELEMENT" || keyword_ == "EGROUP"))
    include(parameters_);
  return true;
}

std::optional<std::string> Deck::parameter(const std::string& name) const {
  const auto entry = parameters_.find(name);
  return entry == parameters_.end() ? std::nullopt : std::optional(entry->second);
}

std::string Deck::required_parameter(const std::string& name) const {
  std::string value = parameter(name).value_or("");
  if (value.empty()) fail(fmt::format("{}{} has no {}=. Add it.", marker_, keyword_, name));
  return value;
}

bool Deck::next_data() {
  const std::string_view line = peek();
  if (line.empty() || line[0] == marker_) return false;
  follows_elements_ = keyword_ == "ELEMENT";
  take_line();
  split_fields(line, fields_);
  return true;
}

std::int64_t Deck::integer(std::size_t field) const {
  const std::string_view word = field < fields_.size() ? fields_[field] : "";
  const std::optional<std::int64_t> value = text::parse<std::int64_t>(word);
  if (!value || *value < 0)
    fail(fmt::format("{} stands where a whole number should. Separate values with commas.", quote(word)));
  return *value;
}

double Deck::real(std::size_t field) const {
  if (field >= fields_.size() || fields_[field].empty()) return 0;
  const std::optional<double> value = text::to_number(fields_[field]);
  if (!value || !std::isfinite(*value)) {
    fail(
        fmt::format("{} stands where a finite number should. Separate values with commas, and write decimals "
                    "with a point.",
                    quote(fields_[field])));
  }
  return *value;
}

std::string Deck::place() const { return fmt::format("{}, line {}", file_names_[last_file_], last_line_); }

void Deck::fail(std::string_view message) const { throw InputError("{}: {}", place(), message); }

}  // namespace kaname::meshes
