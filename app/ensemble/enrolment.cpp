#include "app/ensemble/enrolment.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "app/ensemble/dealing.hpp"
#include "app/ensemble/draws.hpp"
#include "app/ensemble/tables.hpp"
#include "core/file.hpp"
#include "io/cases/structures.hpp"
#include "io/meshes/own_mesh.hpp"
#include "io/results/progress.hpp"
#include "io/run/fingerprint.hpp"
#include "io/text/words.hpp"

namespace kaname::ensemble {

namespace fs = std::filesystem;

Enrolment::Enrolment(const parallel::Communicator& comm, const cases::CaseText& written,
                     const Request& request)
    : comm_(comm), written_(written), request_(request) {
  const cases::Case input = cases::parse_case(comm, written, request.overrides), plain = case_with(1);
  if (request.draws == 0) read(input);
  const bool goes_on = open_folder(plain);
  if (request.draws > 0) {
    draw(input);
    read(input);
  }
  std::vector<std::string> dropped;
  comm.on_root([&] { dropped = merge_with_earlier(); });
  if (!goes_on) begin(input, plain);
  comm.on_root([&] {
    for (const std::string& name : dropped) forget_run(run_folder(request.folder, name), inputs_);
    site.loads = loads_text(input);
    write_file(request.folder / site_file.name, site_text(site));
    write_ledger(request.folder, enrolled);
  });
  list_waiting(input);
}

cases::Case Enrolment::case_with(double vs_factor) const {
  cases::Overrides overrides = request_.overrides;
  overrides.push_back(fmt::format("ground.vs_factor={}", vs_factor));
  return cases::parse_case(comm_, written_, overrides);
}

/// Whether there is an ensemble to go on with.
bool Enrolment::open_folder(const cases::Case& plain) {
  const fs::path& folder = request_.folder;
  bool goes_on = false;
  comm_.on_root([&] {
    for (const auto& kind : {ledger_file, site_file, mesh_file})
      results::check_replaceable(folder / kind.name, kind, inputs_);
    for (const auto& kind : gathering_files()) results::check_replaceable(folder / kind.name, kind, inputs_);
    if (fs::exists(folder / results::summary_file))
      throw InputError("{}: holds the results of a run. Choose another --out.", folder.string());
    results::make_folder(folder);
    lock_.emplace(folder);
    goes_on = request_.resume && fs::exists(folder / ledger_file.name);
    if (goes_on) {
      earlier_ = read_ledger(folder);
      site = read_site(folder);
      if (!fs::exists(folder / mesh_file.name))
        throw InputError(
            "{}: has lost its {}. Restore that, or start again with --overwrite in place of --resume.",
            folder.string(), mesh_file.name);
      const std::vector<std::string> changes = changes_since(site.mark, plain);
      if (changes.empty()) return;
      throw InputError(
          "{}: cannot be resumed, because the case has changed: {}. Undo that, choose another --out, or "
          "start again with --overwrite in place of --resume.",
          folder.string(), text::shortened(changes, 10, "; "));
    }
    // The site is written first, so a mesh without it is the user's own.
    if (fs::exists(folder / mesh_file.name) && !fs::exists(folder / site_file.name))
      throw InputError("{}: is no ensemble's, and would be replaced. Move it away, or choose another --out.",
                       (folder / mesh_file.name).string());
    for (const std::string_view name : {ledger_file.name, results::report_file}) {
      if (request_.overwrite || !fs::exists(folder / name)) continue;
      throw InputError(
          "{}: holds earlier results. Choose another --out, replace them with --overwrite, or go on with "
          "--resume.",
          folder.string());
    }
  });
  comm_.broadcast(goes_on);
  return goes_on;
}

void Enrolment::draw(const cases::Case& input) const {
  if (!input.motion)
    throw InputError("{}: has no [motion], which --draw needs for its kind and its length. Add one.",
                     input.name);
  const fs::path& folder = request_.folder;
  double length = input.duration.value_or(0);
  comm_.on_root([&] {
    if (!input.duration)
      length =
          input.step * static_cast<double>(
                           shaking_of(loads_text(input), {"", "", {}, input.name}).acceleration.size() - 1);
    results::check_replaceable(folder / drawn_table.name, drawn_table, inputs_);
    std::string table(drawn_table.beginning);
    std::set<std::string, std::less<>> names;
    for (int k = 0; k < request_.draws; ++k) {
      const Draw one{request_.seed, k};
      results::check_replaceable(folder / drawn_motions.file(one.name()), drawn_motions, inputs_);
      table += one.row(input.vs_factor);
      names.insert(one.name());
    }
    if (request_.resume && fs::exists(folder / drawn_table.name)) {
      const std::string earlier =
          read_file(folder / drawn_table.name, 1U << 25).substr(drawn_table.beginning.size());
      for (const std::string_view row : text::words(earlier, "\n")) {
        if (!names.contains(row.substr(0, row.find(',')))) table.append(row) += '\n';
      }
    }
    results::make_folder(folder / drawn_motions.name);
    write_file(folder / drawn_table.name, table);
  });
  comm_.broadcast(length);
  share_out(comm_, request_.draws, [&](std::size_t k) {
    const Draw one{request_.seed, static_cast<int>(k)};
    const fs::path file = folder / drawn_motions.file(one.name());
    if (!request_.resume || !fs::exists(file) || !has_finished(run_folder(folder, one.name())))
      write_file(file, one.motion(input.step, input.start, length));
    return std::vector<double>();
  });
}

/// The root reads every record, so as to know them as inputs.
void Enrolment::read(const cases::Case& input) {
  comm_.on_root([&] {
    members_ =
        read_members(request_.draws > 0 ? request_.folder / drawn_table.name : request_.table, warnings);
    const std::string loads = loads_text(input);
    std::vector<double> kept_shares;
    for (const Member& member : members_) {
      const Shaking shaking = shaking_of(loads, member);
      enrolled.push_back({member.name, member.earthquake, Signature(shaking)});
      kept_shares.push_back(shaking.kept_share);
    }
    warn_of_cuts(members_, kept_shares, warnings);
  });
}

/// Gives the names of the runs that are to begin afresh, or to go.
std::vector<std::string> Enrolment::merge_with_earlier() {
  const fs::path& folder = request_.folder;
  std::map<std::string, std::size_t> unmet;
  for (std::size_t k = 0; k < members_.size(); ++k) unmet[text::lower(members_[k].name)] = k;
  std::vector<std::string> dropped, softer;
  std::vector<Enrolled> kept;
  for (const Enrolled& old : earlier_) {
    const auto same = unmet.extract(text::lower(old.name));
    if (same && enrolled[same.mapped()].name == old.name &&
        enrolled[same.mapped()].signature.is_like(old.signature))
      continue;
    if (!same) {
      kept.push_back(old);
    } else if (!has_finished(run_folder(folder, old.name))) {
      dropped.push_back(old.name);
    } else {
      throw InputError(
          "{}: member '{}' has finished with another motion, length or soil. Give this one a new name, or "
          "start again with --overwrite in place of --resume.",
          members_[same.mapped()].place, old.name);
    }
  }
  for (const auto& [name, k] : unmet) {
    if (enrolled[k].signature.vs_factor < 0.99 * site.meshed_factor && !earlier_.empty())
      softer.push_back(members_[k].name);
    const fs::path run = run_folder(folder, members_[k].name);
    if (!fs::is_directory(run)) continue;
    if (!request_.overwrite && !results::earlier_results(run, inputs_).empty())
      throw InputError("{}: holds earlier results. Choose another --out, or replace them with --overwrite.",
                       run.string());
    dropped.push_back(members_[k].name);
  }
  if (!softer.empty()) {
    warnings.push_back(
        fmt::format("the mesh was made for a vs_factor of {:g}, and resolves less than the case asks for in "
                    "the softer {}. "
                    "For a mesh that suits them, run all members again with --overwrite.",
                    site.meshed_factor, text::shortened(softer, 8, ", ")));
  }
  enrolled.insert(enrolled.begin(), kept.begin(), kept.end());
  if (enrolled.size() > max_members)
    throw InputError("{}: would have over {} members. Choose another --out.", folder.string(), max_members);
  return dropped;
}

/// Meshes for the softest member, and clears the folder of any earlier ensemble.
void Enrolment::begin(const cases::Case& input, const cases::Case& plain) {
  const fs::path& folder = request_.folder;
  double softest = request_.draws > 0 ? least_drawn_factor * input.vs_factor : HUGE_VAL;
  for (const Enrolled& one : enrolled) softest = std::min(softest, one.signature.vs_factor);
  comm_.broadcast(softest);
  cases::Case soft = case_with(softest);
  soft.mesh.tell = results::stage_lines(request_.tell, results::short_meshing);
  cases::Meshed meshed;
  meshed.piece = cases::make_piece(comm_, soft, warnings, &meshed.structures);
  std::vector<std::string> repeated_by_members;
  site = survey_site(comm_, plain, meshed, repeated_by_members);
  const run::Settings settings = run::settings_of(soft);
  site.meshed_factor = settings.contains("mesh.max_frequency") || soft.mesh.refine_to ? softest : 0;
  std::string structures;
  comm_.on_root([&] {
    structures = cases::structures_text(soft, meshed.structures);
    results::check_not_input(folder / mesh_file.name, inputs_);
    if (fs::exists(folder / ledger_file.name)) {
      for (const Enrolled& old : read_ledger(folder)) forget_run(run_folder(folder, old.name), inputs_);
    }
    for (const auto& kind : gathering_files()) results::remove_file(folder / kind.name);
    results::remove_file(folder / ledger_file.name);
    site.loads = loads_text(input);
    write_file(folder / site_file.name, site_text(site));
  });
  comm_.broadcast(structures);
  meshes::write_prepared(comm_, folder / mesh_file.name, meshed.piece, structures);
}

void Enrolment::list_waiting(const cases::Case& input) {
  std::vector<std::string> texts;  // For each, its name, its overrides and an empty text.
  comm_.on_root([&] {
    const Enrolled* own = enrolled.data() + (enrolled.size() - members_.size());
    std::multimap<double, const Member*, std::greater<>> cost_to_member;
    for (std::size_t k = 0; k < members_.size(); ++k) {
      // Yielding takes more iterations.
      const double cost = own[k].signature.steps * std::sqrt(1 + own[k].signature.pga);
      if (!has_finished(run_folder(request_.folder, own[k].name))) cost_to_member.emplace(cost, &members_[k]);
    }
    for (const auto& [cost, member] : cost_to_member) {
      texts.push_back(member->name);
      texts.insert(texts.end(), member->overrides.begin(), member->overrides.end());
      texts.emplace_back();
    }
  });
  comm_.broadcast(texts);
  cases::Overrides common = request_.overrides;
  std::ranges::copy(
      cases::overrides_for_saved_mesh(input.mesh, fs::absolute(request_.folder / mesh_file.name)),
      std::back_inserter(common));
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    Member& member = waiting.emplace_back(Member{.name = *text, .overrides = common});
    while (!(++text)->empty()) member.overrides.push_back(*text);
  }
}

}  // namespace kaname::ensemble
