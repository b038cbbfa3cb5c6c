#pragma once

#include <vector>

#include "app/ensemble/members.hpp"
#include "app/ensemble/site.hpp"
#include "io/results/measures.hpp"

/// What stands in for runs of a model, once it has been shown an ensemble of them.
namespace kaname::predictor {

/// A depth in one of the site's columns.
struct Depth {
  int column = 0;
  double below_top = 0;
};

/// The velocity and acceleration at each, under vertical waves. Throws SolutionError.
std::vector<results::Trace> shake_columns(const ensemble::Site& site, const ensemble::Shaking& shaking,
                                          const std::vector<Depth>& depths);

/// Of a stick on a base that only slides.
struct Swaying {
  std::array<double, 4> measures{};    ///< As `ensemble::building_measures`.
  std::vector<results::Trace> floors;  ///< Those that were asked for.
};
Swaying shake_stick(const ensemble::Site& site, const terms::Stick& stick, double angle,
                    const results::Trace& base, const std::vector<int>& floors = {});

}  // namespace kaname::predictor
