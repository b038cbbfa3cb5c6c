#include "io/records/record.hpp"
#include "io/text/csv.hpp"
#include "python/native/ranks.hpp"
#include "python/native/values.hpp"
#include "solver/region/networks.hpp"

namespace kaname::native {
namespace {

using namespace py::literals;

/// The names of a network's inputs, the widths of its hidden layers, and its parameters.
using NetworkParts = std::tuple<std::vector<std::string>, std::vector<std::int32_t>, std::vector<float>>;
using NamedNetworks = std::map<std::string, NetworkParts>;

py::dict table_at(const std::string& path) {
  const text::Csv csv(path);
  py::dict columns;
  for (const std::string& name : csv.columns()) {
    columns[text_of(name)] =
        csv.has_texts(name) ? py::object(texts_of(csv.texts(name))) : py::object(bytes_of(csv.numbers(name)));
  }
  return columns;
}

py::tuple record_at(const std::string& path) {
  const records::Record record = records::read_record(path);
  py::list channels;
  for (const records::Channel& one : record.channels) {
    channels.append(py::dict(
        "name"_a = text_of(one.name), "dt"_a = one.dt, "start"_a = one.start,
        "samples"_a = bytes_of(one.samples),
        "quantity"_a = records::quantity_names[static_cast<int>(one.quantity)], "unit"_a = text_of(one.unit),
        "to_si"_a = one.to_si, "direction"_a = std::optional<std::array<double, 3>>(one.direction),
        "sensor"_a = records::sensor_names[static_cast<int>(one.sensor)], "depth"_a = one.sensor_depth));
  }
  return py::make_tuple(record.format, channels, texts_of(record.warnings));
}

std::map<std::string, ann::Network*> by_name(region::Networks& networks) {
  std::map<std::string, ann::Network*> named{{"region", &networks.region}};
  for (const auto& [name, member] : region::other_networks) named[name] = &(networks.*member);
  return named;
}

NamedNetworks networks_at(const std::string& path) {
  if (!path.empty()) start_environment();
  region::Networks networks = path.empty() ? region::built_in_networks()
                                           : region::load_networks(parallel::Communicator::self(), path);
  NamedNetworks named;
  for (const auto& [name, one] : by_name(networks)) named[name] = {one->inputs, one->hidden, one->parameters};
  return named;
}

void write_networks(const std::string& path, const NamedNetworks& named) {
  region::Networks networks;
  for (const auto& [name, one] : by_name(networks))
    std::tie(one->inputs, one->hidden, one->parameters) = named.at(name);
  start_environment();
  region::save_networks(parallel::Communicator::self(), path, networks);
}

}  // namespace

void add_files(py::module_& module) {
  module.def("read_table", table_at);
  module.def("read_record", record_at);
  module.def("read_networks", networks_at);
  module.def("write_networks", write_networks);
}

}  // namespace kaname::native
