#include "io/results/recorder.hpp"

#include <algorithm>

#include "io/cases/resolution.hpp"
#include "io/results/description.hpp"
#include "solver/dynamics/cut_off.hpp"

namespace kaname::results {

Recorder::Recorder(Run run, const std::vector<Point>& receivers, const mesh::Structures& structures)
    : simulation_(run.simulation),
      cut_off_(std::make_unique<dynamics::CutOff>(
          simulation_.state(), cases::cut_off_frequency(run.comm, run.input, simulation_.problem()))),
      materials_(materials_in_use(run.comm, run.input, simulation_.problem())) {
  run.cut_off = cut_off_.get();
  outputs_.push_back(make_receivers(run, receivers));
  outputs_.push_back(make_buildings(run, structures));
  outputs_.push_back(make_racking(run, structures));
  outputs_.push_back(make_sections(run, structures.tunnels));
  outputs_.push_back(make_piles(run, structures.piles));
  // A run that 0.1 began has no peaks of its linings to go on from.
  if (!structures.tunnels.empty() && run.input.defaults != cases::Defaults::of_0_1)
    outputs_.push_back(make_linings(run, structures));
  if (!run.input.profiles.empty()) outputs_.push_back(make_depth_profiles(run, structures));
  outputs_.push_back(make_fields(run, receivers, structures));
  outputs_.push_back(make_ledger(run));
}

Recorder::~Recorder() = default;

std::vector<std::string> Recorder::files() const {
  std::vector<std::string> names;
  for (const auto& output : outputs_) std::ranges::move(output->files(), std::back_inserter(names));
  return names;
}

void Recorder::begin() {
  for (const auto& output : outputs_) output->begin();
}

void Recorder::serialize(store::Archive& archive) {
  cut_off_->serialize(archive);
  for (const auto& output : outputs_) output->serialize(archive);
}

void Recorder::record() {
  cut_off_->take();
  for (const auto& output : outputs_) output->measure();
  for (const auto& output : outputs_) output->record();
}

Findings Recorder::commit() {
  while (cut_off_->step() < simulation_.steps_done()) {
    cut_off_->take();
    for (const auto& output : outputs_) output->catch_up();
  }
  Findings findings{.cut_off = cut_off_->frequency(), .files = files(), .materials = materials_};
  for (const auto& output : outputs_) output->commit(findings);
  return findings;
}

}  // namespace kaname::results
