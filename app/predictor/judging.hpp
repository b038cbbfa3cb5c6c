#pragma once

#include "app/predictor/rule.hpp"

namespace kaname::predictor {

/// The best of the methods for one part, by how each does on members that it has not seen.
struct Judgement {
  Method winner = by_column;
  Rule rule;                             ///< From all members. It has the network whichever wins.
  Matrix errors;                         ///< The RMS of each method, for each measure.
  std::vector<double> deviation, reach;  ///< As in `ensemble::Band`.
  ann::Trained trained;                  ///< With the seconds of all folds.
};

/// Holds out each fold in turn. A value that any member lacks is left out.
Judgement judge(const Problem& problem, Matrix targets, Eigen::Index measures,
                const std::vector<int>& member_to_fold, const ann::Trainer& trainer);

}  // namespace kaname::predictor
