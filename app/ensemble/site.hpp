#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/cases/problem.hpp"

namespace kaname::ensemble {

/// What tells one model from another, whatever shakes it.
struct Mark {
  std::map<std::string, std::string> key_to_value;
  std::string structures;  ///< Empty for a case with `mesh.file`.
};

struct SiteLayer {
  materials::Material material;  ///< With no factor on Vs.
  double thickness = 0;
};

/// A line through open ground, and the column that stands for it.
struct Sounding {
  Point top{};
  int column = 0;
};

struct SiteReceiver {
  std::string name;
  Point at{};
  int building = -1;  ///< The one that it is in, if any.
  int floor = 0;
};

struct SiteBuilding {
  std::string id, name;
  mesh::Point2 at{};
  mesh::Polygon footprint, map_footprint;
  terms::Stick stick;  ///< For a solid, an elastic one of its period.
  double angle = 0;
  double soil_period = 0;      ///< Of its mass on its soil alone.
  std::vector<double> limits;  ///< The median drifts of the damage states; empty for a solid.
  bool is_judged_by_storey = false;
};

/// All that tables, maps and predictions need of a model, without its mesh.
struct Site {
  std::string title, crs;
  std::string loads;  ///< As `loads_text` gives them.
  Mark mark;
  double meshed_factor =
      1;  ///< The factor on Vs that the mesh was made for; 0 if its size does not follow that.
  double unknowns = 0;
  double bytes = 0;  ///< That a run takes, over all its ranks.
  dynamics::MotionKind kind = dynamics::MotionKind::outcrop;
  materials::DampingBand band;
  double step = 0, spectral_radius = 0;
  double cut_off = 0;                           ///< Hz; 0 for none.
  std::vector<materials::Material> halfspace;   ///< One, or none.
  std::vector<std::vector<SiteLayer>> columns;  ///< Each from the top down.
  std::vector<Sounding> soundings;
  std::vector<SiteReceiver> receivers;
  std::vector<SiteBuilding> buildings;  ///< The rows of a run's buildings.csv.

  bool has_sticks() const { return !buildings.empty() && !buildings[0].limits.empty(); }
  const Sounding& sounding_near(double x, double y) const;
};

/// `input` has no factor on Vs. Whole on the root only, and without `loads`. Throws InputError for what a run
/// would refuse. Collective.
Site survey_site(const parallel::Communicator& comm, const cases::Case& input, cases::Meshed meshed,
                 std::vector<std::string>& warnings);

/// These two work on this rank alone, and take a case with no factor on Vs.
Mark mark_of(const cases::Case& input, const mesh::Structures& structures);
/// A phrase for each way in which the case is another model.
std::vector<std::string> changes_since(const Mark& mark, const cases::Case& input);

std::string site_text(const Site& site);
/// Throws InputError, which names `file`.
Site parse_site(const std::string& text, const std::string& file);

}  // namespace kaname::ensemble
