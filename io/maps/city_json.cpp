#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "core/error.hpp"
#include "io/maps/city_object.hpp"
#include "io/text/nesting.hpp"
#include "io/text/number.hpp"

namespace kaname::maps {
namespace {

using nlohmann::json;

/// Null if there is none.
const json& member(const json& object, const char* key) {
  static const json none;
  return object.contains(key) ? object.at(key) : none;
}

/// Reads the objects of a file or of one of its features, which has vertices of its own.
class ObjectReader {
 public:
  ObjectReader(const json& holder, const json& transform)
      : objects_(holder.at("CityObjects")), vertices_(holder.at("vertices")) {
    if (transform.is_null()) return;
    scale_ = transform.at("scale");
    shift_ = transform.at("translate");
  }

  /// The building and its parts, each of which is read once, however the file links them.
  std::vector<CityObject> read_building(const std::string& id) {
    std::vector<CityObject> found;
    for (std::vector<std::string> ids{id}; found.size() < ids.size();) {
      const json& object = objects_.at(ids[found.size()]);
      found.push_back(read_object(ids[found.size()], object));
      for (const json& child : member(object, "children")) {
        const auto name = child.get<std::string>();
        if (objects_.contains(name) && objects_.at(name).at("type") == "BuildingPart" &&
            parts_.insert(name).second)
          ids.push_back(name);
      }
    }
    return found;
  }

 private:
  CityObject read_object(const std::string& id, const json& written) const {
    CityObject object;
    object.tags.add("id", id);
    for (const auto& attribute : member(written, "attributes").items()) {
      const json& value = attribute.value();
      if (value.is_primitive())
        object.tags.add(attribute.key(), value.is_string() ? value.get<std::string>() : value.dump());
    }
    for (const json& geometry : member(written, "geometry")) {
      const auto type = geometry.at("type").get<std::string>();
      if (!type.ends_with("Surface") && !type.ends_with("Solid")) continue;
      const json& lod = member(geometry, "lod");
      const double detail =
          lod.is_number() ? lod.get<double>() : text::parse<double>(lod.get<std::string>()).value_or(1);
      const json& semantics = member(geometry, "semantics");
      add_facets(geometry.at("boundaries"), member(semantics, "values"), member(semantics, "surfaces"),
                 detail >= 1 ? detail >= 2 ? 2 : 1 : 0, object);
    }
    return object;
  }

  /// `kinds` is nested as `boundaries` is, down to a number in `surfaces` for each facet.
  void add_facets(const json& boundaries, const json& kinds, const json& surfaces, int detail,
                  CityObject& object) const {
    if (boundaries.empty() || boundaries.at(0).empty()) return;
    if (boundaries.at(0).at(0).is_array()) {
      for (std::size_t k = 0; k < boundaries.size(); ++k)
        add_facets(boundaries.at(k), kinds.is_array() && k < kinds.size() ? kinds.at(k) : json(), surfaces,
                   detail, object);
      return;
    }
    Facet facet;
    for (const json& ring : boundaries) {
      std::vector<Point>& corners = facet.emplace_back();
      for (const json& index : ring) {
        const json& vertex = vertices_.at(index.get<std::size_t>());
        Point& corner = corners.emplace_back();
        for (int c = 0; c < 3; ++c) corner[c] = shift_[c] + scale_[c] * vertex.at(c).get<double>();
      }
    }
    if (kinds.is_number() && surfaces.at(kinds.get<std::size_t>()).at("type") == "GroundSurface")
      object.ground.push_back(facet);
    object.detail_to_facets[detail].push_back(std::move(facet));
  }

  const json& objects_;
  const json& vertices_;
  std::array<double, 3> scale_{1, 1, 1}, shift_{};
  std::set<std::string> parts_;
};

}  // namespace

void read_city_json(const std::string& text, const std::string& name, const TakeBuilding& take) {
  text::check_nesting(text, name);
  std::istringstream stream(text);
  std::string place;
  try {
    json transform;
    std::string crs;
    for (json holder; !(stream >> std::ws).eof(); place.clear()) {
      stream >> holder;
      if (holder.at("type") == "CityJSON") {
        transform = member(holder, "transform");
        const json& system = member(member(holder, "metadata"), "referenceSystem");
        crs = system.is_null() ? "" : system.get<std::string>();
      }
      ObjectReader reader(holder, transform);
      for (const auto& object : holder.at("CityObjects").items()) {
        place = fmt::format("in the object {}, ", object.key());
        if (object.value().at("type") == "Building") take(crs, reader.read_building(object.key()));
      }
    }
  } catch (const json::exception& error) {
    throw InputError("{}: is damaged or cut short ({}{:.200}). Export it again as CityJSON.", name, place,
                     error.what());
  }
}

}  // namespace kaname::maps
