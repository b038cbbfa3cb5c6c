#include "io/results/fields.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/file.hpp"
#include "io/results/arrays.hpp"
#include "io/results/folder.hpp"

namespace kaname::results {
namespace {

using dynamics::Motion;

constexpr int fields_format_version = 1;
constexpr std::array quantities{&Motion::displacement, &Motion::velocity, &Motion::acceleration};
constexpr std::array<std::string_view, 3> quantity_names{"displacement", "velocity", "acceleration"};

std::string peak_name(int quantity) { return fmt::format("peak_{}", quantity_names[quantity]); }

std::string snapshot_name(std::size_t snapshot, int quantity) {
  return fmt::format("snapshots/{}/{}", snapshot, quantity_names[quantity]);
}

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

FieldFiles::FieldFiles(const parallel::Communicator& comm, const std::filesystem::path& folder,
                       const dynamics::Slab& slab, const std::vector<std::string>& material_names)
    : comm_(comm),
      folder_(folder),
      file_(store::File::create(comm, folder / fields_file, {"kaname-fields", fields_format_version})),
      node_count_(comm.sum(std::int64_t{std::ssize(slab.nodes)})),
      element_count_(comm.sum(std::int64_t{std::ssize(slab.element_to_nodes)})),
      has_difficulty_(comm.sum(std::int64_t{std::ssize(slab.element_difficulty)}) > 0),
      squared_peaks_(slab.nodes.size()) {
  file_.write("coordinates", flatten(slab.nodes), 3);
  file_.write("elements", flatten(slab.element_to_nodes), 10);
  file_.write("material", slab.element_to_material);
  file_.write_texts("material_names", material_names);
  file_.write("rank", std::vector<std::int32_t>(slab.element_to_nodes.size(), comm.rank()));
  file_.write("region", slab.element_in_region);
  if (has_difficulty_) file_.write("difficulty", slab.element_difficulty);
}

void FieldFiles::track_peaks(std::span<const Motion> motions) {
  for (std::size_t node = 0; node < motions.size(); ++node) {
    for (int q = 0; q < 3; ++q) {
      const Point& value = motions[node].*quantities[q];
      squared_peaks_[node][q] = std::max(squared_peaks_[node][q], dot(value, value));
    }
  }
}

void FieldFiles::add_snapshot(double time, std::span<const Motion> motions) {
  std::vector<float> values(3 * motions.size());
  for (int q = 0; q < 3; ++q) {
    for (std::size_t node = 0; node < motions.size(); ++node) {
      std::ranges::copy(motions[node].*quantities[q], &values[3 * node]);
    }
    file_.write(snapshot_name(snapshot_times_.size(), q), values, 3);
  }
  file_.set_attribute(fmt::format("snapshots/{}/time", snapshot_times_.size()), time);
  snapshot_times_.push_back(time);
}

void FieldFiles::commit() {
  std::vector<float> peaks(squared_peaks_.size());
  for (int q = 0; q < 3; ++q) {
    std::ranges::transform(squared_peaks_, peaks.begin(),
                           [&](const auto& node) { return std::sqrt(node[q]); });
    file_.write(peak_name(q), peaks);
  }
  file_.commit();
  comm_.on_root([&] { write_file(folder_ / fields_index_file, index()); });
}

std::string FieldFiles::index() const {
  std::string model = fmt::format(
      "  <Topology TopologyType=\"Tetrahedron_10\" NumberOfElements=\"{}\">{}</Topology>\n"
      "  <Geometry GeometryType=\"XYZ\">{}</Geometry>\n",
      element_count_, Dataset{"elements", element_count_, 10, "Int", 8}.item(),
      Dataset{"coordinates", node_count_, 3, "Float", 8}.item());
  for (const char* name : {"material", "rank", "region"}) {
    model += Dataset{name, element_count_, 1, "Int"}.attribute("Cell");
  }
  if (has_difficulty_) model += Dataset{"difficulty", element_count_}.attribute("Cell");
  for (int q = 0; q < 3; ++q) model += Dataset{peak_name(q), node_count_}.attribute("Node");

  std::string text = "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n";
  if (snapshot_times_.empty()) {
    text += "<Grid Name=\"model\" GridType=\"Uniform\">\n" + model;
  } else {
    text += "<Grid Name=\"snapshots\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  }
  for (std::size_t k = 0; k < snapshot_times_.size(); ++k) {
    text += fmt::format(" <Grid Name=\"model\" GridType=\"Uniform\">\n  <Time Value=\"{:.12g}\"/>\n{}",
                        snapshot_times_[k], model);
    for (int q = 0; q < 3; ++q) text += Dataset{snapshot_name(k, q), node_count_, 3}.attribute("Node");
    text += " </Grid>\n";
  }
  return text + "</Grid>\n</Domain>\n</Xdmf>\n";
}

}  // namespace kaname::results
