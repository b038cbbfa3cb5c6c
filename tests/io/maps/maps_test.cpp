#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/file.hpp"
#include "core/random.hpp"
#include "tests/mesh/city/site.hpp"
#include "tests/support/cases.hpp"

#ifdef KANAME_WITH_GDAL
#include <gdal_frmts.h>
#include <gdal_utils.h>
#endif

namespace kaname::city {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Map : public City {
 protected:
  /// In a model of 100 by 100 m whose coordinates are the file's.
  Footprints read(const std::vector<std::string>& features, BuildingMap map = {}) const {
    map.file = write_map(features);
    map.centre = {50, 50};
    return maps().read_footprints(map, {100, 100});
  }

  std::vector<double> sample(const std::string& name, const Point2& size, const std::vector<Point2>& points,
                             std::optional<Anchor> anchor = std::nullopt) {
    return maps().sample_grid(scratch.path() / name, {.size = size}, anchor, points, grid_warnings);
  }

  std::vector<std::string> grid_warnings;
};

double area_of(const Feature& feature) {
  double sum = 0;
  for (const Piece& piece : feature.pieces) sum += area(piece.footprint);
  return sum;
}

std::vector<std::string> reasons(const std::vector<mesh::OmittedBuilding>& omitted) {
  std::vector<std::string> list(omitted.size());
  std::ranges::transform(omitted, list.begin(), [](const auto& one) { return one.id + " " + one.reason; });
  return list;
}

std::vector<std::string> heights(const Footprints& found) {
  std::vector<std::string> list(found.features.size());
  std::ranges::transform(found.features, list.begin(), [](const Feature& one) {
    return fmt::format("{} {:.3g}", one.id, one.height.value_or(0));
  });
  return list;
}

std::string with_geometry(const std::string& id, const std::string& geometry) {
  return fmt::format(R"({{"type":"Feature","properties":{{"id":"{}","height":9}},"geometry":{}}})", id,
                     geometry);
}

std::string crs_member(const std::string& name) {
  return fmt::format(R"("crs": {{"type": "name", "properties": {{"name": "{}"}}}},)", name);
}

TEST_F(Map, HeightsAreReadHoweverTheyAreSpelled) {
  const std::vector<std::pair<std::string, std::optional<double>>> spellings{
      {R"("height": 12.5)", 12.5},
      {R"("height": "12,5 m")", 12.5},
      {R"("HEIGHT": "40 ft")", 12.192},
      {R"("building:height": "40'6\"")", 12.3444},
      {R"("measuredHeight": 12.5, "building:levels": 9)", 12.5},
      {R"("height": 0, "levels": 4)", 12.8},
      {R"("height": -9999, "Building_Levels": "3;4")", 12.8},
      {R"("other_tags": "\"name\"=>\"a,\\\"b\",\"building:levels\"=>\"4\"")", 12.8},
      {R"("tags": {"height": "12.5"})", 12.5},
      {R"("storeysAbo": 4)", 12.8},
      {R"("levels": " 3 ; 4 ")", 12.8},
      {R"("height": "40 ft 6 in")", 12.3444},
      {R"("levels": "2,4")", 12.8},
      {R"("levels": "2, 4, 3")", 12.8},
      {R"("levels": [2, 4])", 12.8},
      {R"("levels": "2,5")", 8},
      {R"("height_ft": 40)", 12.192},
      {R"("height": 40, "height_unit": "feet")", 12.192},
      {R"("height": 40, "units": "US survey feet")", 12.192},
      {R"("height": 40, "units": 12, "unit": "sq ft")", 40},
      {R"("levels": "12 m")", std::nullopt},
      {R"("levels": "3 4")", std::nullopt},
      {R"("height": "12m50")", std::nullopt},
      {R"("height": "40'6")", std::nullopt},
      {R"("height": null)", std::nullopt},
      {R"("height": "12 cubits")", std::nullopt}};
  for (const auto& [properties, height] : spellings) {
    const Footprints found = read({block({10, 10}, {30, 30}, properties)});
    ASSERT_EQ(found.features.size(), 1) << properties;
    EXPECT_NEAR(found.features[0].height.value_or(0), height.value_or(0), 1e-9) << properties;
    EXPECT_EQ(found.warnings.back().find("cubits") == std::string::npos,
              properties.find("cubits") == std::string::npos);
  }
  const std::string own = block({10, 10}, {30, 30}, R"("height": 5, "h_max": 20, "t1": 0.7)");
  const Feature mapped = read({own}, {.fields = {.height = "H_MAX", .period = "t1"}}).features.at(0);
  EXPECT_EQ(mapped.height, 20);
  EXPECT_EQ(mapped.period, 0.7);
  EXPECT_THAT(
      heights(read({block({10, 10}, {30, 30}, R"("RidgeFt": 50)")}, {.fields = {.height = "RidgeFt"}})),
      ElementsAre("0 15.2"));
  EXPECT_THAT([&] { read({own}, {.fields = {.height = "top"}}); }, refuses("top", "h_max"));
}

TEST_F(Map, EveryBuildingInTheModelIsKeptOrHasAReason) {
  const auto tagged = [](const std::string& id, const std::string& kind = "\"yes\"") {
    return fmt::format(R"("id": "{}", "building": {})", id, kind);
  };
  const Footprints found = read({
      feature({{rectangle({10, 10}, {40, 40}), rectangle({20, 20}, {30, 30})}}, tagged("court")),
      feature({{rectangle({50, 10}, {60, 20})}, {rectangle({70, 10}, {80, 20})}}, tagged("pair")),
      feature({{{{10, 50}, {30, 70}, {30, 50}, {10, 70}}}}, tagged("bow tie")),
      block({90, 40}, {120, 50}, tagged("cut")),
      block({10, 10}, {40, 20}, tagged("part")),
      block({50, 50}, {60, 60}, tagged("canopy", "\"roof\"")),
      block({70, 50}, {73, 53}, tagged("shed")),
      block({10, 80}, {50, 80.5}, tagged("wall")),
      block({0, 0}, {100, 100}, tagged("park", "null")),
      block({70, 70}, {80, 80}, tagged("yard", "\"no\"")),
      block({104, 70}, {120, 80}, tagged("outside")),
  });
  std::vector<std::string> kept, omitted;
  for (const Feature& one : found.features)
    kept.push_back(fmt::format("{} in {}", one.id, one.pieces.size()));
  for (const auto& one : found.omitted) omitted.push_back(one.id + (one.ignored ? " ignored" : " skipped"));
  ASSERT_THAT(kept, ElementsAre("court in 1", "pair in 2", "bow tie in 2", "cut in 1"));
  EXPECT_THAT(omitted, ElementsAre("part ignored", "canopy ignored", "shed ignored", "wall skipped"));
  EXPECT_THAT(reasons(found.others),
              ElementsAre("park has no building tag and no height", "yard has building = \"no\""));
  EXPECT_NEAR(area_of(found.features[0]), 800, 1e-6);
  EXPECT_TRUE(encloses(found.features[0].pieces[0].footprint, found.features[0].pieces[0].inside));
  EXPECT_NEAR(area_of(found.features[3]), 90, 1e-6);
}

TEST_F(Map, ATowerDrawnOnItsPodiumStays) {
  const Footprints found =
      read({block({10, 10}, {60, 60}, R"("height": 10)"), block({20, 20}, {40, 40}, R"("height": 80)")});
  ASSERT_EQ(found.features.size(), 2);
  EXPECT_NEAR(area_of(found.features[0]), 50 * 50 - 22 * 22, 1e-6);
  EXPECT_NEAR(area_of(found.features[1]), 400, 1e-6);
}

TEST_F(Map, PartsStandInPlaceOfTheirOutline) {
  const std::string outline =
      block({10, 10}, {70, 50}, R"("id": "all", "building": "yes", "height": 60, "name": "Hall")");
  const auto part = [](const std::string& id, double from, double to, const std::string& height) {
    return block({from, 10}, {to, 50},
                 fmt::format(R"("id": "{}", "building:part": "yes", "height": {})", id, height));
  };
  const Footprints found = read({outline, part("low", 10, 50, "8"), part("high", 50, 70, "null")});
  ASSERT_THAT(heights(found), ElementsAre("low 8", "high 60"));
  EXPECT_THAT(reasons(found.omitted), ElementsAre(HasSubstr("all is the outline")));
  EXPECT_EQ(found.features[0].name, "Hall");

  const Footprints crossed = read({outline, part("low", 10, 35, "8"), part("high", 25, 70, "60")});
  EXPECT_NEAR(area_of(crossed.features.at(0)), 15 * 40, 1e-6);
  EXPECT_THAT(heights(read({outline, part("low", 10, 30, "8")})), ElementsAre("all 60", "low 8"));
  EXPECT_THAT(heights(read({outline, part("red", 10, 30, "60"), part("blue", 30, 70, "59")})),
              ElementsAre("all 60"));
  const Footprints tower = read({outline, part("high", 50, 70, "60")});
  EXPECT_THAT(heights(tower), ElementsAre("all 0", "high 60"));
  EXPECT_THAT(tower.warnings.back(), HasSubstr("1600 m2 outside its parts"));
  EXPECT_THAT(
      read({outline, part("low", 10, 50, "8")}, {.overrides = {{.id = "all", .skip = true}}}).features,
      testing::IsEmpty());
}

TEST_F(Map, AnOutlineMayBeTaggedAsAPartToo) {
  for (const std::string tag : {"yes", "NaN", "<NA>"}) {
    const Footprints found =
        read({block({10, 10}, {70, 50},
                    fmt::format(R"("building": "yes", "building:part": "{}", "height": 60)", tag)),
              block({10, 10}, {50, 50}, R"("building": "null", "building:part": "yes", "height": 8)"),
              block({50, 10}, {70, 50}, R"("building:part": "yes", "height": 60)")});
    EXPECT_THAT(heights(found), ElementsAre("1 8", "2 60")) << tag;
  }
}

TEST_F(Map, APartFollowsItsOutlineUnderground) {
  const Footprints found = read({block({10, 10}, {90, 50}, R"("building": "yes", "location": "underground")"),
                                 block({10, 10}, {30, 30}, R"("building:part": "yes")"),
                                 block({40, 10}, {50, 20}, R"("building:part": "yes", "height": 4)"),
                                 block({60, 10}, {80, 30}, R"("building": "yes", "height": 30)"),
                                 block({60, 10}, {70, 30}, R"("building:part": "yes", "height": 9)")});
  EXPECT_THAT(heights(found), ElementsAre("2 4", "3 30", "4 9"));
  EXPECT_THAT(reasons(found.omitted),
              ElementsAre(HasSubstr("0 is underground"), HasSubstr("on its outline")));
  EXPECT_THAT(found.warnings.back(), HasSubstr("1 of the buildings are built, but may be underground"));
}

TEST_F(Map, GaragesAndOpenLandAreNotBuilt) {
  const std::string house = block({10, 10}, {30, 30}, R"("height": 7)");
  const auto beside = [&](const std::string& properties) {
    return read({house, block({50, 10}, {70, 30}, properties)});
  };
  for (const std::string properties :
       {R"("building": "garage", "parking": "underground", "height": 6)", R"("floors": 0, "basements": 2)",
        R"("levels": -3)", R"("level": "B2")", R"("amenity": "parking", "parking": "underground")"})
    EXPECT_THAT(reasons(beside(properties).omitted), ElementsAre(HasSubstr("1 is underground")))
        << properties;
  EXPECT_THAT(reasons(beside(R"("building": "NULL", "natural": "scrub", "height": 3)").others),
              ElementsAre(HasSubstr("scrub")));
  const Footprints found = beside(R"("landuse": "orchard", "height": 5)");
  EXPECT_THAT(heights(found), ElementsAre("0 7"));
  EXPECT_THAT(found.warnings.back(), HasSubstr("open land"));
  EXPECT_THAT(heights(beside(R"("landuse": "residential", "height": 5)")), ElementsAre("0 7", "1 5"));
}

TEST_F(Map, AStrayCornerDoesNotMoveTheCentre) {
  const std::string house = block({8.5, 47.4}, {8.5002, 47.4002}),
                    shed = block({8.5003, 47.4}, {8.5004, 47.4002});
  for (const std::string& stray :
       {block({0, 0}, {0.0001, 0.0001}), feature({{{{8.5, 47.4}, {8.5001, 47.4}, {8.5, 4.74}}}})}) {
    const Footprints found = maps().read_footprints({write_map({stray, house, shed})}, {100, 100});
    EXPECT_LT(distance(found.anchor.centre, {8.5002, 47.4001}), 1e-9);
    EXPECT_EQ(found.features.size(), 2);
    EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("far from the rest")));
  }
}

TEST_F(Map, OnlyBuildingsAboveTheGroundAreBuilt) {
  std::vector<std::string> features;
  for (const std::string properties :
       {R"("building": "yes", "is_underground": false, "height": 7)",
        R"("building": "yes", "layer": -1, "height": 8)", R"("height": 9)",
        R"("building": "yes", "is_underground": true, "height": 7)",
        R"("building": "train_station", "layer": "-2")", R"("natural": "tree_group", "height": 20)",
        R"("landuse": "forest", "height": 20)", R"("building": "demolished")",
        R"("building": "yes", "building:levels": "0", "building:levels:underground": "2")",
        R"("building": "yes", "tunnel": "yes", "height": 7)"}) {
    const double x = 5 + 9.5 * static_cast<double>(features.size());
    features.push_back(block({x, 10}, {x + 8, 20}, properties));
  }
  const Footprints found = read(features);
  EXPECT_THAT(heights(found), ElementsAre("0 7", "1 8", "2 9"));
  EXPECT_THAT(
      reasons(found.omitted),
      ElementsAre(HasSubstr("3 is underground"), HasSubstr("4 is underground (layer"),
                  HasSubstr("8 is underground (building:levels"), HasSubstr("9 is underground (tunnel")));
  EXPECT_THAT(reasons(found.others),
              ElementsAre(HasSubstr("tree_group"), HasSubstr("forest"), HasSubstr("demolished")));
  EXPECT_THAT(found.warnings.back(), HasSubstr("no building tag"));
  EXPECT_THAT([&] { read({features[3]}); }, refuses("none of its 1 buildings", "underground"));
}

TEST_F(Map, AValueWithTwoMeaningsDrawsAWarning) {
  for (const auto& [properties, warning] : std::vector<std::pair<std::string, std::string>>{
           {R"("levels": "2,75")", "read as a list"},
           {R"("levels": "2,5")", "read as a half"},
           {R"("building": "F")", "may mean no"},
           {R"("levels": 0, "basements": 2, "height": 8)", "may be underground"},
           {R"("height": -8)", "may be underground"},
           {R"("layer": -1, "height": 8)", "may be underground"}}) {
    const Footprints found = read({block({10, 10}, {30, 30}, properties)});
    EXPECT_EQ(found.features.size(), 1);
    EXPECT_THAT(found.warnings.back(), HasSubstr(warning));
  }
}

TEST_F(Map, ACollectionGivesItsPolygonsAndABrokenOutlineIsNamed) {
  const std::string ring = "[[10,10],[30,10],[30,30],[10,30],[10,10]]",
                    bad = "[[15,15],[20,null],[20,20],[15,15]]";
  const auto polygon = [](const std::string& rings) {
    return fmt::format(R"({{"type":"Polygon","coordinates":[{}]}})", rings);
  };
  const Footprints found = read({
      with_geometry("mended",
                    fmt::format(R"({{"type":"GeometryCollection","geometries":[{},{}]}})",
                                R"({"type":"LineString","coordinates":[[30,10],[40,10]]})", polygon(ring))),
      with_geometry("null", polygon(bad)),
      with_geometry("text", polygon(R"([[50,"50"],[60,50],[60,60],[50,50]])")),
      with_geometry("court", polygon(ring + "," + bad)),
      with_geometry("stray", polygon("[[50,50],[60,50],[60,60000],[50,60],[50,50]]")),
      with_geometry("none", "null"),
  });
  ASSERT_THAT(heights(found), ElementsAre("mended 9"));
  EXPECT_NEAR(area_of(found.features[0]), 400, 1e-6);
  EXPECT_THAT(reasons(found.omitted),
              ElementsAre(HasSubstr("null has no outline"), HasSubstr("text has no outline"),
                          HasSubstr("court has a corner"), HasSubstr("stray has corners over"),
                          HasSubstr("none has no outline")));
}

TEST_F(Map, OneFeatureALineGivesThemAll) {
  const std::string first = block({10, 10}, {30, 30}, R"("name": "}\"")"), second = block({50, 10}, {70, 30});
  const auto count = [&](const std::string& content) {
    return maps().read_footprints({scratch.write("lines.geojsonl", content)}, {100, 100}).features.size();
  };
  for (const std::string start : {"", "\xEF\xBB\xBF", "\x1E"}) {
    for (const std::string between : {"\n", "\r\n\r\n", "\r", ",\n", "\n\x1E"})
      EXPECT_EQ(count(fmt::format("{}{}{}{}\n", start, first, between, second)), 2);
  }
  EXPECT_THAT([&] { count(first + "\n" + second.substr(0, 70) + "\n" + second); },
              refuses("line 2", "cut short"));
  const std::string collection = read_file(write_map({first}), 1 << 20);
  EXPECT_THAT([&] { count(collection + "\n" + collection); }, refuses("line 1", "Merge"));
  EXPECT_THAT([&] { count(collection + "\n]}"); }, refuses("line 2", "follows the end"));
  EXPECT_THAT([&] { count("{\"a\":" + std::string(100'000, '[')); }, refuses("lines.geojsonl", "16"));
}

TEST_F(Map, HeightsBesideCoordinatesInFeetNeedAUnit) {
  const std::vector features{block({1e6, 2e5}, {1e6 + 60, 2e5 + 60}, R"("id": "a", "height": 100)"),
                             block({1e6, 2e5 + 90}, {1e6 + 60, 2e5 + 150}, R"("id": "b", "height": "20 m")")};
  BuildingMap map{write_map(features, crs_member("EPSG:2263"))};
  EXPECT_THAT(maps().read_footprints(map, {100, 100}).warnings,
              ElementsAre(HasSubstr("buildings.height_units")));
  map = *parse(R"(ground = { size = [100, 100], layers = [{ material = "clay", thickness = 10 }] }
                  buildings = { file = "map.geojson", height_units = "ft" }
                  mesh.size = 10)")
             .mesh.city->buildings;
  const Footprints found = maps().read_footprints(map, {100, 100});
  EXPECT_THAT(heights(found), ElementsAre("a 30.5", "b 20"));
  EXPECT_THAT(found.warnings, testing::IsEmpty());
  EXPECT_THAT(
      heights(maps().read_footprints({write_map(features, crs_member("EPSG:2263+6360"))}, {100, 100})),
      ElementsAre("a 30.5", "b 20"));
  EXPECT_THAT(read({block({10, 10}, {30, 30}, R"("height": 110, "floors": 10)")}).warnings.back(),
              HasSubstr("suggest feet"));
}

TEST_F(Map, LatitudeFirstGivesTheSameBuilding) {
  const auto footprint = [&](const std::string& drawn, const std::string& members) {
    return maps()
        .read_footprints({write_map({drawn}, members)}, {100, 100})
        .features.at(0)
        .pieces.at(0)
        .footprint[0];
  };
  const Ring expected = footprint(block({135.5, 34.7}, {135.5004, 34.7001}), "");
  for (const std::string& members : {std::string(), crs_member("EPSG:6668")}) {
    for (const Point2& corner : footprint(block({34.7, 135.5}, {34.7001, 135.5004}), members)) {
      EXPECT_TRUE(
          std::ranges::any_of(expected, [&](const Point2& other) { return distance(corner, other) < 1e-3; }));
    }
  }
}

// On the equator, a degree is 111,319 m of longitude and 110,574 m of latitude.
TEST_F(Map, TheDateLineIsNoEdge) {
  BuildingMap map{write_map(
      {block({179.9996, 0}, {179.9998, 0.0001}), block({-179.9998, 0}, {-179.9996, 0.0001}),
       feature({{rectangle({179.9999, 0}, {180, 0.0001})}, {rectangle({-180, 0}, {-179.9999, 0.0001})}})})};
  for (const std::optional<Point2>& centre : {std::optional<Point2>(), {{179.99999, 0}}, {{-179.99999, 0}}}) {
    map.centre = centre;
    const Footprints found = maps().read_footprints(map, {120, 120});
    ASSERT_EQ(found.features.size(), 3);
    for (const Feature& one : found.features) EXPECT_NEAR(area_of(one), 22.264 * 11.057, 0.1);
  }
  scratch.write("sea.xyz",
                "lon lat z\n179.999 -0.001 1\n180.001 -0.001 3\n179.999 0.001 1\n180.001 0.001 3\n");
  EXPECT_NEAR(sample("sea.xyz", {120, 120}, {{115.66, 60}})[0], 2.5, 1e-3);
}

TEST_F(Map, AnyJumbleOfFootprintsMeshes) {
  for (int seed = 0; seed < 4; ++seed) {
    Random random(seed);
    std::vector<std::string> features;
    for (int i = 0; i < 25; ++i) {
      const Point2 centre{random.uniform(0, 60), random.uniform(0, 60)};
      Ring ring(3 + random.below(6));
      for (Point2& corner : ring)
        corner = {centre[0] + random.uniform(-12, 12), centre[1] + random.uniform(-12, 12)};
      features.push_back(feature({{ring}}, fmt::format(R"("height": {})", random.uniform(3, 15))));
    }
    write_map(features);
    const Built built =
        mesh_of(R"(ground = { size = [60, 60], layers = [{ material = "clay", thickness = 10 }] }
                                   buildings = { file = "map.geojson", centre = [30, 30] }
                                   mesh.size = 10)");
    EXPECT_GT(built.structures.kept, 10);
    for (const mesh::Building& one : built.structures.buildings) {
      EXPECT_NEAR(built.volume(one.material) / (area(one.footprint) * one.roof), 1, 1e-9);
    }
  }
}

// At 60 degrees north on WGS 84, a degree is 55,800.0 m of longitude and 111,412.3 m of latitude.
TEST_F(Map, DegreesBecomeMetresAndComeBack) {
  const Ring corners = rectangle({10.0002, 60.0001}, {10.0006, 60.0003});
  BuildingMap map{.file = write_map({feature({{corners}})}), .centre = Point2{10, 60}};
  const Footprints found = maps().read_footprints(map, {100, 100});
  EXPECT_EQ(found.crs_name, "urn:ogc:def:crs:OGC:1.3:CRS84");
  const Piece& piece = found.features.at(0).pieces.at(0);
  EXPECT_LT(distance(piece.inside, {50 + 0.0004 * 55800.0, 50 + 0.0002 * 111412.3}), 1e-3);
  for (const Point2& corner : piece.map_footprint[0]) {
    EXPECT_TRUE(
        std::ranges::any_of(corners, [&](const Point2& drawn) { return distance(drawn, corner) < 1e-9; }));
  }
  map.centre = {60, 10};
  EXPECT_THAT(
      [&] {
        maps().read_footprints(map, {100, 100});
      },
      refuses("no building", "longitude first", "10.0002"));
}

#ifdef KANAME_WITH_GDAL
/// As `ogr2ogr` or `gdal_translate` would. GDAL has its formats only once `maps()` has read a file.
void translate(const std::filesystem::path& from, const std::filesystem::path& to,
               std::vector<std::string> words) {
  GDALRegister_AAIGrid();
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  GDALDatasetH source = GDALOpenEx(from.c_str(), 0, nullptr, nullptr, nullptr);
  if (GDALGetRasterCount(source) > 0) {
    GDALTranslateOptions* const options = GDALTranslateOptionsNew(arguments.data(), nullptr);
    GDALClose(GDALTranslate(to.c_str(), source, options, nullptr));
    GDALTranslateOptionsFree(options);
  } else {
    GDALVectorTranslateOptions* const options = GDALVectorTranslateOptionsNew(arguments.data(), nullptr);
    GDALClose(GDALVectorTranslate(to.c_str(), nullptr, 1, &source, options, nullptr));
    GDALVectorTranslateOptionsFree(options);
  }
  GDALClose(source);
}

TEST_F(Map, FormatsAndProjectionsGiveOneBuilding) {
  const auto original =
      write_map({block({-73.9002, 40.7001}, {-73.8998, 40.7003}, R"("building:levels": "5")")});
  const double expected = area_of(maps().read_footprints({original}, {100, 100}).features.at(0));
  // UTM, US survey feet, Web Mercator (which is 1.7 times too large here) and latitude first.
  for (const auto& [name, code] : std::vector<std::pair<std::string, std::string>>{
           {"a.gpkg", "32618"}, {"b.shp", "2263"}, {"c.geojson", "3857"}, {"d.gpkg", "4269"}}) {
    translate(original, scratch.path() / name, {"-t_srs", "EPSG:" + code});
    const Footprints found = maps().read_footprints({scratch.path() / name}, {100, 100});
    EXPECT_NEAR(area_of(found.features.at(0)) / expected, 1, 1e-3) << name;
    EXPECT_EQ(found.features[0].storeys, 5) << name;
    EXPECT_THAT(found.crs_name, HasSubstr(code));
  }
}

TEST_F(Map, AProjectionOfGradsGivesTheSameBuilding) {
  const auto original = write_map({block({3.5, 47.7}, {3.5004, 47.7002})});
  const double expected = area_of(maps().read_footprints({original}, {100, 100}).features.at(0));
  translate(original, scratch.path() / "lambert.gpkg", {"-t_srs", "EPSG:27572"});
  const Footprints found = maps().read_footprints({scratch.path() / "lambert.gpkg"}, {100, 100});
  EXPECT_NEAR(area_of(found.features.at(0)) / expected, 1, 1e-3);
}

TEST_F(Map, AGridInAnotherProjectionMeetsTheFootprints) {
  write_grid("grid.asc", 100, 100, [](double x, double y) { return 0.1 * x + 0.01 * y; });
  // In UTM zone 31, (500000, 0) is at 3 degrees east on the equator, and lengths are 0.9996 of the true ones.
  translate(scratch.path() / "grid.asc", scratch.path() / "grid.tif",
            {"-a_srs", "EPSG:32631", "-a_ullr", "499900", "100", "500100", "-100"});
  const Anchor anchor =
      maps().read_footprints({write_map({block({2.9999, -0.0001}, {3.0001, 0.0001})})}, {100, 100}).anchor;
  const std::vector<double> heights = sample("grid.tif", {100, 100}, {{50, 50}, {100, 0}}, anchor);
  EXPECT_NEAR(heights[0], 11, 1e-4);
  EXPECT_NEAR(heights[1], 11 + 4.5 * 0.9996, 1e-4);
}

TEST_F(Map, MaskedCellsAreGaps) {
  write_grid("gap.asc", 20, 10, [](double x, double y) { return x == 13 && y == 15 ? -1.0 : 5.0; });
  EXPECT_NEAR(sample("gap.asc", {40, 20}, {{11.9, 15}})[0], 5, 1e-6);
  translate(scratch.path() / "gap.asc", scratch.path() / "masked.tif",
            {"-mask", "mask", "-a_nodata", "none"});
  EXPECT_NEAR(sample("masked.tif", {40, 20}, {{11.9, 15}})[0], 5, 1e-6);
  EXPECT_THAT([&] { sample("masked.tif", {40, 20}, {{13, 15}}); }, refuses("row 3, column 7"));
  translate(scratch.path() / "masked.tif", scratch.path() / "masked.asc", {});
  EXPECT_THAT([&] { sample("masked.asc", {40, 20}, {{13, 15}}); }, refuses("row 3, column 7"));
}

TEST_F(Map, AGridInFeetWithNoUnitOfHeightDrawsAWarning) {
  write_grid("grid.asc", 20, 20, [](double, double) { return 100.0; });
  EXPECT_NEAR(sample("grid.asc", {10, 10}, {{5, 5}})[0], 100, 1e-4);
  translate(scratch.path() / "grid.asc", scratch.path() / "feet.tif",
            {"-a_srs", "EPSG:2263", "-a_ullr", "1000000", "200100", "1000100", "200000"});
  EXPECT_NEAR(sample("feet.tif", {10, 10}, {{5, 5}})[0], 100, 1e-4);
  EXPECT_THAT(grid_warnings, ElementsAre(HasSubstr("feet.tif: names no unit")));
  for (const auto& [name, code, height] :
       std::vector<std::tuple<std::string, std::string, double>>{{"up.tif", "EPSG:26910+6360", 30.48},
                                                                 {"up.asc", "EPSG:26910+6360", 30.48},
                                                                 {"down.tif", "EPSG:26910+5715", -100}}) {
    translate(scratch.path() / "grid.asc", scratch.path() / name,
              {"-a_srs", code, "-a_ullr", "500000", "4000040", "500040", "4000000"});
    EXPECT_NEAR(sample(name, {10, 10}, {{5, 5}})[0], height, 1e-3) << name;
  }
}
#endif

TEST_F(Map, AGridsUnitIsReadHoweverItIsSpelled) {
  write_grid("grid.asc", 5, 5, [](double, double) { return 100.0; });
  for (const auto& [unit, metres] : std::vector<std::pair<std::string, double>>{
           {"metre", 100}, {"Feet", 30.48}, {"Foot_US", 30.48}, {"US survey foot", 30.48}, {"cm", 1}}) {
    scratch.write(
        "grid.asc.aux.xml",
        fmt::format(
            "<PAMDataset><PAMRasterBand band='1'><UnitType>{}</UnitType></PAMRasterBand></PAMDataset>",
            unit));
    EXPECT_NEAR(sample("grid.asc", {10, 10}, {{5, 5}})[0], metres, 1e-4) << unit;
  }
}

TEST_F(Map, ATextGridsUnitsComeFromItsHeaderOrItsSideFiles) {
  const std::string points = "5,15,100\n15,15,100\n5,5,100\n15,5,100\n";
  const auto height = [&](const std::string& header) {
    scratch.write("dem.csv", header + points);
    return sample("dem.csv", {10, 10}, {{5, 5}})[0];
  };
  EXPECT_NEAR(height("x,y,z (ft)\n"), 30.48, 1e-4);
  EXPECT_THAT([&] { height("# In feet\n"); }, refuses("dem.csv: line 1", "z (ft)"));
  EXPECT_THAT([&] { height("x (ft),y (ft),z\n"); }, refuses("x and y", "0.3048"));
  scratch.write("dem.prj", "Projection UTM\nZone 10\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n");
  EXPECT_NEAR(height(""), 30.48, 1e-4);
  EXPECT_THAT([&] { height("x,y,z (m)\n"); }, refuses("its header", "Zunits"));
  scratch.write("dem.prj", "PROJCS[");
  EXPECT_THAT([&] { height(""); }, refuses("dem.prj"));
}

TEST_F(Map, AGapThatIsNotDeclaredIsStillOne) {
  write_grid("gap.asc", 20, 10, [](double x, double y) { return x == 13 && y == 15 ? -999 : 40 + x; });
  EXPECT_THAT([&] { sample("gap.asc", {40, 20}, {{1, 1}, {13, 15}}); }, refuses("row 3, column 7", "-999"));
  write_grid("zero.asc", 20, 10, [](double x, double y) { return x == 13 && y == 15 ? 0 : 40 + x; });
  sample("zero.asc", {40, 20}, {{1, 1}, {39, 19}});
  EXPECT_THAT(grid_warnings, ElementsAre(HasSubstr("row 3, column 7 has the value 0")));
}

TEST_F(Map, DegreesAreNotTakenForALocalGridsMetres) {
  write_grid("local.asc", 50, 50, [](double x, double) { return 0.1 * x; });
  const Anchor anchor =
      maps().read_footprints({write_map({block({10.0002, 60.0001}, {10.0006, 60.0003})})}, {100, 100}).anchor;
  EXPECT_THAT(
      [&] {
        sample("local.asc", {100, 100}, {{0, 0}, {100, 100}}, anchor);
      },
      refuses("local.asc", "no coordinate system", "ground.centre"));
}

TEST_F(Map, GridsAreInterpolatedAndTheirGapsLocated) {
  const auto slope = [](double x, double y) { return 100 + 0.1 * x + 0.01 * y; };
  std::string xyz;
  for (int y = 19; y > 0; y -= 2) {
    for (int x = 1; x < 40; x += 2)
      xyz += fmt::format("{}\t{}\t{}\r\n", 700000 + x, 4000000 + y, slope(x, y));
  }
  scratch.write("grid.txt", xyz);
  write_grid("grid.asc", 20, 10, slope);
  for (const std::string name : {"grid.txt", "grid.asc"}) {
    EXPECT_NEAR(sample(name, {20, 10}, {{3.3, 7.7}})[0], slope(13.3, 12.7), 1e-4) << name;
    EXPECT_THAT([&] { sample(name, {60, 10}, {{0, 0}}); }, refuses(name, "covers", "ground.size"));
  }
  write_grid("gap.asc", 20, 10, [](double x, double y) { return x == 13 && y == 15 ? -1.0 : 5.0; });
  EXPECT_NEAR(sample("gap.asc", {40, 20}, {{11.9, 15}})[0], 5, 1e-6);
  EXPECT_THAT(
      [&] {
        sample("gap.asc", {40, 20}, {{13, 15}});
      },
      refuses("gap.asc", "row 3, column 7", "[13, 15]"));
}

/// The header of an ESRI ASCII grid that covers 30 by 30 m.
const std::string three_by_three = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n";

TEST_F(Map, AByteOrderMarkChangesNoGrid) {
  const std::string mark = "\xEF\xBB\xBF", points = "5,15,1\n15,15,2\n5,5,3\n15,5,4\n";
  for (const std::string header : {"", "x,y,z\n"}) {
    scratch.write("marked.xyz", fmt::format("{}{}{}", mark, header, points));
    EXPECT_THAT(sample("marked.xyz", {20, 20}, {{5, 15}, {15, 5}}), ElementsAre(1, 4)) << header;
  }
  scratch.write("marked.asc", mark + three_by_three + "1 2 3\n4 5 6\n7 8 9\n");
  scratch.write("marked.asc.aux.xml",
                "<PAMDataset><PAMRasterBand band='1'><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>");
  EXPECT_NEAR(sample("marked.asc", {30, 30}, {{15, 15}})[0], 5 * 0.3048, 1e-6);
}

TEST_F(Map, NanAmongWholeNumbersIsAGap) {
  scratch.write("nan.asc", three_by_three + "1 2 3\n4 nan 6\n7 8 9\n");
  EXPECT_THAT([&] { sample("nan.asc", {30, 30}, {{15, 15}}); }, refuses("no data", "row 2, column 2"));
}

TEST_F(Map, AGridThatEndsFarAboveTheModelIsRefused) {
  scratch.write("start.asc", "ncols 3\nnrows 200\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n");
  EXPECT_THAT([&] { sample("start.asc", {30, 30}, {{15, 15}}); }, refuses("start.asc", "cut short"));
}

TEST_F(Map, AGridWithNorthFirstIsNeverTransposed) {
  const std::string points = "15,5,1\n15,15,2\n15,25,0\n5,5,3\n5,15,4\n5,25,0\n";
  scratch.write("known.xyz", "y,x,z\n" + points);
  EXPECT_THAT(sample("known.xyz", {30, 20}, {{5, 15}, {15, 5}}), ElementsAre(1, 4));
  scratch.write("bare.xyz", "34.7 135.5 1\n34.7 135.501 2\n34.701 135.5 3\n34.701 135.501 4\n");
  EXPECT_THAT([&] { sample("bare.xyz", {30, 20}, {{5, 15}}); }, refuses("bare.xyz", "latitude first"));
}

TEST_F(Map, ADamagedFileIsRefused) {
  const std::string whole = read_file(write_map({block({1, 1}, {9, 9}), block({11, 1}, {19, 9})}), 1 << 20);
  for (const std::string& text :
       {std::string(), whole.substr(0, whole.size() - 40), std::string("x,y\n1,2\n")}) {
    EXPECT_THAT(
        [&] {
          maps().read_footprints({scratch.write("bad.geojson", text)}, {20, 20});
        },
        refuses("bad.geojson"));
  }
  const std::string untyped = test::replaced(block({1, 1}, {9, 9}, R"("height": 30)"), "Feature", "feature");
  EXPECT_THAT(
      [&] {
        read({block({20, 1}, {29, 9}, R"("height": 8)"), untyped});
      },
      refuses("feature 1", "\"feature\""));
  const std::string bare = R"({"type":"Polygon","coordinates":[[[20,1],[29,1],[29,9],[20,1]]]})";
  EXPECT_THAT([&] { read({block({1, 1}, {9, 9}), bare}); }, refuses("feature 1", "\"Polygon\""));
  scratch.write("short.asc", three_by_three + "1 2 3\n4 5\n");
  EXPECT_THAT([&] { sample("short.asc", {30, 30}, {{1, 1}}); }, refuses("short.asc", "cut short"));
}

/// Listens on a free port of the loopback interface, and counts those who call.
class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), size), 0);
    EXPECT_EQ(listen(socket_, 16), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
    url = fmt::format("http://127.0.0.1:{}/x", ntohs(address.sin_port));
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (pollfd waiting{socket_, POLLIN}; !stop.stop_requested();) {
        if (poll(&waiting, 1, 10) <= 0) continue;
        ++calls;
        close(accept(socket_, nullptr, nullptr));
      }
      close(socket_);
    });
  }

  std::string url;
  std::atomic<int> calls = 0;

 private:
  int socket_;
  std::jthread thread_;
};

TEST_F(Map, NoFileOpensAUrlOrRunsAScript) {
  const Listener server;
  const std::string remote = "/vsicurl/" + server.url, mark = (scratch.path() / "ran").string();
  const auto attempt = [](const auto& action) {
    try {
      action();
    } catch (const InputError&) {  // Refusing such a file is as good as ignoring its link.
    }
  };
  for (const std::string& crs :
       {fmt::format(R"("link", "properties": {{"href": "{}"}})", server.url),
        fmt::format(R"("url", "properties": {{"url": "{}"}})", server.url),
        fmt::format(R"("name", "properties": {{"name": "{}"}})", server.url),
        fmt::format(R"("name", "properties": {{"name": "{}"}})", remote),
        fmt::format(R"("name", "properties": {{"name": "/vsicurl?url={}"}})", server.url),
        fmt::format(R"("name", "properties": {{"name": "+proj=utm +zone=31 +nadgrids={}"}})", server.url)}) {
    const auto file = write_map({block({10, 10}, {30, 30})}, fmt::format(R"("crs": {{"type": {}}},)", crs));
    attempt([&] { maps().read_footprints({file}, {100, 100}); });
  }
  const auto layer = scratch.write(
      "layer.geojson", fmt::format("<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>{}</SrcDataSource>"
                                   "</OGRVRTLayer></OGRVRTDataSource>",
                                   remote));
  for (const std::string& file : {layer.string(), remote, server.url}) {
    EXPECT_THAT([&] { maps().read_footprints({file}, {100, 100}); }, refuses(file));
  }
  const std::string raster = fmt::format(
      "<VRTDataset rasterXSize='9' rasterYSize='9'><GeoTransform>0,9,0,81,0,-9</GeoTransform>"
      "<VRTRasterBand dataType='Float32' band='1' subClass='VRTDerivedRasterBand'>"
      "<PixelFunctionType>f</PixelFunctionType><PixelFunctionLanguage>Python</PixelFunctionLanguage>"
      "<PixelFunctionCode>def f(*a, **k): open('{}', 'w')</PixelFunctionCode>"
      "<SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
      mark, remote);
  scratch.write("virtual.tif", raster);
  EXPECT_THAT([&] { sample("virtual.tif", {10, 10}, {{5, 5}}); }, refuses("virtual.tif"));

  write_grid("plain.asc", 10, 10, [](double, double) { return 7.0; });
  for (const std::string side : {".ovr", ".msk"}) scratch.write("plain.asc" + side, raster);
  scratch.write(
      "plain.asc.aux.xml",
      fmt::format("<PAMDataset><SRS>{0}</SRS><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>{0}"
                  "</MDI></Metadata></PAMDataset>",
                  remote));
  EXPECT_NEAR(sample("plain.asc", {10, 10}, {{5, 5}})[0], 7, 1e-6);
  EXPECT_EQ(server.calls, 0);
  EXPECT_FALSE(std::filesystem::exists(mark));
}

}  // namespace
}  // namespace kaname::city
