#include <set>

#include "core/file.hpp"
#include "io/cases/box_buildings.hpp"
#include "io/results/envelope.hpp"
#include "io/results/liquefaction.hpp"
#include "io/results/output.hpp"
#include "solver/fem/verticals.hpp"
#include "solver/observers/stress_gauges.hpp"

namespace kaname::results {
namespace {

/// The top, the middles of slices that keep within one material, and the base.
std::vector<double> levels_on(const std::vector<fem::Stretch>& stretches) {
  constexpr double slices = 40;
  const double spacing = (stretches.front().top - stretches.back().bottom) / slices;
  std::vector<double> levels{stretches.front().top};
  for (const auto& [material, top, bottom] : stretches) {
    const int count = std::max(1, static_cast<int>(std::lround((top - bottom) / spacing)));
    for (int k = 0; k < count; ++k) levels.push_back(std::lerp(top, bottom, (k + 0.5) / count));
  }
  levels.push_back(stretches.back().bottom);
  return levels;
}

/// The points of all profiles, each profile's together. Whole on the root only.
struct ProfilePoints {
  ProfilePoints(const Run& run, const mesh::Structures& structures) {
    std::vector<mesh::Point2> lines;
    for (const cases::DepthProfile& profile : run.input.profiles) lines.push_back(profile.at);
    const bool has_boxes_on_top = !cases::box_buildings(run.input, structures).empty();
    std::set<int> standing;
    for (const mesh::Building& building : structures.buildings) standing.insert(building.material);
    for (auto& stretches : fem::stretches_on(run.comm, run.simulation.problem().part, lines)) {
      std::erase_if(stretches, [&](const fem::Stretch& one) { return standing.contains(one.material); });
      if (has_boxes_on_top) {
        std::erase_if(stretches, [](const fem::Stretch& one) { return one.bottom > -1e-6; });
        if (!stretches.empty()) stretches[0].top = std::min(stretches[0].top, 0.0);
      }
      const auto [x, y] = lines[starts.size() - 1];
      for (const double z : stretches.empty() ? std::vector<double>() : levels_on(stretches))
        all.push_back({x, y, z});
      starts.push_back(all.size());
    }
    run.comm.broadcast(all);
  }

  std::vector<Point> all;
  std::vector<std::size_t> starts{0};
};

/// That of a simple shear with the same second invariant. The tensor has six values from `first` on.
double equivalent_shear(const double* first, double normal_factor) {
  double square = 0;
  for (int c = 0; c < 3; ++c)
    square += std::pow(normal_factor * (first[c] - first[(c + 1) % 3]), 2) / 6 + first[3 + c] * first[3 + c];
  return std::sqrt(square);
}

class DepthProfiles : public Output {
 public:
  DepthProfiles(const Run& run, const mesh::Structures& structures)
      : run_(run),
        points_(run, structures),
        motion_gauges_(run.simulation.state(), points_.all),
        stress_gauges_(run.simulation.state(), points_.all) {}

  std::vector<std::string> files() const override {
    std::vector<std::string> names;
    for (const std::string& stem : stems_of(run_.input.profiles)) names.push_back(depth_profiles.file(stem));
    return names;
  }

  void serialize(store::Archive& archive) override {
    stress_gauges_.serialize(archive, "profiles/relaxed");
    motions_.serialize(archive, "profiles/motions");
    shears_.serialize(archive, "profiles/shears");
  }

  void measure() override {
    motion_gauges_.measure(run_.cut_off);
    stress_gauges_.measure();
  }

  void record() override {
    record_motion();
    Rows rows;
    for (const auto& values : stress_gauges_.read()) {
      rows.push_back({equivalent_shear(&values[6], 2), equivalent_shear(values.data(), 1),
                      std::max(stress_gauges_.pores()[rows.size()].ratio, 0.0)});
    }
    shears_.raise(rows);
  }

  void catch_up() override {
    motion_gauges_.measure(run_.cut_off);
    record_motion();
  }

  void commit(Findings& findings) override {
    run_.comm.on_root([&] {
      make_folder(run_.folder / depth_profiles.name);
      for (std::size_t k = 0; k < run_.input.profiles.size(); ++k) {
        const cases::DepthProfile& profile = run_.input.profiles[k];
        const std::string file = depth_profiles.file(profile.file_stem);
        write_file(run_.folder / file, table(k));
        findings.profiles.push_back(
            {{{"name", profile.name}, {"file", file}}, {{"x", profile.at[0]}, {"y", profile.at[1]}}});
      }
    });
  }

 private:
  void record_motion() {
    Rows rows;
    for (const auto& [u, v, a] : motion_gauges_.read())
      rows.push_back({std::hypot(a[0], a[1]), std::hypot(v[0], v[1])});
    motions_.raise(rows);
  }

  std::string table(std::size_t profile) const {
    std::string text = std::string(depth_profiles.beginning) + (has_sand_ ? ",peak_ru\n" : "\n");
    const std::size_t first = points_.starts[profile];
    for (std::size_t k = first; k < points_.starts[profile + 1]; ++k) {
      if (!motion_gauges_.is_inside(k)) continue;
      std::vector peaks{motions_.at(k, 0), motions_.at(k, 1), shears_.at(k, 0), shears_.at(k, 1)};
      if (has_sand_) peaks.push_back(shears_.at(k, 2));
      text += history_row(std::round(1e6 * (points_.all[first][2] - points_.all[k][2])) / 1e6, peaks);
    }
    return text;
  }

  Run run_;
  bool has_sand_ = has_sand(run_.simulation.problem());
  ProfilePoints points_;
  dynamics::MotionGauges motion_gauges_;
  observers::StressGauges stress_gauges_;
  Envelope motions_{2};
  Envelope shears_{has_sand_ ? 3U : 2U};
};

}  // namespace

std::unique_ptr<Output> make_depth_profiles(const Run& run, const mesh::Structures& structures) {
  return std::make_unique<DepthProfiles>(run, structures);
}

}  // namespace kaname::results
