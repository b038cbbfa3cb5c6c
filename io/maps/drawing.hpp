#pragma once

#include "io/maps/frame.hpp"
#include "io/maps/tags.hpp"
#include "mesh/city/libraries.hpp"

namespace kaname::maps {

/// What the user should check. Those of one kind make one warning.
struct Doubt {
  std::string_view kind;  ///< Follows "3 of the buildings".
  std::string detail;     ///< Follows "with".
};

inline constexpr std::string_view may_be_underground = "are built, but may be underground";
inline constexpr std::string_view taken_for_open_land =
    "are taken for open land and left out; to build them, tag them building = yes";

/// A feature as it is drawn.
struct Drawing {
  city::Feature feature;               ///< With no pieces yet.
  std::vector<city::Polygon> outline;  ///< In the file's coordinates; empty for a point or an open line.
  std::optional<Extent> extent;        ///< Likewise; none if it has no geometry that can be read.
  bool is_broken = false;              ///< Whether a corner cannot be read.
  std::string other;                   ///< Why it is no building, if so.
  std::string underground;             ///< The attribute that says so, if any.
  int whole = 0;  ///< Numbers a city model's buildings from 1. One of them may have several drawings.
  bool is_part = false;
  bool is_whole = true;  ///< Whether it may be the outline of parts. A feature can be tagged as both.
  bool is_canopy = false;
  bool has_bare_height = false;  ///< Whether nothing says that its height is in metres.
  std::vector<Doubt> doubts;
};

/// What holds for all the features of a file.
struct Conventions {
  bool is_tagged = false;  ///< Whether it tells buildings from other features.
  bool has_parts = false;  ///< Whether it is in Overture's schema, where only a part has a `building_id`.
  std::optional<double> metres_per_height;
};

/// Throws InputError, starting with `name`, if it has too many.
void check_corners(const Drawing& drawing, const std::string& name);

/// Fills in all that a feature's attributes say. `is_area` tells whether its geometry may be a footprint.
Drawing describe(const Tags& tags, bool is_area, const Conventions& conventions,
                 const city::BuildingMap& map);

}  // namespace kaname::maps
