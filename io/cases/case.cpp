#include "io/cases/case.hpp"

#include <cmath>
#include <iostream>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/input_files.hpp"
#include "io/cases/outputs.hpp"
#include "io/cases/solver_keys.hpp"
#include "io/cases/tables.hpp"
#include "io/keys/override.hpp"

namespace kaname::cases {
namespace {

constexpr std::uintmax_t max_case_bytes = 16 << 20;
constexpr int case_format_version = 1;

std::string read_once(const parallel::Communicator& comm, const std::filesystem::path& path) {
  std::string text;
  comm.on_root([&] { text = read_file(path, max_case_bytes); });
  comm.broadcast(text);
  return text;
}

std::string read_standard_input() {
  std::string text(max_case_bytes + 1, '\0');
  text.resize(std::cin.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > max_case_bytes) throw InputError("a case may have at most {} bytes.", max_case_bytes);
  return text;
}

/// A case that 0.1 wrote for a result folder spells out all the defaults that there were.
Defaults read_defaults_release(const keys::Section& top, std::string_view text, Defaults usual,
                               std::vector<std::string>& warnings) {
  const bool was_run_by_0_1 = usual != Defaults::of_0_1 && !top.has("defaults") &&
                              text.starts_with(fmt::format("{} (version 0.1.", as_run_heading));
  if (was_run_by_0_1) {
    warnings.push_back(
        top.origin().name +
        ": repeats a run of kaname 0.1, and so has its defaults. For today's, add defaults = \"0.2\".");
    usual = Defaults::of_0_1;
  }
  return static_cast<Defaults>(top.choice("defaults", defaults_names, static_cast<int>(usual)));
}

Case parse_together(const parallel::Communicator& comm, std::string_view text,
                    const std::filesystem::path& folder, const Overrides& overrides, const std::string& name,
                    Defaults usual) {
  Case input{.name = name, .document = keys::parse_document(text, name), .folder = folder};
  input.written_geometry = keys::apply_overrides(input.document, overrides, input.warnings);
  const keys::Origin origin{name, folder, [&](const auto& path) { return read_once(comm, path); }};
  const keys::Section top(
      input.document, origin, "",
      {"title",    "defaults", "material", "damping", "ground",   "box",    "buildings", "tunnel",
       "station",  "pile",     "mesh",     "motion",  "boundary", "source", "time",      "solver",
       "receiver", "section",  "racking",  "profile", "output",   "gravity"});
  input.title = top.text("title", std::filesystem::path(name).stem().string());
  input.defaults = read_defaults_release(top, text, usual, input.warnings);
  read_materials(top, input);
  read_geometry(top, input);
  read_sticks(top, input);
  read_loads(top, input);
  input.solver = read_solver(top, input.defaults == Defaults::of_0_1 ? std::optional(1e-7) : std::nullopt);
  read_outputs(top, input);
  return input;
}

}  // namespace

std::vector<std::string> Case::material_names() const {
  std::vector<std::string> names;
  names.reserve(materials.size());
  for (const materials::Material& material : materials) names.push_back(material.name);
  return names;
}

long long Case::steps_in(std::optional<double> interval) const {
  return interval ? std::max(1LL, std::llround(*interval / step)) : 0;
}

Case parse_case(std::string_view text, const std::filesystem::path& folder, const Overrides& overrides,
                const std::string& name) {
  return parse_together(parallel::Communicator::self(), text, folder, overrides, name, latest_defaults);
}

Case read_case(const std::filesystem::path& path, const Overrides& overrides) {
  return read_case(parallel::Communicator::self(), path, overrides);
}

Case read_case(const parallel::Communicator& comm, const std::filesystem::path& path,
               const Overrides& overrides, Defaults usual) {
  return parse_case(comm, load_case(comm, path), overrides, usual);
}

CaseText load_case(const parallel::Communicator& comm, const std::filesystem::path& path) {
  if (path != "-") return {read_once(comm, path), path};
  CaseText written;
  comm.on_root([&] { written.text = read_standard_input(); });
  comm.broadcast(written.text);
  return written;
}

Case parse_case(const parallel::Communicator& comm, const CaseText& written, const Overrides& overrides,
                Defaults usual) {
  if (comm.is_root()) InputFiles::note(written.file);
  return parse_together(comm, written.text, written.file.parent_path(), overrides,
                        written.file.empty() ? "case" : written.file.string(), usual);
}

Overrides overrides_for_saved_mesh(const MeshSpec& spec, const std::filesystem::path& file) {
  Overrides all{"mesh.file=" + file.string()};
  if (spec.metres_per_unit != 1) all.emplace_back("mesh.units=m");
  if (!spec.group_to_material.empty()) all.emplace_back("mesh.materials={}");
  if (spec.refine > 0) all.emplace_back("mesh.refine=0");
  if (spec.refine_to) all.emplace_back("mesh.refine_to=0");
  if (spec.tile != std::array{1, 1}) all.emplace_back("mesh.tile=[1,1]");
  return all;
}

std::string case_as_run(const Case& input, int steps, const multigrid::Settings& settings) {
  keys::Value document = input.document;
  document.set("solver", solver_table(settings));
  if (!input.duration) document.find("time")->set("duration", keys::Value::of(steps * input.step));
  return fmt::format("{} (version {}, case format {}).\n{}", as_run_heading, KANAME_VERSION,
                     case_format_version, keys::document_text(document));
}

}  // namespace kaname::cases
