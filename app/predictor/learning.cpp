#include "app/predictor/learning.hpp"

#include <fmt/format.h>

#include "app/ensemble/dealing.hpp"
#include "app/ensemble/ledger.hpp"
#include "io/text/csv.hpp"

namespace kaname::predictor {
namespace {

namespace fs = std::filesystem;
using ensemble::Enrolled;

constexpr int most_folds = 8, least_earthquakes = 3, usual_earthquakes = 32;

/// As its run had it, wherever its record is by now.
ensemble::Shaking shaking_as_run(const fs::path& folder, const Enrolled& member) {
  const text::Csv table(ensemble::run_folder(folder, member.name) / results::input_motion.name);
  ensemble::Shaking shaking{std::vector<Point>(table.rows()), member.signature.vs_factor};
  for (int c = 0; c < 3; ++c) {
    const std::vector<double> axis = table.numbers(std::string{'a', "xyz"[c]});
    for (std::size_t n = 0; n < axis.size(); ++n) shaking.acceleration[n][c] = axis[n];
  }
  return shaking;
}

/// Those that can be learnt from.
std::vector<Enrolled> shaken_members(const fs::path& folder, std::vector<std::string>& warnings) {
  std::vector<Enrolled> members = ensemble::read_ledger(folder);
  const std::size_t lost = std::erase_if(members, [&](const Enrolled& one) {
    return one.signature.pga == 0 || !ensemble::has_finished(ensemble::run_folder(folder, one.name));
  });
  if (lost > 0)
    warnings.push_back(
        fmt::format("{} members have not finished, or have no horizontal motion, and are left out.", lost));
  return members;
}

std::vector<int> folds_of(const std::vector<Enrolled>& members, const fs::path& folder, Learnt& learnt) {
  std::map<std::string, int> earthquake_to_number;
  std::vector<int> folds;
  folds.reserve(members.size());
  for (const Enrolled& member : members)
    folds.push_back(
        earthquake_to_number.emplace(member.earthquake, earthquake_to_number.size()).first->second %
        most_folds);
  learnt.members = static_cast<int>(members.size());
  learnt.earthquakes = static_cast<int>(earthquake_to_number.size());
  if (learnt.earthquakes < least_earthquakes) {
    throw InputError(
        "{}: has finished members of {} earthquakes, but it takes {} to hold any out. Add some, as with "
        "--draw 128 --resume.",
        folder.string(), learnt.earthquakes, least_earthquakes);
  }
  if (learnt.earthquakes < usual_earthquakes) {
    learnt.warnings.push_back(
        fmt::format("with only {} earthquakes, the errors and the band are rough. 64 to 128 serve well.",
                    learnt.earthquakes));
  }
  return folds;
}

/// In logarithms, with a column for each member.
std::array<Matrix, ensemble::part_count> read_targets(const fs::path& folder,
                                                      const std::vector<Enrolled>& members, Model& model) {
  std::array<Matrix, ensemble::part_count> targets;
  for (Eigen::Index k = 0; k < members.size(); ++k) {
    const ensemble::Outcome outcome =
        read_outcome(model.site, ensemble::run_folder(folder, members[k].name), model.surface);
    for (int part = 0; part < ensemble::part_count; ++part) {
      const std::span<const std::string_view> measures = measures_of(model.site, part);
      if (k == 0) targets[part].resize(std::ssize(outcome[part]), std::ssize(members));
      for (Eigen::Index value = 0; value < targets[part].rows(); ++value)
        targets[part](value, k) = ensemble::log_of(measures[value % measures.size()], outcome[part][value]);
    }
  }
  return targets;
}

void add_part(int part, Judgement judgement, Learnt& learnt) {
  constexpr std::array<std::string_view, method_count> phrases{
      "the 1D column as it is", "regression on the spectrum", "the 1D column, corrected by regression",
      "the 1D column, corrected by the network",
      "the 1D column, corrected by the mean of regression and the network"};
  Model& model = learnt.model;
  model.rules[part] = std::move(judgement.rule);
  model.band.deviation[part] = judgement.deviation;
  model.band.reach[part] = judgement.reach;
  model.notes.push_back(
      fmt::format("For the {} it uses {}, with an RMS ln error of {:.2f} on earthquakes held out.",
                  ensemble::part_names[part], phrases[judgement.winner],
                  std::sqrt(judgement.errors.row(judgement.winner).cwiseAbs2().mean())));
  learnt.judgements[part] = std::move(judgement);
}

}  // namespace

Learnt learn(const parallel::Communicator& comm, const fs::path& folder, const ann::Grid& grid,
             const Tell& tell) {
  Learnt learnt;
  Model& model = learnt.model;
  std::vector<Enrolled> members;
  std::vector<int> folds;
  comm.agree([&] {
    members = shaken_members(folder, learnt.warnings);
    folds = folds_of(members, folder, learnt);
    model.site = ensemble::read_site(folder);
    InputFiles::note(folder / ensemble::mesh_file.name);
  });
  if (comm.max(learnt.members) != comm.min(learnt.members))
    throw InputError("{}: its members are still being run. Wait for them.", folder.string());
  tell(fmt::format("Learning from {} members of {} earthquakes\n", learnt.members, learnt.earthquakes));
  const auto estimates = ensemble::share_out(comm, members.size(), [&](std::size_t k) {
    return estimate(model.site, shaking_as_run(folder, members[k]), members[k].name);
  });
  ann::with_trainer(comm, grid, [&](const ann::Trainer& trainer) {
    std::array<Matrix, ensemble::part_count> targets = read_targets(folder, members, model);
    const Problems problems = problems_of(model.site, model.surface, estimates);
    const auto inputs = problems[ensemble::at_surface].features.topRows(input_count);
    model.range.resize(input_count, 2);
    model.range << inputs.rowwise().minCoeff(), inputs.rowwise().maxCoeff();
    model.notes = {fmt::format(
        "The predictor has learnt from {} runs of {} earthquakes. Its band is its error against such runs; "
        "theirs against a real earthquake is larger.",
        learnt.members, learnt.earthquakes)};
    for (int part = 0; part < ensemble::part_count; ++part) {
      const Problem& problem = problems[part];
      if (problem.column.size() == 0) continue;
      tell(fmt::format("training for the {}\n", ensemble::part_names[part]));
      targets[part].resize(problem.column.rows(), problem.column.cols());
      add_part(
          part,
          judge(problem, std::move(targets[part]), std::ssize(measures_of(model.site, part)), folds, trainer),
          learnt);
    }
  });
  return learnt;
}

}  // namespace kaname::predictor
