#pragma once

#include "app/predictor/judging.hpp"
#include "app/predictor/model.hpp"

namespace kaname::predictor {

struct Learnt {
  Model model;
  int members = 0;
  int earthquakes = 0;
  std::array<std::optional<Judgement>, ensemble::part_count> judgements;  ///< Without their rules.
  std::vector<std::string> warnings;
};

/// From the finished members in an ensemble's folder. Whole on the root only. Throws InputError. Collective.
Learnt learn(const parallel::Communicator& comm, const std::filesystem::path& folder, const ann::Grid& grid,
             const Tell& tell);

}  // namespace kaname::predictor
