#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/file.hpp"
#include "core/random.hpp"
#include "tests/city/site.hpp"

#ifdef KANAME_WITH_GDAL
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
}

TEST_F(Map, AGridInFeetWithNoUnitOfHeightDrawsAWarning) {
  write_grid("grid.asc", 20, 20, [](double, double) { return 100.0; });
  EXPECT_NEAR(sample("grid.asc", {10, 10}, {{5, 5}})[0], 100, 1e-4);
  translate(scratch.path() / "grid.asc", scratch.path() / "feet.tif",
            {"-a_srs", "EPSG:2263", "-a_ullr", "1000000", "200100", "1000100", "200000"});
  EXPECT_NEAR(sample("feet.tif", {10, 10}, {{5, 5}})[0], 100, 1e-4);
  EXPECT_THAT(grid_warnings, ElementsAre(HasSubstr("feet.tif: names no unit")));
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

TEST_F(Map, NoValueIsShiftedToAnotherCell) {
  // GDAL takes a row that starts with "nan" for a line of the header.
  for (const std::string row : {"1 3\n", "1 2 2 3\n", "nan 2 3\n"}) {
    scratch.write("shifted.asc", fmt::format("{}{}4 5 6\n7 8 9\n", three_by_three, row));
    EXPECT_THAT(
        [&] {
          sample("shifted.asc", {30, 30}, {{15, 29}});
        },
        refuses("shifted.asc", "3 by 3 cells"))
        << row;
  }
}

TEST_F(Map, AGridThatEndsFarAboveTheModelIsRefused) {
  scratch.write("start.asc", "ncols 3\nnrows 200\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n");
  EXPECT_THAT([&] { sample("start.asc", {30, 30}, {{15, 15}}); }, refuses("start.asc", "cut short"));
}

TEST_F(Map, AGridWithNorthFirstIsNeverTransposed) {
  const std::string points = "15,5,1\n15,15,2\n15,25,0\n5,5,3\n5,15,4\n5,25,0\n";
  scratch.write("known.xyz", "y,x,z\n" + points);
  EXPECT_THAT(sample("known.xyz", {30, 20}, {{5, 15}, {15, 5}}), ElementsAre(1, 4));
  scratch.write("unknown.xyz", "Y,X,elevation\n" + points);
  EXPECT_THAT([&] { sample("unknown.xyz", {20, 20}, {{5, 15}}); }, refuses("unknown.xyz", "y, x and z"));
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
