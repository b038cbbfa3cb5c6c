#include "app/predictor/prediction.hpp"

#include <fmt/format.h>

#include "app/ensemble/dealing.hpp"
#include "app/ensemble/tables.hpp"
#include "io/text/words.hpp"
#include "parallel/store/file.hpp"

namespace kaname::predictor {
namespace {

/// A phrase for each that lies well outside the training's range, the peaks first.
std::string strange_inputs(const Matrix& range, const std::vector<double>& estimate) {
  constexpr double margin = 0.05, widest_margin = 0.4, margin_of_shares = 0.1;
  std::vector<std::string> phrases;
  for (int turn = 0; turn < input_count; ++turn) {
    const int input = (pga_input + turn) % input_count;
    const bool is_share = input >= first_share_input;
    const double least = range(input, 0), most = range(input, 1);
    const double slack =
        is_share ? margin_of_shares : std::min(margin * (most - least), widest_margin) + 1e-6;
    if (estimate[input] >= least - slack && estimate[input] <= most + slack) continue;
    const auto shown = [&](double value) {
      return is_share ? std::round(100 * value) / 100 : std::exp(value);
    };
    phrases.push_back(fmt::format("{} is {:.3g}, and was {:.3g} to {:.3g} in training", input_name(input),
                                  shown(estimate[input]), shown(least), shown(most)));
  }
  return text::shortened(phrases, 3, "; ");
}

void add_outcomes(const Model& model, const Problems& problems, std::vector<ensemble::Reported>& members) {
  for (int part = 0; part < ensemble::part_count; ++part) {
    if (problems[part].column.size() == 0) continue;
    const Matrix logs = model.rules[part](problems[part]);
    const std::span<const std::string_view> measures = measures_of(model.site, part);
    const double* next = logs.data();
    for (ensemble::Reported& member : members) {
      std::vector<double>& values = member.outcome.value()[part];
      for (const double reach : model.band.reach[part]) {
        const double value = ensemble::from_log(measures[values.size() % measures.size()], *next++);
        values.push_back(std::isnan(reach) ? NAN : value);
      }
    }
  }
}

}  // namespace

Prediction predict(const parallel::Communicator& comm, const Model& model,
                   const std::vector<ensemble::Member>& members) {
  Prediction prediction{{model.site, model.surface, {}, model.band, model.notes}};
  ensemble::Gathering& all = prediction.gathering;
  comm.on_root([&] {
    std::vector<double> kept_shares;
    for (const ensemble::Member& member : members) {
      ensemble::Shaking shaking = shaking_of(model.site.loads, member);
      std::ranges::move(shaking.warnings, std::back_inserter(all.warnings));
      kept_shares.push_back(shaking.kept_share);
    }
    warn_of_cuts(members, kept_shares, all.warnings);
  });
  const auto estimates = ensemble::share_out(comm, members.size(), [&](std::size_t k) {
    return estimate(model.site, shaking_of(model.site.loads, members[k]), members[k].name);
  });
  comm.on_root([&] {
    for (std::size_t k = 0; k < members.size(); ++k) {
      const std::string strange = strange_inputs(model.range, estimates[k]);
      all.members.push_back({members[k].name, "predicted", strange, std::exp(estimates[k][pga_input]),
                             std::exp(estimates[k][factor_input]), ensemble::Outcome()});
      if (!strange.empty())
        all.warnings.push_back(
            fmt::format("member '{}' lies outside the training, so its band may not hold: {}.",
                        members[k].name, strange));
    }
    prediction.problems = problems_of(model.site, model.surface, estimates);
    add_outcomes(model, prediction.problems, all.members);
  });
  return prediction;
}

void write_prediction(const std::filesystem::path& folder, const Prediction& prediction) {
  store::File file = store::File::create(parallel::Communicator::self(), folder / features_file.name,
                                         {std::string(features_file.mark), 1});
  for (int part = 0; part < ensemble::part_count; ++part) {
    const auto write = [&](std::string_view name, const Matrix& matrix) {
      if (matrix.size() == 0) return;
      file.write(fmt::format("{}_{}", ensemble::part_names[part], name),
                 std::span(matrix.data(), matrix.size()), static_cast<int>(matrix.rows()));
    };
    write("features", prediction.problems[part].features);
    write("column", prediction.problems[part].column);
  }
  file.commit();
  ensemble::write_gathering(folder, prediction.gathering);
}

}  // namespace kaname::predictor
