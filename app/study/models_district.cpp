#include "app/study/models_district.hpp"

#include <fmt/format.h>

#include "io/cases/problem.hpp"
#include "mesh/city/libraries.hpp"

namespace kaname::study {
namespace {

/// The ground has a lane for a station, one for a tunnel and one for piles, so that they never touch.
constexpr double lane = 30;

/// Numbers from the ranges, drawn in their order.
template <std::size_t N>
std::array<double, N> draw(Random& random, const double (&ranges)[N][2]) {
  std::array<double, N> numbers{};
  for (std::size_t i = 0; i < N; ++i) numbers[i] = random.uniform(ranges[i][0], ranges[i][1]);
  return numbers;
}

std::string ground_keys(Random& random, double length) {
  const auto [soft, firm, rock, concrete, wet, dry, cell] =
      draw(random, {{110, 200}, {240, 380}, {500, 900}, {1800, 2600}, {0.33, 0.5}, {0.75, 0.95}, {8, 13}});
  const double poisson = std::min(wet, 0.493);
  std::string keys = fmt::format(
      "material.clay = {{ vs = {}, poisson = {}, density = 1600, damping = 0.02, model = 'ramberg-osgood', "
      "reference_strain = 1e-3, max_damping = 0.2 }}\n"
      "material.sand = {{ vs = {}, poisson = {}, density = 1800, damping = 0.02 }}\n"
      "material.rock = {{ vs = {}, poisson = 0.3, density = 2000, damping = 0.01 }}\n"
      "material.concrete = {{ vs = {}, poisson = 0.2, density = 2400, damping = 0.02 }}\n"
      "mesh.max_frequency = {}\n",
      soft, poisson, firm, dry * poisson, rock, concrete, soft / (cases::elements_per_wavelength * cell));
  keys += fmt::format(
      "[ground]\nsize = [{}, {}]\n"
      "layers = [{{ material = 'clay' }}, {{ material = 'sand' }}, {{ material = 'rock', bottom = -40 }}]\n"
      "boreholes = [",
      length, 3 * lane);
  for (const auto& [x, y] :
       std::array<std::array<double, 2>, 3>{{{10, 10}, {length - 10, 20}, {length / 2, 80}}})
    keys += fmt::format("{{ at = [{}, {}], thicknesses = [{}] }},", x, y,
                        fmt::join(draw(random, {{6, 17}, {9, 15}}), ", "));
  return keys + "]\n";
}

std::string building_keys(Random& random, int number, double x, double y) {
  const auto [west, east, south, north, height, vs] =
      draw(random, {{2, 9}, {19, 28}, {2, 9}, {19, 28}, {8, 45}, {180, 420}});
  const auto box = [&, west = west, east = east, south = south, north = north](const std::string& material,
                                                                               double bottom, double top) {
    return fmt::format("[[box]]\nmaterial = '{}'\nmin = [{}, {}, {}]\nmax = [{}, {}, {}]\n", material,
                       x + west, y + south, bottom, x + east, y + north, top);
  };
  return fmt::format("[material.b{}]\nvs = {}\npoisson = 0.2\ndensity = 300\ndamping = 0.03\n", number, vs) +
         box("concrete", -2, 0) + box(fmt::format("b{}", number), 0, height);
}

std::string works_keys(Random& random, double length) {
  const auto [turn, width, wall, depth, dip, diameter, lining, pile] =
      draw(random, {{-3, 3}, {12, 17}, {0.5, 1.2}, {11, 20}, {-3, 3}, {5, 8}, {0.25, 0.5}, {1.2, 2}});
  std::string keys;
  if (random.uniform() < 0.65) {
    keys += fmt::format(
        "[[station]]\nname = 'station'\nmaterial = 'concrete'\nfrom = [14, {}]\nto = [{}, {}]\nwidth = "
        "{}\ntop = -5\n"
        "bottom = -18\nwall = {}\nfloors = [-11]\ncolumns = {{ side = 1, spacing = 10 }}\n",
        17 + turn, length - 14, 17 - turn, width, wall);
  }
  if (random.uniform() < 0.6) {
    keys += fmt::format(
        "[[tunnel]]\nname = 'tunnel'\nmaterial = 'concrete'\naxis = [[0, {}, {}], [{}, {}, {}]]\ndiameter = "
        "{}\nlining = {}\n",
        45 - turn, dip - depth, length, 45 + turn, -depth, diameter, lining);
  }
  if (random.uniform() < 0.35) {
    keys += fmt::format(
        "[[pile]]\nname = 'piles'\nmaterial = 'concrete'\nat = [44, 74]\ncount = [2, 2]\nspacing = [6, "
        "6]\ntop = -2\n"
        "diameter = {}\nlength = 20\n",
        pile);
  }
  return keys;
}

std::string district_keys(Random& random) {
  constexpr int lots = 3;
  constexpr double length = lots * lane;
  std::string keys =
      fmt::format("time = {{ step = {}, duration = 1 }}\n", random.uniform() < 0.3 ? 0.005 : 0.01);
  keys += "motion = { kind = 'outcrop', synthetic = { pga = 2.5, duration = 2, band = [0.5, 3] } }\n";
  keys += ground_keys(random, length);
  for (int lot = 0; lot < 3 * lots; ++lot) {
    const std::div_t place = std::div(lot, lots);
    if (random.uniform() < 0.7) keys += building_keys(random, lot, lane * place.rem, lane * place.quot);
  }
  return keys + works_keys(random, length);
}

}  // namespace

ModelSource random_district(const std::string& name, Random random) {
  return {name, [=](const parallel::Communicator& comm) {
            constexpr int attempts = 3;  // Now and then, Gmsh fails on one.
            Random draws = random;
            std::vector<std::string> warnings;
            for (int attempt = 1;; ++attempt) {
              try {
                return cases::make_problem(comm, cases::parse_case(district_keys(draws), ".", {}, name),
                                           warnings);
              } catch (const InputError&) {
                if (attempt == attempts) throw;
              }
            }
          }};
}

bool can_mesh_districts(const parallel::Communicator& comm) {
  bool can = comm.is_root() && !parallel::error_of(city::mesher);
  comm.broadcast(can);
  return can;
}

}  // namespace kaname::study
