#include "io/results/xdmf.hpp"

#include <fmt/format.h>

namespace kaname::results {
namespace {

/// A table of the HDF5 file, as XDMF describes it.
struct Dataset {
  std::string_view file;
  std::string name;
  std::int64_t rows = 0;
  int columns = 1;
  std::string_view type = "Float";
  int bytes = 4;

  std::string item() const {
    return fmt::format(
        R"(<DataItem Format="HDF" NumberType="{}" Precision="{}" Dimensions="{}{}">{}:/{}</DataItem>)", type,
        bytes, rows, columns > 1 ? fmt::format(" {}", columns) : "", file, name);
  }
  std::string attribute(std::string_view centre) const {
    return fmt::format("  <Attribute Name=\"{}\" AttributeType=\"{}\" Center=\"{}\">{}</Attribute>\n",
                       name.substr(name.rfind('/') + 1),
                       columns > 3   ? "Matrix"
                       : columns > 1 ? "Vector"
                                     : "Scalar",
                       centre, item());
  }
};

}  // namespace

std::string XdmfGrid::snapshot(std::size_t k) const { return fmt::format("{}{}", snapshots, k); }

std::string XdmfGrid::text() const {
  std::string model = fmt::format(
      "  <Topology TopologyType=\"{}\" NumberOfElements=\"{}\">{}</Topology>\n"
      "  <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
      topology, cells, Dataset{file, group + std::string(cells_table), cells, nodes_each, "Int", 8}.item(),
      Dataset{file, group + std::string(nodes_table), nodes, 3, "Float", 8}.item());
  for (const std::string& name : cell_integers)
    model += Dataset{file, group + name, cells, 1, "Int"}.attribute("Cell");
  for (const std::string& name : cell_floats) model += Dataset{file, group + name, cells}.attribute("Cell");
  for (const std::string& name : node_floats) model += Dataset{file, group + name, nodes}.attribute("Node");

  std::string xml(xdmf_beginning);
  if (times.empty()) {
    xml += "<Grid Name=\"model\" GridType=\"Uniform\">\n" + model;
  } else {
    xml += "<Grid Name=\"snapshots\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  }
  for (std::size_t k = 0; k < times.size(); ++k) {
    xml += fmt::format(" <Grid Name=\"model\" GridType=\"Uniform\">\n  <Time Value=\"{:.12g}\"/>\n{}",
                       times[k], model);
    for (const std::string_view name : snapshot_vectors) {
      xml += Dataset{file, fmt::format("{}/{}", snapshot(k), name), nodes, 3}.attribute("Node");
    }
    for (const std::string_view name : snapshot_tensors) {
      xml += Dataset{file, fmt::format("{}/{}", snapshot(k), name), cells, 6}.attribute("Cell");
    }
    xml += " </Grid>\n";
  }
  return xml + "</Grid>\n</Domain>\n</Xdmf>\n";
}

}  // namespace kaname::results
