#include <numbers>

#include "core/file.hpp"
#include "io/results/member_forces.hpp"
#include "solver/fem/verticals.hpp"

namespace kaname::results {
namespace {

using Stretches = std::vector<fem::Stretch>;

/// Evenly from head to tip, no closer than a diameter. The moment peaks where the ground `beside` the pile
/// changes much in stiffness, so the nearest level moves there.
std::vector<double> levels_of(const mesh::Pile& pile, const Stretches& beside,
                              const dynamics::Problem& problem) {
  constexpr int most_intervals = 20;
  constexpr double least_contrast = 1.5;
  const double length = pile.head[2] - pile.tip[2];
  const int intervals = std::clamp(static_cast<int>(length / pile.diameter), 1, most_intervals);
  std::vector<double> levels;
  for (int k = 0; k <= intervals; ++k) levels.push_back(pile.head[2] - 1.0 * k / intervals * length);
  for (std::size_t s = 1; s < beside.size(); ++s) {
    const double contrast = problem.materials[beside[s].material].shear_modulus() /
                            problem.materials[beside[s - 1].material].shear_modulus();
    const auto nearest = std::lround(intervals * (pile.head[2] - beside[s].top) / length);
    if (std::max(contrast, 1 / contrast) >= least_contrast && nearest > 0 && nearest < intervals)
      levels[nearest] = beside[s].top;
  }
  return levels;
}

/// The levels of all piles. Whole on the root only.
struct PileLevels {
  PileLevels(const Run& run, const std::vector<mesh::Pile>& piles) {
    const dynamics::Problem& problem = run.simulation.problem();
    std::vector<mesh::Point2> lines(piles.size());
    for (std::size_t k = 0; k < piles.size(); ++k)
      lines[k] = {piles[k].head[0] + 0.6 * piles[k].diameter, piles[k].head[1]};
    run.comm.broadcast(lines);
    const std::vector<Stretches> beside = fem::stretches_on(run.comm, problem.part, lines);
    // A run that 0.1 began has the peaks of its own cuts.
    const bool is_of_0_1 = run.input.defaults == cases::Defaults::of_0_1;
    for (std::size_t k = 0; k < beside.size(); ++k) {
      const mesh::Pile& pile = piles[k];
      const double side = 1.3 * pile.diameter;  // Holds any polygon of the circle's area, from a square up.
      for (const double z : levels_of(pile, is_of_0_1 ? Stretches() : beside[k], problem)) {
        cuts.push_back({.at = {pile.head[0], pile.head[1], z},
                        .thickness = side,
                        .width = side,
                        .material = pile.material,
                        .is_at_end = z == pile.head[2] && !is_of_0_1});
        all.push_back(&pile);
      }
    }
  }

  std::vector<const mesh::Pile*> all;
  std::vector<observers::Cut> cuts;
};

Rows pile_rows(const MemberForces::Values& values) {
  Rows rows;
  rows.reserve(values.size());
  for (const auto& v : values) rows.push_back({v[0], std::hypot(v[1], v[2]), std::hypot(v[4], v[5])});
  return rows;
}

class Piles : public Output {
 public:
  Piles(const Run& run, const std::vector<mesh::Pile>& piles)
      : run_(run),
        piles_(piles),
        levels_(run, piles_),
        forces_(run, levels_.cuts, {"axial", "shear", "moment"}, pile_rows) {}

  std::vector<std::string> files() const override {
    if (piles_.empty()) return {};
    return {std::string(piles_table.name)};
  }

  void serialize(store::Archive& archive) override { forces_.serialize(archive, "piles"); }

  void measure() override { forces_.measure(); }

  void record() override { forces_.record(); }

  void commit(Findings& /*findings*/) override {
    run_.comm.on_root([&] {
      std::vector<Entry> entries;
      for (std::size_t level = 0; level < levels_.all.size(); ++level) entries.push_back(entry(level));
      if (!entries.empty()) write_file(run_.folder / piles_table.name, csv_table(entries));
    });
  }

 private:
  Entry entry(std::size_t level) const {
    const mesh::Pile& pile = *levels_.all[level];
    const Point& at = levels_.cuts[level].at;
    // A level inside a cap or slab of the pile's own material has no forces of its own.
    const double circle = std::numbers::pi / 4 * pile.diameter * pile.diameter;
    const bool is_pile = std::abs(forces_.areas()[level] / circle - 1) < 0.2;
    Entry entry{{{"pile", pile.name}},
                {{"x", at[0]}, {"y", at[1]}, {"z", at[2]}, {"depth", pile.head[2] - at[2]}}};
    forces_.add_figures(level, entry, is_pile);
    return entry;
  }

  Run run_;
  std::vector<mesh::Pile> piles_;
  PileLevels levels_;
  MemberForces forces_;
};

}  // namespace

std::unique_ptr<Output> make_piles(const Run& run, const std::vector<mesh::Pile>& piles) {
  return std::make_unique<Piles>(run, piles);
}

}  // namespace kaname::results
