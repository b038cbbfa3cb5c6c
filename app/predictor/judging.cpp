#include "app/predictor/judging.hpp"

#include "app/ensemble/statistics.hpp"

namespace kaname::predictor {
namespace {

using Eigen::Index;

Problem columns_of(const Problem& problem, const std::vector<Index>& columns) {
  return {problem.blocks, problem.features(Eigen::all, columns), problem.column(Eigen::all, columns)};
}

/// Of each method, in the shape of the targets.
std::array<Matrix, method_count> held_out_misses(const Problem& problem, const Matrix& targets, bool is_wide,
                                                 const std::vector<int>& member_to_fold,
                                                 const ann::Trainer& trainer, double& seconds) {
  std::array<Matrix, method_count> misses;
  misses.fill(targets);
  for (int fold = 0; fold <= std::ranges::max(member_to_fold); ++fold) {
    std::vector<Index> seen, unseen;
    for (Index k = 0; k < targets.cols(); ++k)
      (member_to_fold[k / problem.blocks] == fold ? unseen : seen).push_back(k);
    const Fitted fitted = fit_rules(columns_of(problem, seen), targets(Eigen::all, seen), is_wide, trainer);
    seconds += fitted.trained.seconds;
    for (int method = 0; method < method_count; ++method)
      misses[method](Eigen::all, unseen) -= fitted.rules[method](columns_of(problem, unseen));
  }
  return misses;
}

/// Each value has its own deviation, and each measure one multiple of that. `misses` has a row for each
/// value.
void add_band(const Matrix& misses, const std::vector<bool>& is_known, Index measures, Judgement& judgement) {
  constexpr double coverage = 0.9;
  const auto members = static_cast<double>(misses.cols());
  const Eigen::VectorXd squares = misses.cwiseAbs2().rowwise().sum();
  judgement.deviation.assign(misses.rows(), NAN);
  judgement.reach = judgement.deviation;
  for (Index m = 0; m < measures; ++m) {
    std::vector<double> ratios;
    for (Index value = m; value < misses.rows(); value += measures) {
      // A miss is measured by the others, as a new one will be.
      for (Index k = 0; is_known[value] && k < misses.cols(); ++k) {
        const double own = misses(value, k);
        ratios.push_back(std::abs(own) /
                         std::sqrt(std::max((squares[value] - own * own) / (members - 1), 1e-24)));
      }
    }
    if (ratios.empty()) continue;
    std::ranges::sort(ratios);
    const double multiple =
        ensemble::quantile(ratios, coverage * (1 + 1 / static_cast<double>(ratios.size())));
    for (Index value = m; value < misses.rows(); value += measures) {
      if (!is_known[value]) continue;
      judgement.deviation[value] = std::sqrt(squares[value] / members);
      judgement.reach[value] = multiple * judgement.deviation[value];
    }
  }
}

}  // namespace

Judgement judge(const Problem& problem, Matrix targets, Index measures,
                const std::vector<int>& member_to_fold, const ann::Trainer& trainer) {
  const Index members = std::ssize(member_to_fold), values = targets.size() / members;
  const bool is_wide = targets.rows() > measures;
  std::vector<bool> is_known(values);
  for (Index value = 0; value < values; ++value) {
    auto own = targets.reshaped(values, members).row(value);
    is_known[value] = own.allFinite();
    if (!is_known[value]) own = problem.column.reshaped(values, members).row(value);
  }
  double seconds = 0;
  std::array<Matrix, method_count> misses =
      held_out_misses(problem, targets, is_wide, member_to_fold, trainer, seconds);
  Judgement judgement{.errors = Matrix::Zero(method_count, measures)};
  Eigen::RowVectorXd counts = Eigen::RowVectorXd::Zero(measures);
  for (Matrix& one : misses) one.resize(values, members);
  for (Index value = 0; value < values; ++value) {
    if (!is_known[value]) continue;
    counts[value % measures] += static_cast<double>(members);
    for (int method = 0; method < method_count; ++method)
      judgement.errors(method, value % measures) += misses[method].row(value).squaredNorm();
  }
  Index winner = 0;
  judgement.errors.rowwise().sum().minCoeff(&winner);
  judgement.winner = static_cast<Method>(winner);
  judgement.errors = (judgement.errors.array().rowwise() / counts.array()).sqrt();
  add_band(misses[winner], is_known, measures, judgement);
  Fitted fitted = fit_rules(problem, targets, is_wide, trainer);
  judgement.rule = fitted.rules[winner];
  judgement.rule.network = std::move(fitted.rules[by_network].network);
  judgement.trained = std::move(fitted.trained);
  judgement.trained.seconds += seconds;
  return judgement;
}

}  // namespace kaname::predictor
