#include "app/predictor/rule.hpp"

#include <Eigen/Eigenvalues>

namespace kaname::predictor {
namespace {

using Eigen::Index;

Matrix scaled(const Matrix& scaling, const Matrix& features) {
  return (features.colwise() - scaling.col(0)).array().colwise() / scaling.col(1).array();
}

Matrix with_squares(const Matrix& features) {
  Matrix all(2 * features.rows() + 1, features.cols());
  all << features, features.cwiseAbs().cwiseMin(square_reach).cwiseAbs2(), Matrix::Ones(1, features.cols());
  return all;
}

Matrix block_of(const Matrix& all, Index block, Index blocks) {
  return all(Eigen::all, Eigen::seq(block, all.cols() - 1, blocks));
}

/// Ridge regression on the first `used` features and their squares, with the penalty that does best on each
/// sample when that is left out.
Matrix ridge_terms(const Matrix& features, Index used, const Matrix& targets) {
  constexpr double square_weight = 0.3;
  constexpr Index most_judged = 61;
  const Matrix all = with_squares(features);
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(all.rows());
  weights.head(used).setOnes();
  weights.segment(features.rows(), used).setConstant(square_weight);
  const Eigen::VectorXd middle = all.rowwise().mean(), mean = targets.rowwise().mean();
  const Matrix centred = weights.asDiagonal() * (all.colwise() - middle);
  const Eigen::SelfAdjointEigenSolver<Matrix> modes(centred * centred.transpose());
  const Matrix along = modes.eigenvectors().transpose() * centred, wanted = targets.colwise() - mean;
  const Matrix judged =
      wanted(Eigen::seq(0, wanted.rows() - 1, 3 * (wanted.rows() / (3 * most_judged)) + 1), Eigen::all);
  const auto shrunk = [&](double penalty) -> Matrix {
    return (modes.eigenvalues().array() + penalty).inverse().matrix().asDiagonal() * along;
  };
  std::pair<double, double> best{HUGE_VAL, 0};
  for (int power = -6; power <= 12; ++power) {
    const double penalty = std::pow(2, power);
    const Matrix solved = shrunk(penalty);
    const Eigen::RowVectorXd free =
        1 - 1 / static_cast<double>(all.cols()) - along.cwiseProduct(solved).colwise().sum().array();
    const Matrix misses = judged - judged * solved.transpose() * along;
    best = std::min(best, {(misses.array().rowwise() / free.array()).matrix().squaredNorm(), penalty});
  }
  Matrix terms = wanted * (weights.asDiagonal() * modes.eigenvectors() * shrunk(best.second)).transpose();
  terms.col(terms.cols() - 1) = mean - terms * middle;
  return terms;
}

ann::Lesson lesson_for(Index samples, bool is_wide) {
  const Index steps = std::min(12 * samples, is_wide ? 400 : std::clamp<Index>(2 * samples, 400, 20'000));
  ann::Lesson lesson{.steps = static_cast<int>(steps), .rate = 0.01, .decay = 1};
  if (is_wide) {
    lesson.hidden[1] = 24;
    lesson.batch = 32;
  }
  return lesson;
}

}  // namespace

Matrix Rule::operator()(const Problem& problem) const {
  const Matrix features = scaled(scaling, problem.features);
  Matrix sum = column_share * problem.column;
  if (network_share != 0) sum += network_share * ann::outputs_of(network, features);
  for (Index block = 0; block < problem.blocks; ++block) {
    sum(Eigen::all, Eigen::seq(block, sum.cols() - 1, problem.blocks)) +=
        terms.middleRows(block * sum.rows(), sum.rows()) *
        with_squares(block_of(features, block, problem.blocks));
  }
  return sum;
}

Fitted fit_rules(const Problem& problem, const Matrix& targets, bool is_wide, const ann::Trainer& trainer) {
  constexpr double least_deviation = 0.02;
  const Index outputs = targets.rows(), count = problem.features.rows(), blocks = problem.blocks;
  Rule plain{.scaling = Matrix(count, 2), .terms = Matrix::Zero(blocks * outputs, 2 * count + 1)};
  plain.scaling.col(0) = problem.features.rowwise().mean();
  plain.scaling.col(1) = (problem.features.colwise() - plain.scaling.col(0))
                             .cwiseAbs2()
                             .rowwise()
                             .mean()
                             .cwiseSqrt()
                             .cwiseMax(least_deviation);
  Fitted fitted;
  fitted.rules.fill(plain);
  auto& [column, regression, corrected, network, blend] = fitted.rules;
  const Matrix features = scaled(plain.scaling, problem.features);
  Matrix misses = targets - problem.column;
  for (Index block = 0; block < blocks; ++block) {
    const auto own = [&](const Matrix& all) { return block_of(all, block, blocks); };
    const auto terms_of = [&](Rule& rule) { return rule.terms.middleRows(block * outputs, outputs); };
    terms_of(regression) = ridge_terms(own(features), input_count, own(targets));
    terms_of(corrected) = ridge_terms(own(features), count, own(misses));
    const Eigen::VectorXd mean = own(misses).rowwise().mean();
    terms_of(network).col(2 * count) = mean;
    misses(Eigen::all, Eigen::seq(block, misses.cols() - 1, blocks)).colwise() -= mean;
  }
  regression.column_share = 0;
  const double size = std::max(std::sqrt(misses.cwiseAbs2().mean()), 1e-6);
  fitted.trained = trainer(features, misses / size, lesson_for(features.cols(), is_wide));
  network.network = std::move(fitted.trained.layers);
  network.network.back() *= size;
  network.network_share = 1;
  blend = {plain.scaling, 1, (corrected.terms + network.terms) / 2, 0.5, network.network};
  return fitted;
}

}  // namespace kaname::predictor
