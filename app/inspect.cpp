#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/meshes/mesh_file.hpp"
#include "io/records/record.hpp"
#include "io/results/json.hpp"
#include "mesh/geometry.hpp"

namespace kaname::app {
namespace {

using records::quantity_names;
using records::sensor_names;
using results::Json;

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

std::string as_json(const meshes::MeshFile& file) {
  Json json{{"format", file.format}, {"elements", file.elements.size()}, {"nodes", file.vertices.size()},
            {"order", file.order},   {"volume", file.volume()},          {"groups", Json::object()}};
  for (const meshes::Group& group : file.groups) json["groups"][group.name] = group.elements.size();
  json["warnings"] = file.warnings;
  return results::json_text(json);
}

std::string as_text(const meshes::MeshFile& file) {
  std::string text = fmt::format("A mesh, as {}: {} tetrahedra of {} nodes, {} nodes in all\n", file.format,
                                 file.elements.size(), file.order == 2 ? 10 : 4, file.vertices.size());
  const mesh::Bounds bounds = mesh::bounds_of({.vertices = file.vertices});
  text += fmt::format("From {} to {}, with volume {:.9g}, in the file's unit\n", mesh::to_text(bounds.min),
                      mesh::to_text(bounds.max), file.volume());
  for (const meshes::Group& group : file.groups) {
    text += fmt::format("  group '{}': {} elements\n", printable(group.name), group.elements.size());
  }
  return text;
}

std::string as_json(const records::Record& record) {
  Json channels = Json::array();
  for (const records::Channel& channel : record.channels) {
    const std::optional<Point>& along = channel.direction;
    channels.push_back({{"name", channel.name},
                        {"samples", channel.samples.size()},
                        {"dt", channel.dt},
                        {"pga", or_null(records::pga(channel))},
                        {"quantity", quantity_names[static_cast<int>(channel.quantity)]},
                        {"unit", channel.unit.empty() ? Json() : Json(channel.unit)},
                        {"direction", along ? Json{(*along)[0], (*along)[1], (*along)[2]} : Json()},
                        {"sensor", sensor_names[static_cast<int>(channel.sensor)]},
                        {"depth", or_null(channel.sensor_depth)}});
  }
  return results::json_text(
      {{"format", record.format}, {"channels", channels}, {"warnings", record.warnings}});
}

std::string as_text(const records::Record& record) {
  std::string text = fmt::format("A ground motion, as {}\n", record.format);
  for (const records::Channel& channel : record.channels) {
    text +=
        fmt::format("  channel '{}': {} samples of {}, {:g} s apart", channel.name, channel.samples.size(),
                    quantity_names[static_cast<int>(channel.quantity)], channel.dt);
    text += channel.to_si ? ", in " + channel.unit : ", in an unknown unit (give motion.units)";
    if (const auto peak = records::pga(channel)) text += fmt::format(", PGA {:.5g} m/s2", *peak);
    if (channel.direction) text += ", along " + mesh::to_text(*channel.direction);
    if (channel.sensor != records::Sensor::unknown) {
      text += fmt::format(", {} sensor", sensor_names[static_cast<int>(channel.sensor)]);
    }
    if (const double depth = channel.sensor_depth.value_or(0); depth > 0)
      text += fmt::format(" {:g} m deep", depth);
    text += '\n';
  }
  return text;
}

class Inspect : public Command {
 public:
  Usage usage() override {
    return {"inspect",
            "Describes a ground-motion or mesh file as the program reads it",
            "kaname inspect RSN763_LOMAP_GIL067.AT2",
            {{.name = "FILE", .target = &path_, .help = "The record or mesh", .required = true},
             json_option(json_)}};
  }

  void run(const parallel::Communicator& comm) const override {
    if (path_.ends_with(".toml")) {
      throw InputError("{0}: is a case, but inspect reads records and meshes. Use kaname check {0}", path_);
    }
    const auto describe = [&](const auto& content) {
      warn(content.warnings);
      say(json_ ? as_json(content) : as_text(content));
    };
    comm.on_root([&] {
      if (!meshes::is_mesh_file(path_)) return describe(records::read_record(path_));
      describe(meshes::read_mesh(path_));
    });
  }

 private:
  std::string path_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace kaname::app
