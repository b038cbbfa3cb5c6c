#include "io/cases/outputs.hpp"

#include <cctype>

#include "core/error.hpp"
#include "io/cases/city_plan.hpp"
#include "io/cases/receiver_file.hpp"
#include "io/cases/tables.hpp"
#include "io/text/words.hpp"

namespace kaname::cases {

using keys::Section;

namespace {

/// The file stems of one kind of output, which must differ on any file system.
class FileStems {
 public:
  explicit FileStems(std::string_view kind) : kind_(kind) {}

  std::string of(const Section& section) {
    const std::string name = section.text("name");
    std::string stem = file_stem(name);
    if (stem.empty() || stem.size() > max_stem_bytes) {
      section.fail("name", fmt::format("must make a file's name of 1 to {} bytes.", max_stem_bytes));
    }
    if (const auto [other, is_new] = lower_case_to_name_.emplace(text::lower(name), name); !is_new) {
      section.fail("name",
                   fmt::format("would share a file with the earlier {} '{}'. Rename one; letter case is "
                               "not enough.",
                               kind_, other->second));
    }
    return stem;
  }

 private:
  std::string_view kind_;
  std::map<std::string, std::string> lower_case_to_name_;
};

void read_receivers(const Section& top, Case& input) {
  FileStems stems("receiver");
  for (const Section& section : top.tables("receiver", {"name", "at"})) {
    const std::string stem = stems.of(section);
    const std::vector<double> at = section.numbers("at", 2, 3, keys::coordinate_range);
    const bool on_top = at.size() == 2;
    input.receivers.push_back(
        {section.text("name"), stem, {at[0], at[1], on_top ? 0 : at[2]}, on_top, section.place("at")});
  }
}

/// Of unit length, once its part along `normal` is taken out.
Point read_direction(const Section& section, std::string_view key, const Point& normal,
                     std::string_view complaint, const std::vector<double>& fallback = {}) {
  const std::vector<double> values = section.numbers(key, 3, 3, {-1e8, 1e8}, fallback);
  const Point given{values[0], values[1], values[2]};
  const Point direction = given - dot(given, normal) * normal;
  if (norm(direction) <= 0.9 * norm(given)) section.fail(key, complaint);
  return 1 / norm(direction) * direction;
}

void read_sections(const Section& top, Case& input) {
  FileStems stems("section");
  for (const Section& section : top.tables("section", {"name", "at", "axis", "across", "size", "material"})) {
    const std::string stem = stems.of(section);
    const Point axis =
        read_direction(section, "axis", {}, "must point along the member, as [0, 0, 1] does in a wall.");
    const Point across = read_direction(
        section, "across", axis, "must point through the member's thickness, at a right angle to axis.");
    const std::vector<double> size = section.numbers("size", 2, 2, keys::length_range);
    const int material = section.has("material") ? material_at(section, "material", input) : -1;
    input.sections.push_back({section.text("name"),
                              stem,
                              {section.point("at"), axis, across, size[0], size[1], material},
                              section.place("at")});
  }
}

void read_snapshots(const Section& output, Case& input) {
  Snapshots& snapshots = input.snapshots;
  if (output.has("fields")) {
    snapshots.has = {};
    for (const int field : output.choices("fields", field_names)) snapshots.has[field] = true;
    if (input.surface_every &&
        std::count(snapshots.has.begin(), snapshots.has.begin() + stress_field, true) == 0)
      output.fail("fields",
                  "leaves nothing for surface_every, as the surface has no stress or strain. Add velocity, "
                  "or remove that key.");
    if (!input.fields_every && !input.surface_every)
      input.warnings.push_back(output.place("fields") + " has no effect without output.fields_every.");
  }
  if (!output.has("box")) return;
  const Section box = output.table("box", {"min", "max"});
  const mesh::Bounds bounds{box.point("min"), box.point("max")};
  if (std::ranges::min(bounds.max - bounds.min) <= 0)
    box.fail("max", "must exceed min in x, y and z. Note that z is up.");
  if (input.fields_every) {
    snapshots.box = bounds;
  } else {
    input.warnings.push_back(box.place("") + " has no effect without output.fields_every.");
  }
}

void read_rackings(const Section& top, Case& input) {
  FileStems stems("racking");
  for (const Section& section : top.tables("racking", {"name", "top", "bottom", "across"})) {
    const Racking racking{
        section.text("name"),
        stems.of(section),
        section.point("top"),
        section.point("bottom"),
        read_direction(section, "across", {0, 0, 1}, "must be a level direction.", {1, 0, 0}),
        section.place("")};
    if (racking.top[2] <= racking.bottom[2]) section.fail("top", "must be above bottom. Note that z is up.");
    input.rackings.push_back(racking);
  }
}

/// Flat layers and nothing else have a profile unasked.
void read_profiles(const Section& top, Case& input) {
  FileStems stems("profile");
  for (const Section& section : top.tables("profile", {"name", "at"})) {
    const std::string stem = stems.of(section);
    input.profiles.push_back({section.text("name"), stem, point_in_plan(section, "at"), section.place("at")});
  }
  const std::optional<mesh::Layout>& layout = input.mesh.layout;
  if (top.has("profile") || !layout || !layout->boxes.empty() || !input.sources.empty() ||
      input.defaults == Defaults::of_0_1)
    return;
  // Off the middle, where many elements meet.
  input.profiles.push_back({"column", "column", {0.47 * layout->size[0], 0.44 * layout->size[1]}});
}

}  // namespace

std::string file_stem(std::string_view name) {
  std::string stem;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const auto among = [&](std::string_view set) { return set.find(c) != std::string_view::npos; };
    const bool unsafe =
        std::iscntrl(byte) != 0 || among("/\\:*?\"'`$<>|%") || (stem.empty() && among(".-=+@~ "));
    stem += unsafe ? fmt::format("%{:02X}", int{byte}) : std::string(1, c);
  }
  return stem;
}

void read_outputs(const Section& top, Case& input) {
  const Section output = top.table("output", {"fields_every", "surface_every", "checkpoint_every", "cutoff",
                                              "fields", "box", "receivers", "foundations"});
  input.cut_off = output.optional_number("cutoff", {0, keys::frequency_range.high, "Hz"});
  if (!input.cut_off && input.defaults == Defaults::of_0_1) input.cut_off = 0;
  input.fields_every = output.optional_number("fields_every", keys::interval_range);
  input.surface_every = output.optional_number("surface_every", keys::interval_range);
  input.checkpoint_every = output.optional_number("checkpoint_every", keys::interval_range);
  read_snapshots(output, input);
  read_receivers(top, input);
  if (output.has("receivers")) read_receiver_file(output, input);
  read_sections(top, input);
  read_rackings(top, input);
  read_profiles(top, input);
  if (output.has("foundations")) input.foundations = output.names("foundations");
}

}  // namespace kaname::cases
