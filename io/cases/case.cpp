#include "io/cases/case.hpp"

#include <cctype>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/cases/override.hpp"
#include "io/cases/solver_keys.hpp"
#include "io/cases/tables.hpp"

namespace kaname::cases {
namespace {

constexpr std::uintmax_t max_case_bytes = 16 << 20;
constexpr std::size_t max_stem_bytes = 240;  // File systems allow 255, and ".csv.partial" follows.
constexpr int case_format_version = 1;

/// Escapes what would make a path, a hidden file, an option or a spreadsheet's formula, or upset Windows.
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

std::vector<Receiver> read_receivers(const Section& top) {
  std::vector<Receiver> receivers;
  std::map<std::string, std::string> lower_case_to_name;
  for (const Section& section : top.tables("receiver", {"name", "at"})) {
    const std::string name = section.text("name");
    const std::string stem = file_stem(name);
    if (stem.empty() || stem.size() > max_stem_bytes) {
      section.fail("name", fmt::format("must make a file's name of 1 to {} bytes.", max_stem_bytes));
    }
    if (const auto [other, is_new] = lower_case_to_name.emplace(lower_case(name), name); !is_new) {
      section.fail("name", fmt::format("would share a file with the earlier receiver '{}'. Rename one; "
                                       "letter case is not enough.",
                                       other->second));
    }
    const std::vector<double> at = section.numbers("at", 2, 3, coordinate_range);
    const bool on_top = at.size() == 2;
    receivers.push_back({name, stem, {at[0], at[1], on_top ? 0 : at[2]}, on_top, section.place("at")});
  }
  return receivers;
}

std::string read_once(const parallel::Communicator& comm, const std::filesystem::path& path) {
  std::string text;
  comm.on_root([&] { text = read_file(path, max_case_bytes); });
  comm.broadcast(text);
  return text;
}

Case parse_together(const parallel::Communicator& comm, std::string_view text,
                    const std::filesystem::path& folder, const Overrides& overrides,
                    const std::string& name) {
  Case input{.name = name, .document = parse_document(text, name)};
  for (const std::string& assignment : overrides) apply_override(input.document, assignment);
  const Origin origin{name, folder, [&](const auto& path) { return read_once(comm, path); }};
  const Section top(input.document, origin, "",
                    {"title", "material", "damping", "ground", "box", "buildings", "tunnel", "station",
                     "pile", "mesh", "motion", "boundary", "source", "time", "solver", "receiver", "output"});
  input.title = top.text("title", std::filesystem::path(name).stem().string());
  read_materials(top, input);
  read_geometry(top, input);
  read_loads(top, input);
  input.solver = read_solver(top);
  input.receivers = read_receivers(top);
  input.fields_every = top.table("output", {"fields_every"}).optional_number("fields_every", interval_range);
  return input;
}

}  // namespace

std::vector<std::string> Case::material_names() const {
  std::vector<std::string> names;
  names.reserve(materials.size());
  for (const fem::Material& material : materials) names.push_back(material.name);
  return names;
}

Case parse_case(std::string_view text, const std::filesystem::path& folder, const Overrides& overrides,
                const std::string& name) {
  return parse_together(parallel::Communicator::self(), text, folder, overrides, name);
}

Case read_case(const std::filesystem::path& path, const Overrides& overrides) {
  return read_case(parallel::Communicator::self(), path, overrides);
}

Case read_case(const parallel::Communicator& comm, const std::filesystem::path& path,
               const Overrides& overrides) {
  return parse_together(comm, read_once(comm, path), path.parent_path(), overrides, path.string());
}

std::string case_as_run(const Case& input, int steps, const linear::Settings& settings) {
  Value document = input.document;
  document.set("solver", solver_table(settings));
  if (!input.duration) document.find("time")->set("duration", Value::of(steps * input.step));
  return fmt::format("{} (version {}, case format {}).\n{}", as_run_heading, KANAME_VERSION,
                     case_format_version, document_text(document));
}

}  // namespace kaname::cases
