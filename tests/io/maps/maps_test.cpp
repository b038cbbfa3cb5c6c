#include "core/random.hpp"
#include "tests/io/maps/map.hpp"

namespace kaname::city {
namespace {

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
    const Footprints found = maps().read_footprints({{write_map({stray, house, shed})}}, {100, 100});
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
    return maps().read_footprints({{scratch.write("lines.geojsonl", content)}}, {100, 100}).features.size();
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
  BuildingMap map{{write_map(features, crs_member("EPSG:2263"))}};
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
      heights(maps().read_footprints({{write_map(features, crs_member("EPSG:2263+6360"))}}, {100, 100})),
      ElementsAre("a 30.5", "b 20"));
  EXPECT_THAT(read({block({10, 10}, {30, 30}, R"("height": 110, "floors": 10)")}).warnings.back(),
              HasSubstr("suggest feet"));
}

TEST_F(Map, LatitudeFirstGivesTheSameBuilding) {
  const auto footprint = [&](const std::string& drawn, const std::string& members) {
    return maps()
        .read_footprints({{write_map({drawn}, members)}}, {100, 100})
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
  BuildingMap map{{write_map(
      {block({179.9996, 0}, {179.9998, 0.0001}), block({-179.9998, 0}, {-179.9996, 0.0001}),
       feature({{rectangle({179.9999, 0}, {180, 0.0001})}, {rectangle({-180, 0}, {-179.9999, 0.0001})}})})}};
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
  BuildingMap map{.files = {write_map({feature({{corners}})})}, .centre = Point2{10, 60}};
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

TEST_F(Map, ADamagedFileIsRefused) {
  const std::string whole = read_file(write_map({block({1, 1}, {9, 9}), block({11, 1}, {19, 9})}), 1 << 20);
  for (const std::string& text :
       {std::string(), whole.substr(0, whole.size() - 40), std::string("x,y\n1,2\n")}) {
    EXPECT_THAT(
        [&] {
          maps().read_footprints({{scratch.write("bad.geojson", text)}}, {20, 20});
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
}

}  // namespace
}  // namespace kaname::city
