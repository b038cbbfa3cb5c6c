#include "ann/training.hpp"

#include <fmt/core.h>

#include <Eigen/Core>

#include "ann/evaluator.hpp"
#include "core/random.hpp"
#include "parallel/ring.hpp"
#include "parallel/summed_cost.hpp"

namespace kaname::ann {
namespace {

using Report = std::function<void(const std::string&)>;
using Vector = Eigen::Map<Eigen::ArrayXd>;

constexpr int batch_entries = 16;
constexpr int batch_rows = batch_entries * entry_rows;
constexpr double trial_seconds = 0.002;

/// The method of Kingma and Ba (2015).
class Adam {
 public:
  explicit Adam(Eigen::Index count) : mean_(Eigen::ArrayXd::Zero(count)), square_(mean_) {}

  void step(Vector parameters, const Eigen::ArrayXd& gradient, double rate) {
    constexpr double mean_memory = 0.9;
    constexpr double square_memory = 0.999;
    ++steps_;
    mean_ = mean_memory * mean_ + (1 - mean_memory) * gradient;
    square_ = square_memory * square_ + (1 - square_memory) * gradient.square();
    parameters -= rate / (1 - std::pow(mean_memory, steps_)) * mean_ /
                  ((square_ / (1 - std::pow(square_memory, steps_))).sqrt() + 1e-8);
  }

 private:
  Eigen::ArrayXd mean_;
  Eigen::ArrayXd square_;
  int steps_ = 0;
};

/// This rank's entries of a step's batch.
Samples draw_batch(const parallel::Communicator& comm, const Samples& samples, std::uint64_t seed, int step) {
  const std::size_t width = samples.rows.size() / samples.targets.size();
  Samples batch;
  for (int entry = comm.rank(); entry < batch_entries; entry += comm.size()) {
    Random random(~seed, std::uint64_t{batch_entries} * step + entry);
    for (int row = 0; row < entry_rows; ++row) {
      const int sample = random.below(samples.targets.size());
      std::ranges::copy(std::span(samples.rows).subspan(sample * width, width),
                        std::back_inserter(batch.rows));
      batch.targets.push_back(samples.targets[sample]);
    }
  }
  return batch;
}

void choose_split(Evaluator& evaluator, const Samples& batch, const Report& report) {
  std::vector<Split> splits = possible_splits();
  std::vector<double> seconds;
  for (const Split& split : splits) {
    evaluator.split = split;
    const auto differentiate = [&] { evaluator.gradient(batch.rows, batch.targets); };
    seconds.push_back(time_call(parallel::Communicator::self(), differentiate, trial_seconds).seconds);
  }
  const auto [best, worst] = std::ranges::minmax_element(seconds);
  evaluator.split = splits[best - seconds.begin()];
  report(
      fmt::format("A gradient takes {:.0f} us with groups of {} x {} threads on tiles of {}; the slowest of "
                  "{} splits takes {:.0f} us.",
                  1e6 * *best, evaluator.split.threads, evaluator.split.lanes, evaluator.split.tile,
                  splits.size(), 1e6 * *worst));
}

bool choose_ring(const parallel::Communicator& comm, parallel::Ring& ring, std::size_t count, Summation wish,
                 const Report& report) {
  if (comm.size() == 1) return false;
  std::vector<double> zeros(count);
  const double by_allreduce = time_call(
                                  comm, [&] { comm.sum(std::span(zeros)); }, trial_seconds)
                                  .seconds;
  const double by_ring = time_call(
                             comm, [&] { ring.sum(zeros); }, trial_seconds)
                             .seconds;
  const bool use_ring = wish == Summation::fastest ? by_ring < by_allreduce : wish == Summation::ring;
  report(
      fmt::format("Adding the ranks' gradients takes {:.1f} us by allreduce and {:.1f} us by ring: using {}.",
                  1e6 * by_allreduce, 1e6 * by_ring, use_ring ? "ring" : "allreduce"));
  return use_ring;
}

}  // namespace

double loss(const parallel::Communicator& comm, const Network& network, const Samples& samples) {
  const std::size_t count = samples.targets.size();
  const std::size_t first = count * comm.rank() / comm.size();
  const std::size_t mine = count * (comm.rank() + 1) / comm.size() - first;
  const std::size_t width = network.inputs.size();
  std::vector<double> outputs =
      predict(network, std::span(samples.rows).subspan(first * width, mine * width));
  const Eigen::Map<const Eigen::ArrayXf> targets(samples.targets.data() + first, mine);
  return comm.sum((Vector(outputs.data(), mine) - targets.cast<double>()).square().sum()) / count;
}

void train(const parallel::Communicator& comm, Network& network, const Samples& training,
           const Samples& validation, const TrainingPlan& plan, const Report& report) {
  constexpr double first_rate = 5e-3;
  constexpr std::int64_t reports = 10;
  std::vector<double> parameters(network.parameters.begin(), network.parameters.end());
  const std::size_t count = parameters.size();
  Evaluator evaluator(network.widths(), batch_rows);
  evaluator.set_parameters(parameters);
  choose_split(evaluator, draw_batch(comm, training, plan.seed, 0), report);
  parallel::Ring ring(comm, count);
  const bool use_ring = choose_ring(comm, ring, count, plan.summation, report);

  const auto report_losses = [&](int step) {
    const double fit = loss(comm, network, training);
    report(fmt::format("step {}/{}: loss {:.6f} in training, {:.6f} in validation", step, plan.steps, fit,
                       loss(comm, network, validation)));
  };
  if (plan.steps == 0) report_losses(0);
  Adam adam(count);
  for (int step = 0; step < plan.steps; ++step) {
    const Samples batch = draw_batch(comm, training, plan.seed, step);
    evaluator.set_parameters(parameters);
    std::vector<double> gradient = evaluator.gradient(batch.rows, batch.targets);
    use_ring ? ring.sum(gradient) : comm.sum(std::span(gradient));
    adam.step(Vector(parameters.data(), count), Vector(gradient.data(), count) / batch_rows,
              first_rate * (plan.steps - step) / plan.steps);
    if (reports * (step + 1) / plan.steps == reports * step / plan.steps) continue;
    network.parameters.assign(parameters.begin(), parameters.end());
    report_losses(step + 1);
  }
}

}  // namespace kaname::ann
