#pragma once

#include <string>
#include <vector>

#include "io/report/labels.hpp"
#include "io/report/run.hpp"
#include "io/report/scene.hpp"
#include "io/report/shades.hpp"
#include "io/report/shell.hpp"
#include "io/text/csv.hpp"

/// The parts of the page, each as HTML. One that has nothing to show is empty. All throw InputError.
namespace kaname::report {

/// Whether to trust the run: how it ended, its warnings and checks, and the scope of the analysis.
std::string verdict_html(const Run& run, const std::vector<std::string>& gaps);

/// What was run: the motion and what was done to it, the time, the boundaries and the model's files.
std::string case_html(const Run& run);
/// The materials' values, the soils' curves, and any `column` against depth.
std::string soils_html(const Run& run, const std::vector<Stratum>& column);

Drifts read_drifts(const Run& run, const Scene& scene);
/// Likewise their `damage_states`; none unless they are sticks.
Drifts read_damage(const Run& run, const Scene& scene);
/// The rows of buildings.csv, ranked by damage or else by drift.
std::vector<std::size_t> building_order(const Run& run, const text::Csv& buildings);
std::vector<std::string> building_names(const text::Csv& buildings);
/// In the order of their ranking, which their numbers follow.
std::vector<Marker> read_building_labels(const Run& run);

std::string model_html(const Run& run, const Scene& scene, const Drifts& drifts);
std::string maps_html(const Run& run, const store::File& fields, const Scene& scene, const Drifts& drifts,
                      const std::vector<Marker>& buildings, Headlines& headlines);
std::string strain_html(const Run& run, const Scene& scene, Headlines& headlines);
std::string pore_pressure_html(const Scene& scene);
std::string region_html(const Scene& scene);

bool has_sticks(const Run& run);
/// Each row's median one, from 0 for none; NaN for a box.
std::vector<double> damage_states(const text::Csv& buildings);
Shades damage_shades();
std::string damage_html(const Run& run, Headlines& headlines);

/// How far pore pressure rose and what the sand resists, with the model's limits. `pictures` is HTML.
std::string liquefaction_html(const Run& run, const std::string& pictures, Headlines& headlines);

std::string profiles_html(const Run& run);
std::string buildings_html(const Run& run, Headlines& headlines);
std::string structures_html(const Run& run, Headlines& headlines);

/// The table of the input and all receivers.
std::string measures_html(const Run& run, Headlines& headlines);
std::string input_html(const Run& run);
/// `max_points` is that of each line.
std::string receiver_html(const Run& run, const Entry& receiver, int max_points);

std::string solver_html(const Run& run);

}  // namespace kaname::report
