#include "tests/io/maps/map.hpp"

#ifdef KANAME_WITH_GDAL
#include <gdal_frmts.h>
#include <gdal_utils.h>
#endif

namespace kaname::city {
namespace {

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
  const double expected = area_of(maps().read_footprints({{original}}, {100, 100}).features.at(0));
  // UTM, US survey feet, Web Mercator (which is 1.7 times too large here) and latitude first.
  for (const auto& [name, code] : std::vector<std::pair<std::string, std::string>>{
           {"a.gpkg", "32618"}, {"b.shp", "2263"}, {"c.geojson", "3857"}, {"d.gpkg", "4269"}}) {
    translate(original, scratch.path() / name, {"-t_srs", "EPSG:" + code});
    const Footprints found = maps().read_footprints({{scratch.path() / name}}, {100, 100});
    EXPECT_NEAR(area_of(found.features.at(0)) / expected, 1, 1e-3) << name;
    EXPECT_EQ(found.features[0].storeys, 5) << name;
    EXPECT_THAT(found.crs_name, HasSubstr(code));
  }
}

TEST_F(Map, AProjectionOfGradsGivesTheSameBuilding) {
  const auto original = write_map({block({3.5, 47.7}, {3.5004, 47.7002})});
  const double expected = area_of(maps().read_footprints({{original}}, {100, 100}).features.at(0));
  translate(original, scratch.path() / "lambert.gpkg", {"-t_srs", "EPSG:27572"});
  const Footprints found = maps().read_footprints({{scratch.path() / "lambert.gpkg"}}, {100, 100});
  EXPECT_NEAR(area_of(found.features.at(0)) / expected, 1, 1e-3);
}

TEST_F(Map, AGridInAnotherProjectionMeetsTheFootprints) {
  write_grid("grid.asc", 100, 100, [](double x, double y) { return 0.1 * x + 0.01 * y; });
  // In UTM zone 31, (500000, 0) is at 3 degrees east on the equator, and lengths are 0.9996 of the true ones.
  translate(scratch.path() / "grid.asc", scratch.path() / "grid.tif",
            {"-a_srs", "EPSG:32631", "-a_ullr", "499900", "100", "500100", "-100"});
  const Anchor anchor =
      maps().read_footprints({{write_map({block({2.9999, -0.0001}, {3.0001, 0.0001})})}}, {100, 100}).anchor;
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
      maps()
          .read_footprints({{write_map({block({10.0002, 60.0001}, {10.0006, 60.0003})})}}, {100, 100})
          .anchor;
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

TEST_F(Map, AGridThatIsCutShortIsRefused) {
  scratch.write("short.asc", three_by_three + "1 2 3\n4 5\n");
  EXPECT_THAT([&] { sample("short.asc", {30, 30}, {{1, 1}}); }, refuses("short.asc", "cut short"));
}

}  // namespace
}  // namespace kaname::city
