#include "app/study/train_score.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/study/table.hpp"
#include "app/study/workload.hpp"
#include "core/text.hpp"
#include "io/report/axes.hpp"
#include "io/report/markup.hpp"
#include "io/results/json.hpp"
#include "solver/dynamics/simulation.hpp"

namespace kaname::study {
namespace {

using WhichWork = double Score::*;

struct Choice {
  const char* key;
  const char* name;
  const char* colour;
  WhichWork work;
};

constexpr std::array<Choice, 4> all_choices{{{"none", "none", "#bbbbbb", &Score::none},
                                             {"rule", "rule", "#777777", &Score::rule},
                                             {"built_in", "built-in", "#0072b2", &Score::built_in},
                                             {"trained", "trained", "#d55e00", &Score::trained}}};

std::span<const Choice> choices(bool has_trained) {
  return std::span(all_choices).first(has_trained ? 4 : 3);
}

double work_of_a_step(const parallel::Communicator& comm, const dynamics::Problem& problem) {
  dynamics::Simulation simulation(comm, problem);
  const parallel::Cost before = parallel::total_cost();
  while (simulation.steps_done() < problem.steps) simulation.advance();
  return comm.sum((parallel::total_cost() - before).work()) / (1e9 * problem.steps);
}

std::string title_of(const Score& score) {
  return printable(score.name) + (score.was_seen ? " (trained on)" : "");
}

double most_work(const Score& score) {
  return std::max({score.none, score.rule, score.built_in, score.trained});
}

std::string bars_text(const std::vector<Score>& scores, bool has_trained) {
  constexpr int full = 50;
  std::string text;
  for (const Score& score : scores) {
    text += title_of(score) + "\n";
    for (const Choice& one : choices(has_trained)) {
      text +=
          fmt::format("  {:<9}{:#<{}} {:.2f}\n", one.name, "",
                      std::lround(full * score.*one.work / most_work(score)), score.*one.work / score.rule);
    }
  }
  return text;
}

/// How the work of the trained networks compares with another's, in the geometric mean.
std::string comparison(const std::vector<Score>& scores, WhichWork other) {
  double logarithm = 0;
  for (const Score& score : scores) logarithm += std::log(score.trained / score.*other) / scores.size();
  const long percent = std::lround(100 * (std::exp(logarithm) - 1));
  if (percent == 0) return "the same work as";
  return fmt::format("{} % {} work than", std::abs(percent), percent < 0 ? "less" : "more");
}

std::string sentence(std::vector<Score> scores, bool seen, bool has_trained) {
  std::erase_if(scores, [&](const Score& score) { return score.was_seen != seen; });
  if (scores.empty()) return "";
  const std::string cases = scores.size() == 1 ? "the case" : fmt::format("the {} cases", scores.size());
  if (!has_trained)
    return fmt::format("On {}, the built-in networks need {} the best rule.\n", cases,
                       comparison(scores, &Score::rule));
  return fmt::format(
      "On {} that they {}, the trained networks need {} the built-in ones, and {} the best rule.\n", cases,
      seen ? "were trained on" : "did not see", comparison(scores, &Score::built_in),
      comparison(scores, &Score::rule));
}

}  // namespace

Score score(const parallel::Communicator& comm, const ModelSource& model, const std::string& network) {
  using enum multigrid::Region;
  dynamics::Problem problem = short_run(model.make(comm));
  multigrid::Settings& solver = problem.solver;
  Score found{.name = model.name, .built_in = work_of_a_step(comm, problem)};
  solver.network = network;
  found.trained = network.empty() ? found.built_in : work_of_a_step(comm, problem);
  solver.rows = multigrid::Rows::rule;
  solver.open = {};
  const auto work_with = [&](multigrid::Region region, multigrid::Region zone) {
    std::tie(solver.region, solver.zone) = std::pair(region, zone);
    return work_of_a_step(comm, problem);
  };
  found.none = work_with(none, none);
  found.rule = work_with(rule, none);
  found.rule = std::min(found.rule, work_with(rule, rule));
  return found;
}

std::string verdict_text(const std::vector<Score>& scores, bool has_trained) {
  Table table{"tests", "The work of a step, in Gflop + GB", {{"case", "case"}}};
  for (const Choice& one : choices(has_trained)) table.columns.push_back({one.key, one.name, 3});
  for (const Score& score : scores) {
    std::vector<Table::Cell>& row = table.rows.emplace_back(1, title_of(score));
    for (const Choice& one : choices(has_trained)) row.emplace_back(score.*one.work);
  }
  return "\n" + table_text(table) + "The same over that of the best rule\n" + bars_text(scores, has_trained) +
         "\n" + sentence(scores, true, has_trained) + sentence(scores, false, has_trained);
}

std::string verdict_json(const std::vector<Score>& scores) {
  results::Json json{{"format_version", 1}, {"tests", results::Json::array()}};
  for (const Score& score : scores) {
    results::Json& test =
        json["tests"].emplace_back(results::Json{{"case", score.name}, {"seen", score.was_seen}});
    for (const Choice& one : all_choices) test["work"][one.key] = score.*one.work;
  }
  return results::json_text(json);
}

std::string verdict_svg(const std::vector<Score>& scores, bool has_trained) {
  constexpr double left = 64, full = report::drawing_width - left - 44, line = 14;
  std::string content;
  double y = 24;
  for (const Score& score : scores) {
    y += 1.5 * line;
    content += fmt::format(R"(<text x="4" y="{}">{}</text>)", y - 2, report::escaped(title_of(score)));
    for (const Choice& one : choices(has_trained)) {
      const double length = full * score.*one.work / most_work(score);
      y += line;
      content += fmt::format(R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text>)"
                             R"(<rect x="{3}" y="{4}" width="{5:.1f}" height="11" fill="{6}"/>)"
                             R"(<text x="{7:.1f}" y="{1}">{8:.2f}</text>)",
                             left - 4, y, one.name, left, y - 10, length, one.colour, left + length + 4,
                             score.*one.work / score.rule);
    }
  }
  return report::drawing_svg("The work of a step, over that of the best rule", y + line, content) + '\n';
}

}  // namespace kaname::study
