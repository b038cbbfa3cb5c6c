#include "city/maps/cleaning.hpp"
#include "city/maps/features.hpp"
#include "city/maps/readers.hpp"
#include "city/plane.hpp"
#include "core/error.hpp"

namespace kaname::maps {
namespace {

constexpr std::size_t max_buildings = 10'000;

Point2 middle_of_buildings(const FeatureFile& file) {
  Extent extent;
  for (const Drawing& drawing : file.read(std::nullopt)) {
    for (const Polygon& polygon : drawing.outline) {
      for (const Point2& corner : polygon[0]) extent.include(corner);
    }
  }
  return (extent.min[0] <= extent.max[0] ? extent : file.extent).middle();
}

/// On the map, with room for the projection's curvature.
Extent window_of(const Frame& frame, const Point2& size) {
  city::Ring corners = city::rectangle({-0.1 * size[0], -0.1 * size[1]}, {1.1 * size[0], 1.1 * size[1]});
  frame.to_map(corners);
  Extent window;
  for (const Point2& corner : corners) window.include(corner);
  return window;
}

/// Nothing if the building is outside the model.
std::optional<Lot> make_lot(Drawing& drawing, const Frame& frame, const Polygon& model,
                            const city::BuildingMap& map) {
  for (Polygon& polygon : drawing.outline) {
    for (city::Ring& ring : polygon) frame.to_model(ring);
  }
  std::erase_if(drawing.outline, [](const Polygon& polygon) { return !std::isfinite(city::area(polygon)); });
  const Shape whole = Shape(drawing.outline).repaired();
  Lot lot{whole & Shape(std::vector<Polygon>{model}), drawing.feature.height};
  frame.to_model({&drawing.position, 1});
  if (whole.area() > 0 ? lot.drawn.area() == 0 : !city::encloses(model, drawing.position))
    return std::nullopt;
  const auto skips = [&](const city::BuildingOverride& change) {
    return change.skip && drawing.feature.is_called(change.id);
  };
  if (std::ranges::any_of(map.overrides, skips)) {
    lot.reason = "is skipped by the case";
  } else if (drawing.is_canopy) {
    lot.ignore("is a canopy");
  } else if (drawing.is_underground) {
    lot.reason = "is underground";
  } else if (drawing.outline.empty()) {
    lot.reason = "is a point or a line, with no outline";
  }
  return lot;
}

std::vector<city::Piece> pieces_of(const Shape& built, const Frame& frame) {
  std::vector<city::Piece> pieces;
  for (const Polygon& polygon : built.polygons()) {
    pieces.push_back({polygon, polygon, Shape(std::vector<Polygon>{polygon}).heart()});
    for (city::Ring& ring : pieces.back().map_footprint) frame.to_map(ring);
  }
  std::ranges::stable_sort(pieces, {}, [](const city::Piece& piece) { return -city::area(piece.footprint); });
  return pieces;
}

void note_unreadable(const std::vector<Drawing>& drawings, const std::string& name,
                     std::vector<std::string>& warnings) {
  const auto is_odd = [](const Drawing& drawing) { return !drawing.unreadable.empty(); };
  const auto first = std::ranges::find_if(drawings, is_odd);
  if (first == drawings.end()) return;
  warnings.push_back(
      fmt::format("{}: {} of the buildings have a value that is unreadable or out of range, and "
                  "is not used. The first is {}, with {}.",
                  name, std::ranges::count_if(drawings, is_odd), first->feature.id, first->unreadable));
}

}  // namespace

city::Footprints Gdal::read_footprints(const city::BuildingMap& map, const Point2& size) const {
  const std::string name = map.file.string();
  const FeatureFile file(map);
  city::Footprints found{.anchor = {file.crs, map.centre ? *map.centre : middle_of_buildings(file)},
                         .crs_name = crs_name(file.crs),
                         .warnings = file.warnings};
  const Frame frame(found.anchor, size, name);
  std::vector<Drawing> drawings;
  std::vector<Lot> lots;
  for (Drawing& drawing : file.read(window_of(frame, size))) {
    if (std::optional<Lot> lot = make_lot(drawing, frame, {city::rectangle({}, size)}, map)) {
      lots.push_back(std::move(*lot));
      drawings.push_back(std::move(drawing));
    }
  }
  if (lots.empty()) {
    throw InputError(
        "{}: has no building in the {:g} by {:g} m around [{:.9g}, {:.9g}]. Its features lie from {}. Check "
        "buildings.centre, which has east or longitude first.",
        name, size[0], size[1], found.anchor.centre[0], found.anchor.centre[1], file.extent.text());
  }
  if (lots.size() > max_buildings) {
    throw InputError("{}: has {} buildings in the model, but at most {} are meshed. Reduce ground.size.",
                     name, lots.size(), max_buildings);
  }
  note_unreadable(drawings, name, found.warnings);
  clean(lots, size);
  std::vector<Shape> counted;
  for (std::size_t i = 0; i < lots.size(); ++i) {
    city::Feature& feature = drawings[i].feature;
    if (!lots[i].ignored) counted.push_back(lots[i].drawn);
    if (lots[i].reason.empty()) {
      feature.pieces = pieces_of(lots[i].built, frame);
      found.features.push_back(std::move(feature));
    } else {
      found.omitted.push_back({feature.id, feature.name, lots[i].reason, lots[i].ignored});
    }
  }
  found.map_area = Shape::united(counted).area();
  return found;
}

}  // namespace kaname::maps

extern "C" const kaname::city::Maps* kaname_module() {
  static const kaname::maps::Gdal gdal;
  return &gdal;
}
