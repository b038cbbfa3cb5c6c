#include <limits>

#include "core/error.hpp"
#include "io/cases/city_plan.hpp"
#include "io/cases/clip.hpp"
#include "mesh/city/outline.hpp"
#include "mesh/city/plane.hpp"

namespace kaname::cases {

using keys::coordinate_range;
using keys::Section;

namespace {

/// Boolean operations take time that grows faster than the number of solids.
constexpr std::size_t max_solids = 1000;
/// Piles and columns need none.
constexpr double max_posts = 20'000;
constexpr std::size_t max_axis_points = 500, max_floors = 30, max_outline_corners = 2000;
constexpr int max_sides = 256;
constexpr keys::Range member_range{0.05, 1000, "m"};

/// Fails unless a line passes over the model.
void check_crosses(const Section& section, std::string_view key, const std::vector<city::Point2>& line,
                   const city::Plan& plan) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const auto [first, last] = clip_line(line[i - 1], line[i], {0, 0}, plan.size);
    if (first < last) return;
  }
  section.fail(key, fmt::format("is outside the model, which covers x = 0 to {:g} and y = 0 to {:g}.",
                                plan.size[0], plan.size[1]));
}

void read_piles(const Section& section, const Case& input, city::Plan& plan) {
  const std::string name = section.text("name", fmt::format("pile {}", plan.piles.size()));
  const int material = material_at(section, "material", input);
  const city::Point2 at = point_in_plan(section, "at");
  const double diameter = section.number("diameter", member_range),
               length = section.number("length", member_range);
  const std::optional<double> top = section.optional_number("top", coordinate_range);
  const std::vector<double> count = section.numbers("count", 2, 2, {1, max_posts}, {1, 1});
  if (count[0] != std::floor(count[0]) || count[1] != std::floor(count[1])) {
    section.fail("count", "must be two whole numbers.");
  }
  const int total = static_cast<int>(count[0] * count[1]);
  if (total + plan.piles.size() > max_posts)
    section.fail("count", fmt::format("makes over {} piles.", max_posts));
  const std::vector<double> spacing = total > 1 || section.has("spacing")
                                          ? section.numbers("spacing", 2, 2, {1.2 * diameter, 1e4, "m"})
                                          : std::vector<double>(2);
  for (int k = 0; k < total; ++k) {
    const auto [row, column] = std::div(k, static_cast<int>(count[0]));
    const Point head{at[0] + (column - (count[0] - 1) / 2) * spacing[0],
                     at[1] + (row - (count[1] - 1) / 2) * spacing[1], top.value_or(0)};
    if (std::min({head[0], head[1], plan.size[0] - head[0], plan.size[1] - head[1]}) < diameter) {
      section.fail(
          "at", fmt::format("puts a pile at ({:g}, {:g}), which is not inside the model.", head[0], head[1]));
    }
    plan.piles.push_back({{total > 1 ? fmt::format("{} {}-{}", name, column + 1, row + 1) : name, head,
                           head - Point{0, 0, length}, diameter, material},
                          !top});
  }
}

/// The shear-wave speed of the stiffest layer that a tunnel may meet. An uneven surface may lie at any level.
double stiffest_around(const mesh::Tunnel& tunnel, const Case& input, const city::Plan& plan) {
  constexpr double far = std::numeric_limits<double>::infinity();
  const auto [lowest, highest] = std::ranges::minmax(tunnel.axis, {}, [](const Point& at) { return at[2]; });
  const bool is_level = plan.terrain.empty() && (plan.boreholes.empty() || !plan.boreholes[0].top);
  double highest_top = is_level ? 0 : far, lowest_top = -highest_top, vs = 0;
  for (const city::Layer& layer : plan.layers) {
    const double lowest_bottom = layer.bottom.value_or(lowest_top - layer.thickness.value_or(far));
    if (lowest_bottom < highest[2] + tunnel.diameter / 2 && highest_top > lowest[2] - tunnel.diameter / 2)
      vs = std::max(vs, input.materials[layer.material].vs);
    lowest_top = std::min(lowest_top, lowest_bottom);
    highest_top = std::min(highest_top - layer.thickness.value_or(0), layer.bottom.value_or(far));
  }
  return vs;
}

/// The thrust bends each facet. That error in the moment falls with the square of the sides, and grows with
/// the ring's slenderness and the ground's stiffness. The powers are fitted to the exact ring.
int usual_sides(const mesh::Tunnel& tunnel, double ground_vs) {
  const double fours = 12 * std::pow(tunnel.diameter / tunnel.lining / 20, 1.75) *
                       std::pow(std::max(ground_vs / 600, 1.0), 0.75);
  return std::clamp(4 * static_cast<int>(std::lround(fours)), 48, max_sides);
}

mesh::Tunnel read_tunnel(const Section& section, const Case& input, const city::Plan& plan) {
  mesh::Tunnel tunnel{.name = section.text("name", fmt::format("tunnel {}", plan.tunnels.size())),
                      .axis = section.points("axis", 2, max_axis_points),
                      .diameter = section.number("diameter", member_range)};
  tunnel.lining =
      section.number("lining", {tunnel.diameter / 100, 0.4 * tunnel.diameter, "m, for that diameter"});
  tunnel.sides = static_cast<int>(section.integer(
      "sides", {8, max_sides},
      input.defaults == Defaults::of_0_1 ? 16 : usual_sides(tunnel, stiffest_around(tunnel, input, plan))));
  tunnel.material = material_at(section, "material", input);
  std::vector<city::Point2> line(tunnel.axis.size());
  std::ranges::transform(tunnel.axis, line.begin(), city::in_plan);
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (city::distance(line[i - 1], line[i]) > std::abs(tunnel.axis[i][2] - tunnel.axis[i - 1][2])) continue;
    section.fail("axis", fmt::format("stays in place or is steeper than 45 degrees after point {}.", i));
  }
  check_crosses(section, "axis", line, plan);
  return tunnel;
}

void read_floors(const Section& section, mesh::Station& station) {
  station.slab = section.number("slab", member_range, station.wall);
  station.floors = section.numbers("floors", 1, max_floors, coordinate_range);
  std::ranges::sort(station.floors, std::greater());
  double ceiling = station.top - station.wall;
  for (const double z : station.floors) {
    if (std::min(ceiling - z, z - station.bottom - station.wall) < station.slab) {
      section.fail("floors", fmt::format("has z = {:g}, which leaves no room above or below that slab.", z));
    }
    ceiling = z - station.slab / 2;
  }
}

/// As many as fit in each row, evenly about the station's middle.
void read_columns(const Section& section, mesh::Station& station) {
  station.column = section.number("side", member_range);
  const double length = city::distance(station.from, station.to), span = station.width - 2 * station.wall;
  const double spacing = section.number("spacing", {1.5 * station.column, 1e4, "m"});
  const auto rows = static_cast<int>(section.integer("rows", {1, 20}, 1));
  const double count = std::round((length - 2 * station.wall) / spacing) - 1;
  if (count < 1 || count * rows > max_posts || span / (rows + 1) < 1.5 * station.column) {
    section.fail("", fmt::format("must fit the station, and number from 1 to {}.", max_posts));
  }
  const Point along = 1 / length * (city::at_level(station.to, 0) - city::at_level(station.from, 0));
  const Point middle = city::at_level(city::between(station.from, station.to, 0.5), 0);
  for (int row = 0; row < rows; ++row) {
    const Point line = middle + span * ((row + 1.0) / (rows + 1) - 0.5) * cross({0, 0, 1}, along);
    for (int i = 0; i < count; ++i) {
      station.columns.push_back(city::in_plan(line + (i - (count - 1) / 2) * spacing * along));
    }
  }
}

/// A square grid of them, as far as it keeps clear of the walls.
void read_column_grid(const Section& section, mesh::Station& station) {
  if (section.has("rows"))
    section.fail(
        "rows",
        "is for a station with a width. In an outline, columns have their spacing both ways. Remove it.");
  station.column = section.number("side", member_range);
  const auto [min, max] = city::prism_bounds(station.outline, 0, 0);
  const double spacing =
      section.number("spacing", {std::max(1.5 * station.column, norm(max - min) / 1000), 1e4, "m"});
  station.columns = city::grid_within(station.outline, spacing,
                                      station.wall + std::max(1.5 * station.column, spacing / 3), max_posts);
  if (station.columns.empty() || station.columns.size() > max_posts)
    section.fail("", fmt::format("must fit the station, and number from 1 to {}.", max_posts));
}

void read_outline(const Section& section, const city::Plan& plan, mesh::Station& station) {
  for (const std::string_view key : {"from", "to", "width"}) section.one_of({"outline", key});
  city::Ring& ring = station.outline = section.points_in_plan("outline", 3, max_outline_corners);
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
  if (const auto corner = ring.size() < 3 ? 0 : city::find_crossing(ring)) {
    section.fail("outline", fmt::format("crosses or touches itself after its corner [{:g}, {:g}]. List the "
                                        "corners in their order around it.",
                                        ring[*corner][0], ring[*corner][1]));
  }
  if (city::signed_area(ring) < 0) std::ranges::reverse(ring);
  if (!city::inset(ring, station.wall))
    section.fail("wall",
                 "leaves no void where the outline is narrowest. Widen it there, or make the wall thinner.");
  city::Ring closed = ring;
  closed.push_back(ring[0]);
  if (!city::encloses(ring, {0, 0})) check_crosses(section, "outline", closed, plan);
  const Point middle = city::at_level(city::deepest_point(ring, plan.size), 0),
              half = station.wall * city::along_longest_edge(ring);
  std::tie(station.from, station.to) = std::pair(city::in_plan(middle - half), city::in_plan(middle + half));
}

mesh::Station read_station(const Section& section, const Case& input, const city::Plan& plan) {
  mesh::Station station{.name = section.text("name", fmt::format("station {}", plan.stations.size())),
                        .bottom = section.number("bottom", coordinate_range),
                        .top = section.number("top", coordinate_range),
                        .wall = section.number("wall", member_range),
                        .material = material_at(section, "material", input)};
  if (station.top <= station.bottom) section.fail("top", "must be above bottom. Note that z is up.");
  double least = station.top - station.bottom;
  if (section.one_of({"from", "outline"}) == "outline") {
    read_outline(section, plan, station);
  } else {
    station.from = point_in_plan(section, "from");
    station.to = point_in_plan(section, "to");
    station.width = section.number("width", member_range);
    least = std::min({least, station.width, city::distance(station.from, station.to)});
  }
  if (2 * station.wall >= least)
    section.fail("wall", fmt::format("leaves no void in a station {:g} m across.", least));
  if (station.outline.empty()) check_crosses(section, "from", {station.from, station.to}, plan);
  if (section.has("floors") || section.has("slab")) read_floors(section, station);
  if (section.has("columns"))
    (station.outline.empty() ? read_columns : read_column_grid)(
        section.table("columns", {"side", "spacing", "rows"}), station);
  return station;
}

}  // namespace

void read_works(const Section& top, const Case& input, city::Plan& plan) {
  for (const Section& section :
       top.tables("pile", {"name", "material", "at", "diameter", "length", "top", "count", "spacing"})) {
    read_piles(section, input, plan);
  }
  for (const Section& section :
       top.tables("tunnel", {"name", "material", "axis", "diameter", "lining", "sides"})) {
    plan.tunnels.push_back(read_tunnel(section, input, plan));
  }
  std::size_t posts = plan.piles.size();
  for (const Section& section :
       top.tables("station", {"name", "material", "from", "to", "width", "outline", "top", "bottom", "wall",
                              "floors", "slab", "columns"})) {
    posts += plan.stations.emplace_back(read_station(section, input, plan)).columns.size();
    if (posts > max_posts)
      section.fail("columns", fmt::format("makes over {} piles and columns.", max_posts));
  }
  if (const std::size_t solids = plan.tunnels.size() + plan.stations.size() + plan.boxes.size();
      solids > max_solids)
    top.fail("", fmt::format("has {} tunnels, stations and boxes, but at most {} are meshed.", solids,
                             max_solids));
}

}  // namespace kaname::cases
