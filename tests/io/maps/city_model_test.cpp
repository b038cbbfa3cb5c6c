#include "tests/io/maps/map.hpp"

namespace kaname::city {
namespace {

/// A CityGML solid over a rectangle, with the second coordinate first.
std::string solid(const Point2& min, const Point2& max, double bottom, double top) {
  const Ring plan = rectangle(min, max);
  const auto polygon = [](const std::vector<Point>& corners) {
    std::string list;
    for (std::size_t i = 0; i <= corners.size(); ++i)
      list += fmt::format("{1} {0} {2} ", corners[i % 4][0], corners[i % 4][1], corners[i % 4][2]);
    return "<g:surfaceMember><g:Polygon><g:exterior><g:LinearRing><g:posList>" + list +
           "</g:posList></g:LinearRing></g:exterior></g:Polygon></g:surfaceMember>";
  };
  std::string faces;
  for (const double z : {bottom, top})
    faces +=
        polygon({at_level(plan[0], z), at_level(plan[1], z), at_level(plan[2], z), at_level(plan[3], z)});
  for (int i = 0; i < 4; ++i)
    faces += polygon({at_level(plan[i], bottom), at_level(plan[(i + 1) % 4], bottom),
                      at_level(plan[(i + 1) % 4], top), at_level(plan[i], top)});
  return "<b:lod1Solid><g:Solid><g:exterior><g:CompositeSurface>" + faces +
         "</g:CompositeSurface></g:exterior></g:Solid></b:lod1Solid>";
}

std::string building(const std::string& id, const std::string& content) {
  return fmt::format("<cityObjectMember><b:Building g:id='{}'>{}</b:Building></cityObjectMember>\n", id,
                     content);
}

std::string part(const std::string& content) {
  return "<b:consistsOfBuildingPart><b:BuildingPart>" + content +
         "</b:BuildingPart></b:consistsOfBuildingPart>";
}

std::string city_gml(const std::string& members, int epsg = 6677) {
  return fmt::format(
      "<?xml version='1.0'?>\n<CityModel xmlns='http://www.opengis.net/citygml/2.0' "
      "xmlns:g='http://www.opengis.net/gml' "
      "xmlns:b='http://www.opengis.net/citygml/building/2.0' xmlns:u='urn:uro'><g:boundedBy><g:Envelope "
      "srsName='http://www.opengis.net/def/crs/EPSG/0/{}'/></g:boundedBy>\n{}</CityModel>",
      epsg, members);
}

class CityModel : public Map {
 protected:
  /// The model's coordinates are those of files in metres.
  Footprints read_files(const std::vector<std::string>& texts, const Point2& centre = {50, 50}) const {
    BuildingMap map{.centre = centre};
    for (const std::string& text : texts)
      map.files.push_back(scratch.write(fmt::format("city{}", map.files.size()), text));
    return maps().read_footprints(map, {100, 100});
  }
};

TEST_F(CityModel, PlateauGivesPlacesHeightsStoreysYearsAndStructures) {
  const std::string known =
      "<b:measuredHeight uom='m'>12.5</b:measuredHeight><b:storeysAboveGround>4</b:storeysAboveGround>"
      "<b:storeysBelowGround>2</b:storeysBelowGround><b:yearOfConstruction>1975</b:yearOfConstruction>"
      "<u:detail><u:buildingHeight>99</u:buildingHeight><u:buildingStructureType>603</"
      "u:buildingStructureType></u:detail>";
  const std::string unknown =
      "<b:measuredHeight uom='m'>-9999</b:measuredHeight><b:storeysAboveGround>9999</b:storeysAboveGround>"
      "<b:yearOfConstruction>0001</b:yearOfConstruction><u:buildingStructureType>611</"
      "u:buildingStructureType>";
  const Footprints found = read_files(
      {city_gml(building("a", known + solid({139.0001, 35.0001}, {139.0003, 35.0002}, 100, 110)), 6697),
       city_gml(building("b", unknown + solid({138.9997, 34.9998}, {138.9999, 34.9999}, 100, 107)) +
                    building("far", solid({139.1, 35}, {139.1002, 35.0001}, 0, 9)),
                6697)},
      {139, 35});
  EXPECT_THAT(heights(found), ElementsAre("a 12.5", "b 7"));
  EXPECT_THAT(found.warnings, testing::IsEmpty());
  EXPECT_EQ(found.outside, 1);
  const Feature &a = found.features[0], &b = found.features[1];
  // At 35 degrees north, a degree is 91,288 m of longitude and 110,941 m of latitude.
  EXPECT_LT(distance(a.pieces[0].inside, {50 + 0.0002 * 91288, 50 + 0.00015 * 110941}), 0.01);
  EXPECT_NEAR(area_of(a), 0.0002 * 91288 * 0.0001 * 110941, 0.1);
  EXPECT_EQ(std::tuple(a.storeys, a.basements, a.year, a.structure),
            std::tuple(4, 2, 1975, "reinforced concrete"));
  EXPECT_EQ(std::tuple(b.storeys.has_value(), b.year, b.structure), std::tuple(false, 0, ""));
}

TEST_F(CityModel, ATowerStandsApartFromItsPodiumButADormerDoesNot) {
  const std::string complex =
      part(solid({10, 10}, {50, 40}, 3, 13)) + part(solid({30, 10}, {50, 40}, 13, 63)) +
      part(solid({12, 12}, {14, 15}, 13, 20)) + part(solid({10, 40}, {30, 50}, 3, 12));
  const Footprints found =
      read_files({city_gml(building("a", complex) + building("none", "") +
                           building("broken", test::replaced(solid({60, 60}, {80, 80}, 0, 9), "80", "8O")))});
  EXPECT_THAT(heights(found), ElementsAre("a 10", "a 60"));
  EXPECT_NEAR(area_of(found.features[0]), 19 * 40, 15);
  EXPECT_NEAR(area_of(found.features[1]), 20 * 30, 1e-6);
  EXPECT_EQ(found.kept, 1);
  EXPECT_THAT(reasons(found.omitted),
              ElementsAre(HasSubstr("none has no outline"), HasSubstr("broken has no outline")));
}

TEST_F(CityModel, StatedHeightsHoldOverBasementsOnSlopesAndInSpires) {
  const auto stated = [](double height) {
    return fmt::format("<b:measuredHeight>{}</b:measuredHeight>", height);
  };
  const auto to_edge = [](double height) {
    return fmt::format("<b:height><b:Height><b:value uom='m'>{}</b:value></b:Height></b:height>", height);
  };
  const Footprints found = read_files({city_gml(
      building("cellar",
               part(stated(20) + solid({5, 5}, {25, 25}, 0, 20)) + part(solid({5, 5}, {25, 25}, -10, 0))) +
      building("slope", part(stated(9) + solid({30, 5}, {40, 25}, 0, 9)) +
                            part(stated(9) + solid({40, 5}, {50, 25}, 6, 15))) +
      building("church", part(stated(8) + solid({5, 40}, {25, 55}, 0, 8)) +
                             part(stated(60) + solid({25, 40}, {30, 45}, 0, 60))) +
      building("stack", part(stated(10) + solid({60, 5}, {90, 35}, 0, 10)) +
                            part(stated(30) + solid({60, 5}, {75, 35}, 10, 40))) +
      building("gable", to_edge(6) + to_edge(14) + to_edge(10) + solid({60, 60}, {80, 80}, 0, 13)))});
  EXPECT_THAT(heights(found), testing::UnorderedElementsAre("cellar 20", "slope 9", "church 8", "church 60",
                                                            "stack 10", "stack 40", "gable 14"));
}

TEST_F(CityModel, CityJsonGivesTheSameBuildingWholeOrLineByLine) {
  const std::string header =
      R"({"type":"CityJSON","version":"2.0","transform":{"scale":[0.5,0.5,1],"translate":[10,20,40]},)"
      R"("metadata":{"referenceSystem":"https://www.opengis.net/def/crs/EPSG/0/6677"},)";
  const std::string objects =
      R"("CityObjects":{"t":{"type":"Road"},"a":{"type":"Building","children":["p","a"],"attributes":{"yearOfConstruction":1990}},)"
      R"("p":{"type":"BuildingPart","children":["p"],"geometry":[{"type":"Solid","lod":"2.2","boundaries":[[[[0,1,2,3]],[[0,1,4]],[[1,2,4]]]]}]}},)"
      R"("vertices":[[0,0,0],[40,0,0],[40,20,0],[0,20,0],[20,10,8]]})";
  const Piece expected =
      read_files({city_gml(building("a", solid({10, 20}, {30, 30}, 40, 48)))}).features.at(0).pieces.at(0);
  const std::string lines =
      header + "\"CityObjects\":{},\"vertices\":[]}\n{\"type\":\"CityJSONFeature\"," + objects + "\r\n";
  const std::string whole = "\xEF\xBB\xBF" + header + objects;
  for (const std::string& text : {whole, lines}) {
    const Footprints found = read_files({text});
    ASSERT_THAT(heights(found), ElementsAre("a 8"));
    EXPECT_EQ(found.features[0].year, 1990);
    EXPECT_LT(distance(found.features[0].pieces[0].inside, expected.inside), 1e-6);
  }
  EXPECT_THAT([&] { read_files({header + test::replaced(objects, "[1,2,4]", "[1,2,9]")}); },
              refuses("city0", "object a", "damaged"));
}

TEST_F(CityModel, WhatIsNoCityModelOrIsCutShortIsRefused) {
  const std::string members = building("a", solid({10, 20}, {30, 30}, 0, 8)),
                    whole = city_gml(members + members);
  EXPECT_THAT([&] { read_files({whole.substr(0, whole.size() - 200)}); },
              refuses("city0", "cut short", "line 4"));
  EXPECT_THAT([&] { read_files({city_gml("")}); }, refuses("city0", "no building", "udx/bldg"));
  EXPECT_THAT([&] { read_files({whole, city_gml(members, 6678)}); }, refuses("city1", "6678", "6677"));
}

TEST_F(CityModel, EveryBuildingOfRealOnesIsAccountedFor) {
  KANAME_NEED_SHARED();
  for (const auto& [name, count] : std::map<std::string, int>{{"53392547_bldg_6697_op2.gml", 25},
                                                              {"51311568_bldg_6697_op.gml", 225},
                                                              {"64413325_bldg_6697_op.gml", 25},
                                                              {"52397519_bldg_6697_op.gml", 13},
                                                              {"zurich_subset_lod2.json", 49},
                                                              {"DH_01_subs.city.json", 4}}) {
    const Footprints found =
        maps().read_footprints({{test::shared_dir() / "data/citymodels" / name}}, {11000, 11000});
    EXPECT_EQ(found.kept + found.omitted.size(), count) << name;
    EXPECT_THAT(reasons(found.omitted), testing::Each(HasSubstr("under 10 m2"))) << name;
    for (const Feature& one : found.features)
      EXPECT_THAT(one.height, testing::Optional(testing::Lt(45))) << name;
  }
}

}  // namespace
}  // namespace kaname::city
