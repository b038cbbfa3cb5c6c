#include "io/grids/columns.hpp"

#include <algorithm>

#include "io/grids/units.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::grids {
namespace {

constexpr std::string_view axis_names = "xyz";

/// A line above the points.
struct Heading {
  std::int64_t number = 0;
  std::string_view line;
  std::vector<Label> labels;

  std::ptrdiff_t known() const {
    return std::ranges::count_if(labels, [](const Label& label) { return label.axis >= 0; });
  }
  bool names_both_directions() const {
    return std::ranges::count(labels, 0, &Label::axis) > 0 && std::ranges::count(labels, 1, &Label::axis) > 0;
  }
};

Heading heading_of(const GridText& source) {
  Heading heading{source.line_number(), source.line()};
  for (const std::string_view cell : text::split_row(source.line())) heading.labels.push_back(label_of(cell));
  return heading;
}

/// Tabs may also stand in for blanks, several at a time, and commas between blanks are decimal ones.
char point_separator(std::string_view line) {
  const char separator = text::separator_of(line);
  if (separator == ';' || separator == ' ') return separator;
  const text::Cells row = text::split_at(line, ' ');
  const auto is_value = [](std::string_view cell) { return text::to_number(cell) || is_gap_word(cell); };
  const bool fits = row.size() == 3 || (row.size() > 3 && separator == ',');
  return fits && std::ranges::all_of(row, is_value) ? ' ' : separator;
}

bool is_point(std::string_view line, bool follows_header) {
  if (text::is_comment(line)) return false;
  const text::Cells row = text::split_at(line, point_separator(line));
  const auto numbers =
      std::ranges::count_if(row, [](std::string_view cell) { return text::to_number(cell).has_value(); });
  const auto gaps = std::ranges::count_if(row, is_gap_word);
  return numbers >= 2 && (follows_header || 2 * numbers > std::ssize(row) - gaps);
}

/// The line of the first labels for x and y, or 0 if a line that starts with a number comes before them.
std::int64_t find_labels(GridText source) {
  while (source.next() && source.line_number() <= max_header_lines) {
    const Heading heading = heading_of(source);
    if (heading.names_both_directions()) return heading.number;
    const auto first = std::ranges::find_if_not(heading.labels, &std::string_view::empty, &Label::written);
    if (is_point(heading.line, false) && first != heading.labels.end() && text::to_number(first->written))
      break;
  }
  return 0;
}

[[noreturn]] void refuse_title_or_labels(const Heading& heading, const GridText& source) {
  source.fail(
      heading.number,
      fmt::format("'{}' may be a title, or labels that give the columns another order. Put a line below "
                  "it that labels each of them, as `x y z` or `y x z`.",
                  text::excerpt(heading.line)));
}

/// By label, and the rest in the order x, y, z if there are just three.
std::array<std::size_t, 3> place_axes(const Heading& header, const GridText& source, TextGrid& grid) {
  const std::vector<Label>& labels = header.labels;
  std::array<std::size_t, 3> places{};
  std::size_t spare = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto rank = [&](const Label& label) { return label.axis == axis ? label.rank : 0; };
    const auto best = std::ranges::max_element(labels, {}, rank);
    if (rank(*best) > 0) {
      if (const auto rival = std::ranges::find(best + 1, labels.end(), best->rank, rank);
          rival != labels.end()) {
        source.fail(
            header.number,
            fmt::format("both '{}' and '{}' could be {}. Rename or remove one of them.",
                        text::excerpt(best->written), text::excerpt(rival->written), axis_names[axis]));
      }
      places[axis] = best - labels.begin();
      continue;
    }
    while (spare < labels.size() && (labels[spare].axis >= 0 || labels[spare].written.empty())) ++spare;
    if (!text::is_utf8(header.line) && (axis < 2 || labels.size() > 3))
      source.fail(header.number,
                  "the labels are not UTF-8. Save the file as UTF-8, or label the columns x, y and z.");
    if (spare == labels.size() ||
        std::ranges::count_if(labels, [](const Label& label) { return !label.written.empty(); }) != 3) {
      source.fail(header.number, fmt::format("no label says which column is {}. Label it {}.",
                                             axis == 2 ? "the height" : axis_names.substr(axis, 1),
                                             axis == 2 ? "`z (m)` or `z (ft)`" : axis_names.substr(axis, 1)));
    }
    places[axis] = spare++;
  }
  if ((labels[places[0]].axis < 0) != (labels[places[1]].axis < 0) && !std::ranges::is_sorted(places))
    refuse_title_or_labels(header, source);
  if (std::ranges::any_of(label_words(labels[places[2]].written), [](const std::string& word) {
        return text::is_one_of(word, {"depth", "bgl"});
      }))
    source.fail(header.number,
                "the grid gives depths, but it needs elevations, with z up. Convert them, and label them z.");
  if (labels[places[0]].axis < 0 && labels[places[1]].axis < 0) {
    grid.warnings.push_back(
        fmt::format("{}: line {}: the labels '{}' are not known, so the first column is taken as east. If it "
                    "is north, label them y and x.",
                    source.name(), header.number, text::excerpt(header.line)));
  }
  if (const Label& height = labels[places[2]]; height.axis < 0 && grid.warnings.empty()) {
    grid.warnings.push_back(fmt::format(
        "{}: line {}: the column '{}' is taken as the height. If it is that, label it `z (m)` or `z (ft)`.",
        source.name(), header.number, text::excerpt(height.written)));
  }
  grid.is_in_degrees = labels[places[0]].is_angle && labels[places[1]].is_angle;
  return places;
}

/// From the header, or from a row of units below it.
void read_units(const Heading& row, const Columns& columns, const GridText& source, TextGrid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (columns.of_axis[axis] >= row.labels.size()) continue;
    const std::string_view written = row.labels[columns.of_axis[axis]].written;
    const std::optional<double> metres = metres_named_in(written);
    std::optional<double>& unit = axis == 2 ? grid.metres_per_height : grid.metres_per_coordinate;
    if (metres && unit && unit != metres)
      source.fail(row.number,
                  fmt::format("'{}' contradicts the unit before it. Give x and y one unit, and z one.",
                              text::excerpt(written)));
    if (metres) unit = metres;
    if (axis == 2 && !metres && grid.warnings.empty() &&
        written.find_first_of("([") != std::string_view::npos) {
      grid.warnings.push_back(
          fmt::format("{}: line {}: '{}' names no unit that is known. Label it `z (m)` or `z (ft)`.",
                      source.name(), row.number, text::excerpt(written)));
    }
  }
}

bool is_row_of_units(const Heading& row) {
  return row.known() == 0 &&
         std::ranges::all_of(row.labels,
                             [](const Label& label) { return label_words(label.written).size() <= 3; }) &&
         std::ranges::any_of(row.labels,
                             [](const Label& label) { return metres_named_in(label.written).has_value(); });
}

/// The columns of the first point: without the empty cells at its end, and with them.
struct Width {
  std::size_t least = 0, most = 0;

  bool fits(const Heading& heading) const {
    return heading.labels.size() >= least && heading.labels.size() <= std::max<std::size_t>(most, 3);
  }
};

/// The last of the lines that look most like a header. Null if all are titles.
Heading* find_header(std::vector<Heading>& headings, const Width& width) {
  if (headings.empty()) return nullptr;
  const bool ends_in_units = headings.size() > 1 && is_row_of_units(headings.back()) &&
                             headings.end()[-2].labels.size() == width.least;
  const Heading& last = headings.end()[ends_in_units ? -2 : -1];
  const auto likeness = [&](const Heading& one) {
    const bool is_comment = text::is_comment(one.line);
    if (one.names_both_directions()) return !width.fits(one) ? 2 : is_comment ? 3 : 4;
    if (one.known() >= 2) return width.fits(one) ? 1 : 0;
    return &one == &last && one.labels.size() == width.least && (ends_in_units || !is_comment) ? 1 : 0;
  };
  Heading& best = *std::ranges::max_element(headings.rbegin(), headings.rend(), {}, likeness);
  return likeness(best) > 0 ? &best : nullptr;
}

/// Prose such as "# columns: y x z, in metres" still gives their order, unlike "North East Quay elevation".
void keep_axes_of_prose(Heading& header, std::size_t columns, GridText& source) {
  if (columns > 3) {
    source.fail(header.number,
                fmt::format("there are {} labels, but line {} has {} values. Give each column one label.",
                            header.labels.size(), source.line_number(), columns));
  }
  std::erase_if(header.labels, [](const Label& label) { return label.axis < 0; });
  const auto is_everyday_word = [](const Label& label) {
    return (text::mentions(label.written, "north") || text::mentions(label.written, "east")) &&
           !text::mentions(label.written, "ing");
  };
  if (header.labels.size() != 3 || (std::ranges::any_of(header.labels, is_everyday_word) &&
                                    !std::ranges::is_sorted(header.labels, {}, &Label::axis)))
    refuse_title_or_labels(header, source);
  source.pass_title(header.number, header.line);
}

void refuse_other_formats(const std::vector<Heading>& headings, const GridText& source) {
  for (const Heading& heading : headings) {
    const bool is_surfer = trimmed(heading.line) == "DSAA";
    if (!is_surfer && !heading.line.starts_with("cols:")) continue;
    throw InputError(
        "{}: is a {} grid, a format that is not read. A grid must be XYZ text, ESRI ASCII or GeoTIFF. "
        "Convert it, as gdal_translate does.",
        source.name(), is_surfer ? "Surfer" : "GRASS");
  }
}

void check_is_no_point(const Heading& title, const Columns& columns, const GridText& source) {
  const auto is_number = [&](std::size_t column) {
    return column < title.labels.size() && text::to_number(title.labels[column].written);
  };
  if (is_point(title.line, false) && is_number(columns.of_axis[0]) && is_number(columns.of_axis[1]))
    source.fail(title.number,
                "this may be a point, but it is above the labels. Move it below them, or start it with #.");
}

[[noreturn]] void refuse_headings(const std::vector<Heading>& headings, const GridText& source) {
  if (headings.empty()) throw InputError("{}: is empty. Export the grid again.", source.name());
  const auto header = std::ranges::find_if(headings, [](const Heading& one) { return one.known() >= 2; });
  if (header == headings.end()) {
    source.fail(headings.back().number,
                fmt::format("'{}' is no row of plain numbers for x, y and z, and none comes before it. A "
                            "grid must be XYZ text, ESRI ASCII or GeoTIFF.",
                            text::excerpt(headings.back().line)));
  }
  if (header + 1 == headings.end())
    source.fail(header->number, "no points follow the header. Export the grid again.");
  source.fail(
      header[1].number,
      fmt::format(
          "'{}' is no row of plain numbers. Save them with no units, brackets or marks for thousands.",
          text::excerpt(header[1].line)));
}

}  // namespace

Columns read_columns(GridText& source, TextGrid& grid) {
  std::vector<Heading> headings;
  const std::int64_t labels_line = find_labels(source);
  for (bool follows_header = false;; follows_header |= headings.back().known() >= 2) {
    if (!source.next() || source.line_number() > max_header_lines) refuse_headings(headings, source);
    if (source.line_number() > labels_line && is_point(source.line(), follows_header)) break;
    headings.push_back(heading_of(source));
  }
  Columns columns{.separator = point_separator(source.line())};
  text::Cells first = text::split_at(source.line(), columns.separator);
  const std::size_t most = first.size();
  drop_empty_end(first);
  const Width width{first.size(), most};

  Heading* const header = find_header(headings, width);
  if (first.size() != 3 && labels_line == 0) refuse_other_formats(headings, source);
  if (header == nullptr) {
    const std::size_t margin = std::ranges::find_if_not(first, &std::string_view::empty) - first.begin();
    if (first.size() > margin + 3) {
      source.fail(
          fmt::format("there are {} columns, and no header says which is the height. Add one that labels "
                      "them, with x, y and z among the labels.",
                      first.size() - margin));
    }
    columns.of_axis = {margin, margin + 1, margin + 2};
    columns.width = margin + 3;
  } else {
    if (!width.fits(*header)) keep_axes_of_prose(*header, first.size(), source);
    columns.of_axis = place_axes(*header, source, grid);
    columns.width = header->labels.size();
    columns.labels = header->labels;
  }
  for (const Heading& heading : headings) {
    const bool gives_units = header != nullptr && &heading > header &&
                             heading.labels.size() <= columns.width && heading.labels.size() > 2 &&
                             is_row_of_units(heading);
    if (&heading == header || gives_units) {
      read_units(heading, columns, source, grid);
    } else {
      check_is_no_point(heading, columns, source);
      source.pass_title(heading.number, heading.line);
    }
  }
  return columns;
}

}  // namespace kaname::grids
