#include "app/study/train.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ann/search.hpp"
#include "core/random.hpp"

namespace kaname::study {
namespace {

using region::Networks;
using WhichNetwork = ann::Network Networks::*;

/// One way in which the search changes the networks.
struct Dial {
  WhichNetwork network;
  ann::Direction direction;
  double unit;
};

// The work hardly changes with the region's size, so that network stays a measure of difficulty.
std::vector<Dial> dials_of(const Networks& networks, const ann::Samples& samples) {
  constexpr std::size_t most_samples = 20000;
  const std::size_t width = networks.zone.inputs.size();
  std::vector<float> rows;
  for (std::size_t i = 0; i < samples.targets.size(); i += samples.targets.size() / most_samples + 1)
    std::ranges::copy(std::span(samples.rows).subspan(i * width, width), std::back_inserter(rows));
  std::vector<Dial> dials;
  const auto add = [&](WhichNetwork network, int count, double unit) {
    for (ann::Direction& direction : ann::output_directions(networks.*network, rows, count))
      dials.push_back({network, std::move(direction), unit});
  };
  add(&Networks::zone, 2, 0.08);
  add(&Networks::rows, 6, 0.1);
  add(&Networks::degree, 3, 0.06);
  return dials;
}

Networks turned(Networks networks, const std::vector<Dial>& dials, std::span<const double> lengths) {
  for (std::size_t i = 0; i < dials.size(); ++i)
    ann::move_output(networks.*dials[i].network, dials[i].direction, dials[i].unit * lengths[i]);
  return networks;
}

/// The geometric mean over the workloads.
double mean_work(const Lessons& lessons, const Networks& networks) {
  double logarithms = 0;
  for (const Workload& workload : lessons.workloads) logarithms += std::log(workload.work(networks));
  return std::exp(logarithms / lessons.workloads.size());
}

std::string initialiser(std::string_view inputs, const ann::Network& network) {
  std::string numbers;
  for (std::size_t p = 0; p < network.parameters.size(); ++p)
    numbers += fmt::format("{}{: .8e}F,", p % 6 == 0 ? "\n     " : " ", network.parameters[p]);
  return fmt::format("{{{}(), {{{}}}, {{{}\n  }}}}", inputs, fmt::join(network.hidden, ", "), numbers);
}

}  // namespace

Lessons::Lessons(const parallel::Communicator& comm, const std::vector<ModelSource>& models,
                 std::uint64_t seed, bool with_workloads, const Report& report) {
  constexpr std::size_t group = 5;
  constexpr double most_elements_a_rank = 2e6;  // Workloads stay in memory.
  double elements = 0;
  for (std::size_t m = 0; m < models.size(); ++m) {
    const dynamics::Problem problem = models[m].make(comm);
    const bool validates = m % group == group - 1;
    (validates ? validation : training).append(label(comm, problem, seed));
    // Grids are many, and less like what users run. The odd ones are the harder.
    const bool is_wanted = !validates && (!models[m].is_generated_grid || m % 6 == 1);
    try {
      if (with_workloads && is_wanted && elements < most_elements_a_rank)
        elements += comm.max(workloads.emplace_back(comm, problem).element_count());
    } catch (const SolutionError& error) {
      report(fmt::format("{} is left out of the search, as its short run failed: {}", models[m].name,
                         error.what()));
    }
    if (10 * (m + 1) / models.size() > 10 * m / models.size())
      report(fmt::format("labelled {}/{}: {}", m + 1, models.size(), models[m].name));
  }
  if (models.size() < group) {
    report(fmt::format("With fewer than {} models, all are for training, and generated ones for validation.",
                       group));
    for (const ModelSource& model : training_models(2, ~seed, false))
      validation.append(label(comm, model.make(comm), seed));
  }
  report(fmt::format("{} vertices for training and {} for validation.", training.region.targets.size(),
                     validation.region.targets.size()));
}

Networks fit_networks(const parallel::Communicator& comm, const Lessons& lessons,
                      const std::optional<Networks>& start, const ann::TrainingPlan& plan,
                      const Report& report) {
  const std::vector<std::int32_t> hidden{24, 16};
  Networks networks =
      start.value_or(Networks{ann::random_network(region::feature_names(), hidden, plan.seed),
                              ann::random_network(region::zone_feature_names(), hidden, plan.seed)});
  report("Fitting the region's network to the measured difficulties:");
  ann::train(comm, networks.region, lessons.training.region, lessons.validation.region, plan, report);
  report("Fitting the zone's network to the measured smoothing factors:");
  ann::train(comm, networks.zone, lessons.training.zone, lessons.validation.zone, plan, report);
  if (start) return networks;
  networks.rows = networks.zone;
  std::ranges::fill(std::span(networks.rows.parameters).last(hidden.back() + 1), 0);
  networks.degree = networks.rows;
  return networks;
}

Networks tune_networks(const parallel::Communicator& comm, const Lessons& lessons,
                       const std::vector<Networks>& starts, const SearchPlan& plan, const Report& report) {
  std::vector<double> works;
  works.reserve(starts.size());
  for (const Networks& start : starts) works.push_back(mean_work(lessons, start));
  const auto least = std::ranges::min_element(works);
  const Networks& start = starts[least - works.begin()];
  const std::vector<Dial> dials = dials_of(start, lessons.training.zone);
  report(fmt::format("Tuning the networks to the counted work of {} model{}:", lessons.workloads.size(),
                     lessons.workloads.size() > 1 ? "s" : ""));

  const auto objective = [&](std::span<const double> lengths, int round) {
    // A tolerance that varies keeps the search from fitting where the iterations happen to end.
    const double strictness = Random(~plan.seed, round).log_uniform(0.5, 2);
    return std::log(
        lessons.workloads[round % lessons.workloads.size()].work(turned(start, dials, lengths), strictness));
  };
  const double began = parallel::now();
  int tenths = 0;
  const auto progress = [&](int round) {
    const double minutes = comm.max(parallel::now() - began) / 60;
    // The clock has a say only in its second half, so that a quicker search repeats exactly.
    const double done = std::max((2.0 * round + 1) / plan.trials, 2 * minutes / plan.minutes - 1);
    if (done < 1 && 10 * done >= tenths + 1) {
      tenths = static_cast<int>(10 * done);
      report(fmt::format("trial {}: {:.0f} % done, about {:.1f} min left", 2 * round, 100 * done,
                         std::min(minutes * (1 - done) / done, plan.minutes - minutes)));
    }
    return done;
  };
  Networks tuned = turned(start, dials, ann::search(dials.size(), objective, plan.seed, progress));
  const double ratio = mean_work(lessons, tuned) / *least;
  if (!(ratio < 1)) {
    report("The search found nothing better than its start, which is kept.");
    return start;
  }
  report(fmt::format("The search has cut the work of their linear solves by {:.1f} %.", 100 * (1 - ratio)));
  return tuned;
}

std::string network_source(const Networks& networks) {
  return fmt::format(
      R"(// Written by `kaname train --source`: see docs/networks.md.

#include "solver/region/features.hpp"
#include "solver/region/networks.hpp"

namespace kaname::region {{

Networks built_in_networks() {{
  // clang-format off
  return {{{}, {}, {}, {}}};
  // clang-format on
}}

}}  // namespace kaname::region
)",
      initialiser("feature_names", networks.region), initialiser("zone_feature_names", networks.zone),
      initialiser("zone_feature_names", networks.rows), initialiser("zone_feature_names", networks.degree));
}

}  // namespace kaname::study
