#include <libxml/xmlreader.h>

#include <cmath>
#include <fstream>

#include "core/error.hpp"
#include "core/input_files.hpp"
#include "io/maps/city_object.hpp"
#include "io/maps/dataset.hpp"
#include "io/text/number.hpp"
#include "io/text/words.hpp"

namespace kaname::maps {
namespace {

std::string_view view(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string taken(xmlChar* text) {
  std::string copy(trimmed(view(text)));
  xmlFree(text);
  return copy;
}

/// In any namespace.
std::string attribute(xmlNode* node, const char* name) {
  return taken(xmlGetProp(node, reinterpret_cast<const xmlChar*>(name)));
}

void for_children(xmlNode* node, const auto& visit) {
  for (xmlNode* child = xmlFirstElementChild(node); child != nullptr; child = xmlNextElementSibling(child))
    visit(child, view(child->name));
}

/// Elements are known by their local names, which versions 1 to 3 have in common.
class BuildingReader {
 public:
  explicit BuildingReader(std::string& crs) : crs_(crs) {}

  void read_object(xmlNode* node) {
    const std::size_t own = objects.size();
    objects.emplace_back().tags.add("id", attribute(node, "id"));
    xmlNode* highest = nullptr;  // Version 3 may give the heights of the eaves and of the ridge.
    for_children(node, [&](xmlNode* child, std::string_view name) {
      if (name == "consistsOfBuildingPart" || name == "buildingPart") {
        for_children(child, [&](xmlNode* part, std::string_view) { read_object(part); });
      } else if (name.starts_with("lod") || name == "boundedBy" || name == "boundary") {
        read_geometry(child, objects[own], {});
      } else if (name == "height" && value_of(child) > 0) {
        if (highest == nullptr || value_of(child) > value_of(highest)) highest = child;
      } else if (!text::is_one_of(name, {"address", "appearance"}) && !is_fitting(name)) {
        read_attributes(child, objects[own].tags);
      }
    });
    if (highest != nullptr) read_attributes(highest, objects[own].tags);
  }

  std::vector<CityObject> objects;

 private:
  /// What the elements around some coordinates have said of them.
  struct Context {
    int detail = 0;
    int dimensions = 3;
    bool is_ground = false;
  };

  static bool is_fitting(std::string_view name) {
    return name.ends_with("Installation") || name.ends_with("Room") || name.ends_with("Furniture") ||
           text::is_one_of(name, {"opening", "fillingSurface", "buildingSubdivision", "ImplicitGeometry"});
  }

  static void read_attributes(xmlNode* node, Tags& tags, std::string name = {}) {
    if (const std::string own = attribute(node, "name"); !own.empty()) name = own;  // Of a generic attribute.
    if (view(node->name) == "Height") name = "measuredHeight";
    if (xmlFirstElementChild(node) != nullptr)
      return for_children(node,
                          [&](xmlNode* child, std::string_view) { read_attributes(child, tags, name); });
    if (name.empty() || view(node->name) != "value") name = view(node->name);
    tags.add(name, taken(xmlNodeGetContent(node)));
    const std::string unit = attribute(node, "uom");
    tags.add(name + "_uom", std::string_view(unit).substr(unit.find_last_of(":/#") + 1));
  }

  static double value_of(xmlNode* height) {
    Tags tags;
    read_attributes(height, tags);
    return parse_length(tags.text("measuredHeight"), 1).value_or(0);
  }

  void read_geometry(xmlNode* node, CityObject& object, Context context) {
    const std::string_view name = view(node->name);
    if (is_fitting(name)) return;
    if (name.size() > 3 && name.starts_with("lod")) context.detail = name[3] - '0';
    context.is_ground |= name == "lod0FootPrint" || name == "GroundSurface";
    if (crs_.empty()) crs_ = attribute(node, "srsName");
    if (attribute(node, "srsDimension") == "2") context.dimensions = 2;
    if (!text::is_one_of(name, {"Polygon", "PolygonPatch", "Triangle", "Rectangle"}))
      return for_children(node,
                          [&](xmlNode* child, std::string_view) { read_geometry(child, object, context); });
    Facet facet;
    for_children(node, [&](xmlNode* border, std::string_view kind) {
      if (text::is_one_of(kind, {"exterior", "interior"}))
        object.is_broken |= !read_corners(border, context.dimensions, facet.emplace_back());
    });
    if (context.is_ground) object.ground.push_back(facet);
    object.detail_to_facets[context.detail].push_back(std::move(facet));
  }

  /// False if they are not all numbers.
  static bool read_corners(xmlNode* node, int dimensions, std::vector<Point>& ring) {
    if (attribute(node, "srsDimension") == "2") dimensions = 2;
    bool is_sound = true;
    for_children(
        node, [&](xmlNode* child, std::string_view) { is_sound &= read_corners(child, dimensions, ring); });
    if (!text::is_one_of(view(node->name), {"posList", "pos", "coordinates"})) return is_sound;
    const std::string list = taken(xmlNodeGetContent(node));
    const std::vector<std::string_view> numbers = text::words(list, " \t\r\n,");
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double number = text::parse<double>(numbers[i]).value_or(NAN);
      if (!std::isfinite(number)) return false;
      (i % dimensions == 0 ? ring.emplace_back() : ring.back())[i % dimensions] = number;
    }
    return numbers.size() % dimensions == 0;
  }

  std::string& crs_;
};

}  // namespace

// The parser is handed bytes and no name. With its options as they are it loads no schema and no entity.
void read_city_gml(const std::filesystem::path& path, const TakeBuilding& take) {
  InputFiles::note(path);
  std::ifstream stream(path, std::ios::binary);
  const auto more_bytes = [](void* from, char* bytes, int count) {
    return static_cast<int>(static_cast<std::ifstream*>(from)->read(bytes, count).gcount());
  };
  const Owned<xmlTextReaderPtr, xmlFreeTextReader> reader(
      xmlReaderForIO(more_bytes, nullptr, &stream, nullptr, nullptr, XML_PARSE_NONET));
  std::string fault, crs;
  const xmlStructuredErrorFunc note_fault = [](void* into, auto* error) {
    std::string& first = *static_cast<std::string*>(into);
    if (first.empty() && error->level == XML_ERR_FATAL)
      first = fmt::format("line {}: {}", error->line, text::excerpt(trimmed(error->message)));
  };
  xmlTextReaderSetStructuredErrorHandler(reader.get(), note_fault, &fault);
  int status = xmlTextReaderRead(reader.get());
  while (status == 1) {
    const int type = xmlTextReaderNodeType(reader.get());
    if (type == XML_READER_TYPE_DOCUMENT_TYPE)
      throw InputError(
          "{}: has a DOCTYPE, which CityGML does not use and which could name other files. Remove it.",
          path.string());
    const std::string_view name =
        type == XML_READER_TYPE_ELEMENT ? view(xmlTextReaderConstLocalName(reader.get())) : "";
    if (name == "Envelope" && crs.empty()) crs = attribute(xmlTextReaderCurrentNode(reader.get()), "srsName");
    if (xmlNode* const node = name == "Building" ? xmlTextReaderExpand(reader.get()) : nullptr) {
      BuildingReader building(crs);
      building.read_object(node);
      take(crs, building.objects);
    }
    status = name == "Building" ? xmlTextReaderNext(reader.get()) : xmlTextReaderRead(reader.get());
  }
  if (status != 0 || !fault.empty())
    throw InputError("{}: is damaged or cut short ({}). Export it again.", path.string(), fault);
}

}  // namespace kaname::maps
