#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/io/maps/map.hpp"

namespace kaname::city {
namespace {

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
    attempt([&] { maps().read_footprints({{file}}, {100, 100}); });
  }
  const auto layer = scratch.write(
      "layer.geojson", fmt::format("<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>{}</SrcDataSource>"
                                   "</OGRVRTLayer></OGRVRTDataSource>",
                                   remote));
  for (const std::string& file : {layer.string(), remote, server.url}) {
    EXPECT_THAT([&] { maps().read_footprints({{file}}, {100, 100}); }, refuses(file));
  }
  const auto secret = scratch.write("secret.txt", "secret");
  const std::string links = fmt::format(
      "<CityModel xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xsi:schemaLocation='a {0}'>"
      "<Envelope srsName='{0}'/><Building href='{0}'><name>&a;</name></Building></CityModel>",
      server.url);
  for (const std::string& start :
       {fmt::format("<!DOCTYPE CityModel SYSTEM '{}'>", server.url),
        fmt::format("<!DOCTYPE CityModel [<!ENTITY % b SYSTEM '{}'> %b;]>", server.url),
        fmt::format("<!DOCTYPE CityModel [<!ENTITY a SYSTEM '{}'>]>", secret.string()), std::string()}) {
    EXPECT_THAT(
        [&] {
          maps().read_footprints({{scratch.write("city.gml", start + links)}}, {100, 100});
        },
        refuses("city.gml"));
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
