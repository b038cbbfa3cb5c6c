#include "app/ensemble/ledger.hpp"

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "io/cases/outputs.hpp"
#include "io/results/json.hpp"
#include "io/run/checkpoint_folder.hpp"

namespace kaname::ensemble {
namespace {

constexpr int ledger_version = 1;

}  // namespace

Signature::Signature(const Shaking& shaking)
    : vs_factor(shaking.vs_factor), steps(static_cast<double>(shaking.acceleration.size())) {
  Random random(1);
  for (const Point& sample : shaking.acceleration) {
    pga = std::max(pga, std::hypot(sample[0], sample[1]));
    for (const double value : sample) sum += random.uniform(-1, 1) * value;
  }
}

bool Signature::is_like(const Signature& other) const {
  return vs_factor == other.vs_factor && steps == other.steps &&
         std::abs(sum - other.sum) <= 1e-8 * (pga + std::abs(sum));
}

std::filesystem::path run_folder(const std::filesystem::path& folder, const std::string& member) {
  return folder / "runs" / cases::file_stem(member);
}

bool has_finished(const std::filesystem::path& run) {
  return results::read_summary(run / results::summary_file)["status"] == "finished";
}

void write_ledger(const std::filesystem::path& folder, const std::vector<Enrolled>& members) {
  results::Json json{{"kind", "kaname-ensemble"},
                     {"format_version", ledger_version},
                     {"version", KANAME_VERSION},
                     {"members", results::Json::array()}};
  for (const auto& [name, earthquake, signature] : members) {
    json["members"].push_back({{"name", name},
                               {"earthquake", earthquake},
                               {"vs_factor", signature.vs_factor},
                               {"steps", signature.steps},
                               {"pga", signature.pga},
                               {"sum", signature.sum}});
  }
  write_file(folder / ledger_file.name, results::json_text(json));
}

std::vector<Enrolled> read_ledger(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / ledger_file.name;
  if (!results::is_of_kind(file, ledger_file))
    throw InputError("{}: holds no ensemble. Name the --out of kaname ensemble.", folder.string());
  try {
    const results::Json json = results::read_summary(file);
    if (json.at("format_version") > ledger_version)
      throw InputError("{}: is of a newer format than this program reads. Use a newer kaname.",
                       file.string());
    std::vector<Enrolled> members;
    for (const results::Json& one : json.at("members")) {
      Signature& signature = members.emplace_back(Enrolled{one.at("name"), one.at("earthquake")}).signature;
      one.at("vs_factor").get_to(signature.vs_factor);
      one.at("steps").get_to(signature.steps);
      one.at("pga").get_to(signature.pga);
      one.at("sum").get_to(signature.sum);
      if (members.back().name.empty())
        throw InputError("{}: has a member with no name. Restore it from a copy.", file.string());
    }
    return members;
  } catch (const results::Json::exception& error) {
    throw InputError("{}: is damaged: {}. Restore it from a copy.", file.string(), error.what());
  }
}

Site read_site(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / site_file.name;
  return parse_site(read_file(file, 1ULL << 30), file.string());
}

void forget_run(const std::filesystem::path& run, const InputFiles& inputs) {
  if (!std::filesystem::is_directory(run)) return;
  std::ranges::for_each(results::earlier_results(run, inputs), results::remove_file);
  run::CheckpointFolder(parallel::Communicator::self(), run).remove_from(0);
  std::error_code is_not_empty;
  for (const auto& entry : std::filesystem::directory_iterator(run)) {
    if (entry.is_directory() && !entry.is_symlink()) std::filesystem::remove(entry, is_not_empty);
  }
  std::filesystem::remove(run, is_not_empty);
}

}  // namespace kaname::ensemble
