#pragma once

#include "app/study/models.hpp"

namespace kaname::study {

/// The work of a step of a `short_run`, in 1e9 operations and bytes, by what places the solver's effort.
struct Score {
  std::string name;
  bool was_seen = false;  ///< In training.
  double none = 0;        ///< With no region and no zone.
  double rule = 0;        ///< The less of those with the rule's zone and without.
  double built_in = 0;
  double trained = 0;
};

/// `network` is the file of the trained ones; if it is empty, the built-in ones stand for those. Collective.
Score score(const parallel::Communicator& comm, const ModelSource& model, const std::string& network);

/// A table, bars, and a sentence on the cases that were seen and one on the others.
std::string verdict_text(const std::vector<Score>& scores, bool has_trained);
std::string verdict_json(const std::vector<Score>& scores);
std::string verdict_svg(const std::vector<Score>& scores, bool has_trained);

}  // namespace kaname::study
