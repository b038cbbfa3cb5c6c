#include "solver/observers/stick_gauges.hpp"

#include <map>

#include "parallel/collector.hpp"
#include "parallel/numbering.hpp"
#include "precision/delivery.hpp"
#include "solver/dynamics/cut_off.hpp"
#include "solver/dynamics/state.hpp"
#include "solver/dynamics/stick_serializer.hpp"

namespace kaname::observers {
namespace {

constexpr int footing_values = 6;

KANAME_INLINE void raise_peak(double& peak, double value) { peak = std::fmax(peak, std::fabs(value)); }

/// The row of a footing's rotation holds its base shear and its moment, in place of drifts.
void raise_stick_peaks(const terms::Sticks& sticks, const precision::Field<double>& reported,
                       const precision::Array<LevelPeaks>& peaks) {
  const terms::StickData& data = sticks.data();  // The kernel copies it.
  const precision::Field<double> acceleration = sticks.motion(2);
  precision::for_range(
      "stick peaks", 0, static_cast<int>(data.places.size()), KOKKOS_LAMBDA(int footing) {
        const terms::StickPlace& place = data.places(footing);
        precision::Triple<double> force{}, moment{};
        for (int i = 0; i <= place.storeys; ++i) {
          const int row = place.base() + i;
          const auto inertia = acceleration.load<1>(row) * data.floors(row).mass;
          force = force + inertia;
          moment = moment + inertia * data.floors(row).height;
          for (int d = 0; d < 2; ++d) {
            const terms::FloorState* states = data.states_of(0, footing, d);
            raise_peak(peaks(row).drift[d], i > 0 ? states[i].displacement - states[i - 1].displacement
                                                  : states[place.storeys].displacement);
            raise_peak(peaks(row).acceleration[d], place.along(d, reported.load<1>(row)));
          }
        }
        raise_peak(peaks(place.first).drift[0], std::sqrt(force[0] * force[0] + force[1] * force[1]));
        raise_peak(peaks(place.first).drift[1], std::sqrt(moment[0] * moment[0] + moment[1] * moment[1]));
      });
}

void read_footings(const precision::Field<double>& reported, const precision::Array<int>& first_rows,
                   const precision::Array<double>& values) {
  precision::for_range(
      "footing gauges", 0, static_cast<int>(first_rows.size()), KOKKOS_LAMBDA(int k) {
        precision::store(&values(footing_values * k), reported.load<1>(first_rows(k) + 1));
        precision::store(&values(footing_values * k + 3), reported.load<1>(first_rows(k)));
      });
}

}  // namespace

struct StickGauges::Parts {
  const dynamics::State& state;
  precision::Array<LevelPeaks> peaks;
  parallel::Collector collector;
  precision::Array<int> watched_rows;
  precision::Delivery values;
};

StickGauges::StickGauges(const dynamics::State& state, const std::vector<int>& watched) {
  std::map<std::int64_t, int> id_to_gauge;
  for (int k = 0; k < watched.size(); ++k) id_to_gauge[watched[k]] = k;
  const std::vector<mesh::Footing>& footings = state.model.problem.part.footings;
  std::vector<int> gauges, rows;
  for (std::size_t f = 0; f < footings.size(); ++f) {
    if (!footings[f].is_own || !id_to_gauge.contains(footings[f].id)) continue;
    gauges.push_back(id_to_gauge[footings[f].id]);
    rows.push_back(state.sticks->places()[f].first);
  }
  parts_ = std::make_unique<Parts>(Parts{state,
                                         precision::zeros<LevelPeaks>("stick peaks", state.sticks->rows()),
                                         {state.model.level.comm(), gauges, watched.size()},
                                         precision::upload("watched footings", rows),
                                         {"footing motion", footing_values * rows.size()}});
}

StickGauges::~StickGauges() = default;

void StickGauges::measure(const dynamics::CutOff& cut_off) {
  raise_stick_peaks(*parts_->state.sticks, cut_off.floors(), parts_->peaks);
  read_footings(cut_off.floors(), parts_->watched_rows, parts_->values.for_kernels());
  parts_->values.send();
}

std::vector<std::vector<double>> StickGauges::read() const {
  const std::vector<double> table = parts_->collector.sum(parts_->values.receive(), footing_values);
  std::vector<std::vector<double>> rows;
  for (auto row = table.begin(); row != table.end(); row += footing_values)
    rows.emplace_back(row, row + footing_values);
  return rows;
}

std::vector<StickPeaks> StickGauges::peaks() const {
  struct Row {
    int building;
    int level;
    LevelPeaks peaks;
  };
  const dynamics::Model& model = parts_->state.model;
  const std::vector<LevelPeaks> own = precision::download(parts_->peaks);
  parallel::PerRank<Row> mail;
  for (std::size_t f = 0; f < model.problem.part.footings.size(); ++f) {
    const mesh::Footing& footing = model.problem.part.footings[f];
    if (!footing.is_own || footing.id != footing.building) continue;
    const terms::StickPlace& place = parts_->state.sticks->places()[f];
    for (int level = -1; level <= place.storeys; ++level)
      mail[0].push_back({footing.building, level, own[place.base() + level]});
  }
  std::vector<StickPeaks> all(model.level.comm().is_root() ? model.problem.sticks.size() : 0);
  for (const auto& [building, level, peaks] : parallel::concatenate(model.level.comm().exchange(mail))) {
    if (level < 0) {
      all[building] = {peaks.drift[0], peaks.drift[1]};
    } else {
      all[building].levels.push_back(peaks);
    }
  }
  return all;
}

void StickGauges::serialize(store::Archive& archive) {
  dynamics::StickSerializer(archive, parts_->state.model, *parts_->state.sticks)
      .serialize_rows("sticks/peaks", parts_->peaks);
}

}  // namespace kaname::observers
