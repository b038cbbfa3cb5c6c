#include "io/run/job.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "io/results/progress.hpp"
#include "io/run/begun_mesh.hpp"
#include "io/text/nesting.hpp"
#include "parallel/backend.hpp"
#include "parallel/summed_cost.hpp"

namespace kaname::run {

namespace {

using results::Summary;

/// What a summary adds up over the jobs of a run.
void serialize_totals(store::Archive& archive, Summary& summary) {
  archive.common("summary/total_seconds", summary.total_seconds);
  archive.common("summary/setup_seconds", summary.setup_seconds);
  archive.common("summary/stepping_seconds", summary.stepping.seconds);
  archive.common("summary/flop", summary.stepping.flop);
  archive.common("summary/bytes", summary.stepping.bytes);
  archive.common("summary/halo_bytes", summary.stepping.halo_bytes);
  archive.common("summary/warnings", summary.warnings);
  if (archive.restoring() && !archive.contains("summary/launches")) return;
  archive.common("summary/launches", summary.steps_and_records.launches);
  archive.common("summary/host_waits", summary.steps_and_records.host_waits);
}

}  // namespace

Job::Job(const parallel::Communicator& comm, const Options& options, RunFolder& folder, cases::Case input,
         const std::function<cases::Case(cases::Defaults)>& read_again)
    : comm_(comm), options_(options), input_(std::move(input)), folder_(folder) {
  checkpoint_ = folder_.find_checkpoint(summary_.warnings);
  if (!checkpoint_) return;
  begun_.serialize(checkpoint_->archive);
  text::check_nesting(begun_.structures_text(), folder_.checkpoints().path_of(checkpoint_->step).string());
  if (begun_.defaults() != input_.defaults) input_ = read_again(begun_.defaults());
  folder_.refuse_changes(begun_.changes_in(comm_, input_));
}

dynamics::Problem Job::make_problem() {
  input_.mesh.tell = results::stage_lines(options_.tell, results::short_meshing);
  if (!checkpoint_ || checkpoint_->step == 0 || !input_.mesh.file.empty())
    return cases::make_problem(comm_, input_, summary_.warnings, nullptr, &structures_);
  cases::Meshed meshed = begun_mesh(comm_, input_, folder_.path(), checkpoint_->archive, begun_);
  structures_ = meshed.structures;
  return cases::make_problem_on(comm_, input_, std::move(meshed), summary_.warnings);
}

bool Job::set_up() {
  const parallel::Phase phase("setup");
  dynamics::Problem problem = make_problem();
  cases::check_outputs(comm_, input_, problem);
  summary_.ranks = comm_.size();
  summary_.receiver_positions = cases::locate_receivers(comm_, input_, problem.part);
  summary_.elements = comm_.sum(std::int64_t{std::ssize(problem.part.mesh.elements)});
  summary_.planned_steps = problem.steps;
  fingerprint_ = Fingerprint(comm_, input_, problem, structures_);
  if (checkpoint_) {
    // With no state to go on from, a city is meshed anew, and perhaps by another release.
    folder_.refuse_changes(fingerprint_.changes_since(begun_, checkpoint_->step > 0 || !input_.mesh.city));
    folder_.check_length(*checkpoint_, problem.steps);
  }
  if (folder_.finished_steps() == problem.steps) return false;
  summary_.devices = parallel::device_names(comm_);
  std::string sharing = parallel::shared_device_warning(summary_.devices).value_or("");
  comm_.broadcast(sharing);
  if (!sharing.empty()) summary_.warnings.push_back(sharing);
  options_.warn(summary_.warnings);

  store::Archive* resumed = checkpoint_ && checkpoint_->step > 0 ? &checkpoint_->archive : nullptr;
  if (problem.gravity && resumed == nullptr) options_.tell("Solving for gravity.\n");
  simulation_ = std::make_unique<dynamics::Simulation>(comm_, std::move(problem), resumed);
  summary_.dofs = 3 * simulation_->node_count();
  summary_.setup_seconds = parallel::now() - began_;
  options_.tell(fmt::format("{}\n{} elements, {} unknowns, {} steps of {} s, preset {}, on {} rank{}\n",
                            input_.title, summary_.elements, summary_.dofs, summary_.planned_steps,
                            input_.step, multigrid::preset_names[static_cast<int>(input_.solver.preset)],
                            comm_.size(), comm_.size() > 1 ? "s" : ""));
  constexpr std::size_t most_told = 8;
  for (std::size_t rank = 0; rank < std::min(summary_.devices.size(), most_told); ++rank)
    options_.tell(fmt::format("rank {} is on {}\n", rank, summary_.devices[rank]));
  return true;
}

void Job::solve() {
  const parallel::Phase phase("output");
  recorder_ = std::make_unique<results::Recorder>(results::Run{comm_, folder_.path(), input_, *simulation_},
                                                  summary_.receiver_positions, structures_);
  folder_.claim(recorder_->files(), summary_.planned_steps);
  if (checkpoint_ && checkpoint_->step > 0) {
    resume(checkpoint_->archive);
  } else {
    start_from_rest();
  }
  checkpoint_.reset();
  folder_.write_case(cases::case_as_run(input_, summary_.planned_steps, simulation_->settings()));
  step_through();
  if (summary_.stop || input_.checkpoint_every) save_checkpoint();
  summary_.findings = recorder_->commit();
  options_.warn(summary_.findings.warnings());
}

// A model at rest has no state to save, but a later job must know what its results are of.
void Job::start_from_rest() {
  if (checkpoint_) options_.tell("The run has no later checkpoint, so it starts from rest again.\n");
  folder_.clear();
  folder_.checkpoints().save(0, [&](store::Archive& archive) { fingerprint_.serialize(archive); });
  recorder_->begin();
  recorder_->record();
}

void Job::resume(store::Archive& archive) {
  const parallel::Phase phase("checkpoint");
  serialize_totals(archive, earlier_);
  archive.common("longest_checkpoint", longest_checkpoint_);
  simulation_->serialize(archive);
  recorder_->serialize(archive);
  saved_step_ = simulation_->steps_done();
  folder_.go_back_to(saved_step_);
  archive.finish();
  summary_.resumed_from = saved_step_;
  options_.tell(fmt::format("Resuming from step {} (t = {:.6g} s).\n", saved_step_, simulation_->time()));
}

void Job::save_checkpoint() {
  if (simulation_->steps_done() == saved_step_) return;
  const parallel::Phase phase("checkpoint");
  const double began = parallel::now();
  Summary totals = summary();
  folder_.checkpoints().save(simulation_->steps_done(), [&](store::Archive& archive) {
    fingerprint_.serialize(archive);
    serialize_totals(archive, totals);
    simulation_->serialize(archive);
    recorder_->serialize(archive);
    longest_checkpoint_ = std::max(longest_checkpoint_, parallel::now() - began);
    archive.common("longest_checkpoint", longest_checkpoint_);
  });
  longest_checkpoint_ = std::max(longest_checkpoint_, parallel::now() - began);
  saved_step_ = simulation_->steps_done();
}

void Job::step_through() {
  results::Progress progress(summary_.planned_steps, options_.is_terminal);
  const long long steps_per_checkpoint = input_.steps_in(input_.checkpoint_every);
  const double began = parallel::now() - earlier_.stepping.seconds;
  double longest_step = 0;
  while (simulation_->steps_done() < summary_.planned_steps) {
    summary_.stop = options_.stop(longest_step, longest_checkpoint_);
    if (summary_.stop) break;
    const double step_began = parallel::now();
    const parallel::Cost before = parallel::total_cost();
    advance();
    for (const std::string& notice : simulation_->take_notices()) {
      options_.tell(progress.interrupt());
      options_.warn({summary_.warnings.emplace_back(notice)});
    }
    if (summary_.failure) break;
    const int step = simulation_->steps_done();
    options_.tell(progress.update(step, simulation_->time(), simulation_->statistics().outer_iterations,
                                  parallel::now() - began));
    recorder_->record();
    summary_.steps_and_records += parallel::total_cost() - before;
    longest_step = std::max(longest_step, parallel::now() - step_began);
    if (steps_per_checkpoint > 0 && step % steps_per_checkpoint == 0) save_checkpoint();
  }
  options_.tell(progress.interrupt());
}

void Job::advance() {
  const parallel::Cost before = parallel::total_cost();
  try {
    const parallel::Phase phase("other");
    simulation_->advance();
  } catch (const SolutionError& error) {
    summary_.failure = error.what();
  }
  summary_.stepping += parallel::total_cost() - before;
}

Summary Job::summary() const {
  Summary all = summary_;
  all.steps = simulation_->steps_done();
  all.statistics = simulation_->statistics();
  all.settings = simulation_->settings();
  parallel::sum_work(comm_, all.stepping);
  all.stepping += earlier_.stepping;
  for (double* count : {&all.steps_and_records.launches, &all.steps_and_records.host_waits})
    *count = comm_.max(*count);
  all.steps_and_records += earlier_.steps_and_records;
  if (const auto device = parallel::device())
    all.device_bytes_per_rank = std::llround(comm_.max(device->used_bytes));
  all.setup_seconds += earlier_.setup_seconds;
  all.total_seconds = earlier_.total_seconds + parallel::now() - began_;
  all.output_seconds = all.total_seconds - all.setup_seconds - all.stepping.seconds;
  const std::int64_t memory = parallel::peak_memory_bytes();
  all.peak_bytes_per_rank = static_cast<std::int64_t>(comm_.max(memory));
  all.peak_bytes = comm_.sum(memory);
  for (const std::string& warning : earlier_.warnings) {
    if (std::ranges::find(all.warnings, warning) == all.warnings.end()) all.warnings.push_back(warning);
  }
  return all;
}

}  // namespace kaname::run
