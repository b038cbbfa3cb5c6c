#include <algorithm>
#include <map>

#include "io/records/conventions.hpp"
#include "io/records/formats.hpp"
#include "io/records/limits.hpp"

// COSMOS Strong Motion Data Format 1.20: text lines, integers, reals, comments and samples, for each channel.
namespace kaname::records {
namespace {

bool starts_cosmos_header(std::string_view line) {
  return mentions(line, "(format v") && mentions(line, "text lines");
}

/// The count with which `line` starts, which is at most `most`.
std::size_t cosmos_count(const Lines& text, std::size_t line, std::string_view piece, std::size_t most) {
  const double count = leading_number(piece).value_or(-1);
  if (count >= 0 && count <= most) return static_cast<std::size_t>(count);
  text.fail(line, "'{}' does not count what follows it. Get a complete, unedited copy.", excerpt(text[line]));
}

/// The numbers that a line such as "100 Real-header values ... Format= (6F13.6)" heads. Moves `line` past
/// them.
std::vector<double> read_cosmos_block(const Lines& text, std::size_t& line) {
  const std::size_t heading = line++, count = cosmos_count(text, heading, text[heading], max_samples);
  const std::string format = lower(after(text[heading], "format").value_or(""));
  const std::size_t letter = std::min(format.find_first_of("ifeg"), format.size() - 1);
  const double width =
      format.empty() ? 0 : leading_number(std::string_view(format).substr(letter + 1)).value_or(0);
  if (!(width >= 1 && width <= 80))
    text.fail(heading, "there is no format such as (8F10.5). Get an unedited copy.");
  std::vector<double> values;
  for (; values.size() < count && line < text.size() && !mentions(text[line], "end-of-data"); ++line) {
    for (const double value : text.fields(line, line + 1, static_cast<std::size_t>(width)))
      values.push_back(value);
  }
  check_count(text, heading, count, Channel{.samples = values});
  return values;
}

struct CosmosHeader {
  // The format's own numbers, from 1.
  enum Integer { stage = 1, parameter, unit_code, year = 40, month = 42, day, hour, minute, azimuth = 54 };
  enum Real { second = 30, raw_step = 34, step_in_ms = 62, peak = 64 };

  std::size_t line = 0;
  std::vector<double> integers, reals;
  double unknown = -999;
  std::string code;  ///< SEED's, if a comment gives it.

  double operator[](Integer index) const { return integers[index - 1]; }
  double operator[](Real index) const { return reals[index - 1]; }
};

CosmosHeader read_cosmos_header(const Lines& text, std::size_t& line) {
  CosmosHeader header{line};
  line += cosmos_count(text, line, after(text[line], " with").value_or(""), text.size());
  if (const auto stated = text.find("unspecified:", header.line, line))
    header.unknown = text.number_after(*stated, "unspecified:");
  header.integers = read_cosmos_block(text, line);
  header.reals = read_cosmos_block(text, line);
  if (header.integers.size() < CosmosHeader::azimuth || header.reals.size() < CosmosHeader::peak)
    text.fail(header.line, "the COSMOS header that starts here has too few values. Get an unedited copy.");
  const double stage = header[CosmosHeader::stage], parameter = header[CosmosHeader::parameter];
  if (stage > 2 || parameter > 3) {
    text.fail(
        header.line,
        "this is a spectrum, or a sensor that records no ground motion. Use a V2 file of acceleration.");
  }
  const std::size_t comments = cosmos_count(text, line, text[line], text.size());
  if (const auto named = text.find("<scnl>", line, line + 1 + comments)) {
    const auto parts = words(after(text[*named], "<scnl>").value_or(""), ". ");
    if (parts.size() > 1) header.code = parts[1];
  }
  line += 1 + comments;
  return header;
}

/// Azimuths run from 1 to 360. Other values are codes, or say that the direction is unknown.
void set_cosmos_direction(const CosmosHeader& header, Channel& channel) {
  const double azimuth = header[CosmosHeader::azimuth];
  channel.name = header.code;
  if (azimuth >= 1 && azimuth <= 360) {
    channel.name = fmt::format("{}Deg", azimuth);
  } else if (azimuth == 400 || azimuth == 401) {
    channel.name = azimuth == 400 ? "Up" : "Down";
  }
  channel.direction = direction_from_name(channel.name);
}

/// From "units=cm/sec2(04)", which the header's code must not contradict.
void set_cosmos_unit(const Lines& text, std::size_t line, const CosmosHeader& header, Channel& channel) {
  static const std::map<double, std::string_view> code_to_unit{{2, "g"},  {4, "gal"},   {5, "cm/s"},
                                                               {6, "cm"}, {7, "in/s2"}, {8, "in/s"},
                                                               {9, "in"}, {10, "gal"},  {11, "mg"}};
  const auto written = words(after(text[line], "units").value_or(""), "=(,");
  set_unit(channel, written.empty() ? "" : written[0]);
  const auto coded = code_to_unit.find(header[CosmosHeader::unit_code]);
  if (coded == code_to_unit.end()) {
    if (!channel.to_si && header[CosmosHeader::parameter] > 1) channel.quantity = Quantity::velocity;
    return;
  }
  Channel expected;
  set_unit(expected, coded->second);
  if (channel.unit.empty()) set_unit(channel, coded->second);
  if (channel.to_si && channel.quantity == expected.quantity && channel.unit != expected.unit) {
    text.fail(line, "the unit is {} here, but {} in the integer header. Correct one.", channel.unit,
              expected.unit);
  }
}

Channel read_cosmos_series(const Lines& text, std::size_t& line, const CosmosHeader& header) {
  using enum CosmosHeader::Integer;
  using enum CosmosHeader::Real;
  Channel channel{.dt = header[step_in_ms] / 1000, .raw = header[stage] != 2};
  if (channel.raw && header[step_in_ms] == header.unknown) channel.dt = header[raw_step];
  set_cosmos_direction(header, channel);
  set_cosmos_unit(text, line, header, channel);
  set_date(channel, header[year], header[month], header[day], header[hour], header[minute],
           std::max(0.0, header[second]));
  const std::size_t heading = line;
  channel.samples = read_cosmos_block(text, line);
  if (const auto lost = std::ranges::find(channel.samples, header.unknown);
      channel.to_si && lost != channel.samples.end()) {
    text.fail(heading, "sample {} is {}, the file's mark for an unknown value. Repair or cut the record.",
              lost - channel.samples.begin() + 1, header.unknown);
  }
  if (!channel.raw && channel.quantity == Quantity::acceleration && header[peak] != header.unknown)
    check_peak(text, header.line, header[peak], 0.001, channel);
  return channel;
}

}  // namespace

std::optional<Record> read_cosmos(const Lines& text) {
  std::size_t line = 0;
  const auto skip_ends = [&] {
    while (line < text.size() && (is_empty_row(text[line]) || mentions(text[line], "end-of-data"))) ++line;
    return line < text.size();
  };
  if (!skip_ends() || !starts_cosmos_header(text[line])) return {};
  Record record;
  CosmosHeader header;
  do {
    // Velocity and displacement may follow an acceleration with no header of their own.
    if (starts_cosmos_header(text[line])) {
      header = read_cosmos_header(text, line);
    } else if (!mentions(text[line], "pts")) {
      text.fail(line, "there are more samples than the header states. Get an unedited copy.");
    }
    record.channels.push_back(read_cosmos_series(text, line, header));
  } while (skip_ends() && record.channels.size() <= max_channels);
  const double stage = header[CosmosHeader::stage];
  record.format = stage == 2 ? "cosmos-v2" : stage == 0 ? "cosmos-v0" : "cosmos-v1";
  return record;
}

}  // namespace kaname::records
