#include <numbers>

#include "core/file.hpp"
#include "io/results/first_tile.hpp"
#include "io/results/member_forces.hpp"

namespace kaname::results {
namespace {

constexpr int ring_angles = 24;

/// A stretch of a tunnel's straight part.
struct Reach {
  Point from;
  Point along;
  double chainage = 0;  ///< At `from`.
  double length = 0;
};

/// The parts of an axis that lie within the bounds, seen from above.
std::vector<Reach> reaches_of(const mesh::Tunnel& tunnel, const mesh::Bounds& bounds) {
  std::vector<Reach> reaches;
  double chainage = 0;
  for (std::size_t i = 1; i < tunnel.axis.size(); ++i) {
    const Point& start = tunnel.axis[i - 1];
    const double length = norm(tunnel.axis[i] - start);
    const Point along = 1 / length * (tunnel.axis[i] - start);
    double from = 0, to = length;
    for (const int c : {0, 1}) {
      const double speed = along[c] != 0 ? along[c] : 1e-30;
      const auto [enters, leaves] =
          std::minmax({(bounds.min[c] - start[c]) / speed, (bounds.max[c] - start[c]) / speed});
      std::tie(from, to) = std::pair(std::max(from, enters), std::min(to, leaves));
    }
    if (from < to) reaches.push_back({start + from * along, along, chainage + from, to - from});
    chainage += length;
  }
  return reaches;
}

/// Evenly along a tunnel, a diameter long where there is room, and clear of its bends.
std::vector<Reach> rings_of(const mesh::Tunnel& tunnel, const mesh::Bounds& bounds) {
  constexpr double most_rings = 9, diameters_apart = 2;
  const std::vector<Reach> reaches = reaches_of(tunnel, bounds);
  double whole = 0;
  for (const Reach& reach : reaches) whole += reach.length;
  const double spacing =
      whole / std::clamp(std::floor(whole / (diameters_apart * tunnel.diameter)), 1.0, most_rings);
  std::vector<Reach> rings;
  double next = spacing / 2;
  for (const Reach& reach : reaches) {
    for (; next <= reach.length; next += spacing) {
      const double length = std::min(tunnel.diameter, reach.length);
      const double clear = std::min(tunnel.diameter, reach.length / 2);
      const double start = std::clamp(next, clear, reach.length - clear) - length / 2;
      rings.push_back({reach.from + start * reach.along, reach.along, reach.chainage + start, length});
    }
    next -= reach.length;
  }
  return rings;
}

/// Where the forces all round a lining are taken.
struct LiningRing {
  const mesh::Tunnel* tunnel;
  double chainage;
  std::size_t first_cut;
  /// For each reported angle in turn, the share of each cut.
  std::vector<double> weights;

  std::size_t cuts() const { return weights.size() / ring_angles; }
};

/// A polygon's thrust bends each facet as it would not bend a circle, and each element adds some noise. So
/// only the low harmonics round the ring are kept: whole up to the first of these, and fading out to the
/// second.
std::vector<double> smoothing_weights(int cuts) {
  constexpr int whole = 4, none = 10;
  std::vector<double> weights;
  for (int pair = 0; pair < ring_angles * cuts; ++pair) {
    const auto [angle, cut] = std::div(pair, cuts);
    const double apart = 2 * std::numbers::pi * (1.0 * angle / ring_angles - 1.0 * cut / cuts);
    double sum = 1;
    for (int n = 1; n < none; ++n)
      sum += 2 * std::min(1.0, 1.0 * (none - n) / (none - whole)) * std::cos(n * apart);
    weights.push_back(sum / cuts);
  }
  return weights;
}

/// The rings of all tunnels, and their cuts.
struct Rings {
  Rings(const std::vector<mesh::Tunnel>& tunnels, const mesh::Bounds& bounds) {
    for (const mesh::Tunnel& tunnel : tunnels) {
      for (const Reach& reach : rings_of(tunnel, bounds)) add(tunnel, reach);
    }
  }

  void add(const mesh::Tunnel& tunnel, const Reach& reach) {
    // With a golden number of cuts to a facet, the facets' harmonics are not mistaken for low ones.
    const double per_facet =
        std::numbers::phi + std::max(1.0, std::ceil(100.0 / tunnel.sides - std::numbers::phi));
    const int count = static_cast<int>(std::lround(per_facet * tunnel.sides));
    all.push_back({&tunnel, reach.chainage + reach.length / 2, cuts.size(), smoothing_weights(count)});
    const Point centre = reach.from + reach.length / 2 * reach.along, level = cross(reach.along, {0, 0, 1});
    const Point right = 1 / norm(level) * level, up = cross(right, reach.along);
    for (int k = 0; k < count; ++k) {
      const double angle = 2 * std::numbers::pi * k / count;
      const Point out = std::cos(angle) * up + std::sin(angle) * right;
      cuts.push_back({centre + (tunnel.diameter - tunnel.lining) / 2 * out, cross(reach.along, out), out,
                      2 * tunnel.lining + 0.1 * tunnel.diameter, reach.length, tunnel.material});
    }
  }

  /// Thrust is positive in compression, and a moment where it stretches the outer face.
  Rows rows_of(const MemberForces::Values& values) const {
    Rows rows;
    for (const LiningRing& ring : all) {
      for (std::size_t i = 0; i < ring.weights.size(); ++i) {
        if (i % ring.cuts() == 0) rows.emplace_back(3);
        const std::size_t cut = ring.first_cut + i % ring.cuts();
        for (int c = 0; c < 3; ++c)
          rows.back()[c] -= ring.weights[i] / cuts[cut].width * values[cut][c < 2 ? c : 5];
      }
    }
    return rows;
  }

  std::vector<LiningRing> all;
  std::vector<observers::Cut> cuts;
};

class Linings : public Output {
 public:
  Linings(const Run& run, const mesh::Structures& structures)
      : run_(run),
        tunnels_(structures.tunnels),
        rings_(tunnels_, first_tile_of(run.simulation.problem().part, structures)),
        forces_(run, rings_.cuts, {"thrust", "shear", "moment"}, std::bind_front(&Rings::rows_of, &rings_)) {}

  std::vector<std::string> files() const override {
    if (rings_.all.empty()) return {};
    return {std::string(linings_table.name)};
  }

  void serialize(store::Archive& archive) override { forces_.serialize(archive, "linings"); }

  void measure() override { forces_.measure(); }

  void record() override { forces_.record(); }

  void commit(Findings& /*findings*/) override {
    run_.comm.on_root([&] {
      std::vector<Entry> entries;
      for (const LiningRing& ring : rings_.all) add_entries(ring, entries);
      if (!entries.empty()) write_file(run_.folder / linings_table.name, csv_table(entries));
    });
  }

 private:
  void add_entries(const LiningRing& ring, std::vector<Entry>& entries) const {
    // Within a station, at an end wall or past a side, the cuts meet more or less than the ring.
    constexpr double most_misfit = 0.02;
    double misfit = 0;
    for (std::size_t cut = ring.first_cut; cut < ring.first_cut + ring.cuts(); ++cut)
      misfit += std::abs(forces_.areas()[cut] / (ring.tunnel->lining * rings_.cuts[cut].width) - 1);
    const bool is_ring = misfit < most_misfit * static_cast<double>(ring.cuts());
    for (int k = 0; k < ring_angles; ++k) {
      Entry entry{{{"tunnel", ring.tunnel->name}},
                  {{"chainage", ring.chainage}, {"angle", 360.0 * k / ring_angles}}};
      forces_.add_figures(entries.size(), entry, is_ring);
      entries.push_back(std::move(entry));
    }
  }

  Run run_;
  std::vector<mesh::Tunnel> tunnels_;
  Rings rings_;
  MemberForces forces_;
};

}  // namespace

std::unique_ptr<Output> make_linings(const Run& run, const mesh::Structures& structures) {
  return std::make_unique<Linings>(run, structures);
}

}  // namespace kaname::results
