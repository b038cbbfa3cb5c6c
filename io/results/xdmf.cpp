#include "io/results/xdmf.hpp"

#include <fmt/format.h>

#include "io/results/folder.hpp"

namespace kaname::results {
namespace {

/// A table of the HDF5 file, as XDMF describes it.
struct Dataset {
  std::string name;
  std::int64_t rows = 0;
  int columns = 1;
  std::string_view type = "Float";
  int bytes = 4;

  std::string item() const {
    return fmt::format(
        R"(<DataItem Format="HDF" NumberType="{}" Precision="{}" Dimensions="{}{}">{}:/{}</DataItem>)", type,
        bytes, rows, columns > 1 ? fmt::format(" {}", columns) : "", fields_file, name);
  }
  std::string attribute(std::string_view centre) const {
    return fmt::format("  <Attribute Name=\"{}\" AttributeType=\"{}\" Center=\"{}\">{}</Attribute>\n",
                       name.substr(name.rfind('/') + 1), columns > 1 ? "Vector" : "Scalar", centre, item());
  }
};

}  // namespace

std::string XdmfGrid::snapshot(std::size_t k) const { return fmt::format("{}snapshots/{}", group, k); }

std::string XdmfGrid::text() const {
  std::string model = fmt::format(
      "  <Topology TopologyType=\"{}\" NumberOfElements=\"{}\">{}</Topology>\n"
      "  <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
      topology, cells, Dataset{group + std::string(cells_table), cells, nodes_each, "Int", 8}.item(),
      Dataset{group + "coordinates", nodes, 3, "Float", 8}.item());
  for (const std::string& name : cell_integers)
    model += Dataset{group + name, cells, 1, "Int"}.attribute("Cell");
  for (const std::string& name : cell_floats) model += Dataset{group + name, cells}.attribute("Cell");
  for (const std::string& name : node_floats) model += Dataset{group + name, nodes}.attribute("Node");

  std::string xml = "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n";
  if (times.empty()) {
    xml += "<Grid Name=\"model\" GridType=\"Uniform\">\n" + model;
  } else {
    xml += "<Grid Name=\"snapshots\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  }
  for (std::size_t k = 0; k < times.size(); ++k) {
    xml += fmt::format(" <Grid Name=\"model\" GridType=\"Uniform\">\n  <Time Value=\"{:.12g}\"/>\n{}",
                       times[k], model);
    for (const std::string_view name : motion_names) {
      xml += Dataset{fmt::format("{}/{}", snapshot(k), name), nodes, 3}.attribute("Node");
    }
    xml += " </Grid>\n";
  }
  return xml + "</Grid>\n</Domain>\n</Xdmf>\n";
}

}  // namespace kaname::results
