#include "io/results/recorder.hpp"

#include <algorithm>

namespace kaname::results {

Recorder::Recorder(const parallel::Communicator& comm, const std::filesystem::path& folder,
                   const cases::Case& input, const dynamics::Simulation& simulation)
    : simulation_(simulation),
      receivers_(comm, folder, input.receivers),
      comm_(comm),
      folder_(folder),
      material_names_(simulation.problem().part.mesh.material_names),
      steps_per_snapshot_(input.fields_every ? std::max(1LL, std::llround(*input.fields_every / input.step))
                                             : 0) {}

void Recorder::record() {
  receivers_.add(simulation_.time(), simulation_.sample());
  const std::vector<dynamics::Motion> motions = simulation_.slab_motion();
  fields_->track_peaks(motions);
  if (steps_per_snapshot_ > 0 && simulation_.steps_done() % steps_per_snapshot_ == 0) {
    fields_->add_snapshot(simulation_.time(), motions);
  }
}

void Recorder::commit() {
  receivers_.commit();
  fields_->commit();
}

}  // namespace kaname::results
