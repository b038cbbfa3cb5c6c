#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/study/scale_launch.hpp"
#include "core/error.hpp"
#include "io/cases/problem.hpp"
#include "io/cases/structures.hpp"
#include "io/meshes/own_mesh.hpp"
#include "io/report/mesh_preview.hpp"
#include "io/results/progress.hpp"

namespace kaname::app {
namespace {

class BuildMesh : public Command {
 public:
  Usage usage() override {
    return {"mesh", "Builds a case's mesh once, for mesh.file", "kaname mesh site.toml --out site.h5",
            case_.options(
                {{"--out", &out_.path, "The mesh to write", "FILE.h5", {}, true}, out_.overwrite_option()})};
  }

  void run(const parallel::Communicator& comm) const override {
    InputFiles inputs;
    cases::Case input = case_.read(comm);
    input.mesh.tell = results::stage_lines(say);
    comm.on_root([&] { out_.check(inputs); });
    std::vector<std::string> warnings = input.warnings;
    mesh::Structures structures;
    const mesh::Piece piece = cases::make_piece(comm, input, warnings, &structures);
    warn(warnings);
    std::string text;
    comm.on_root([&] {
      text = cases::structures_text(input, structures);
      out_.prepare(inputs);
    });
    comm.broadcast(text);
    input.mesh.tell("writing and drawing the mesh");
    meshes::write_prepared(comm, out_.path, piece, text);
    comm.on_root([&] {
      InputFiles::note(out_.path);
      const report::Preview preview = report::write_preview(out_.path, structures, inputs);
      warn(preview.warnings);
      if (!preview.files.empty())
        say(fmt::format("To look at it, open {}\n", fmt::join(preview.files, " or ")));
    });
    std::string options;
    for (const std::string& one : cases::overrides_for_saved_mesh(input.mesh, out_.path))
      options += " --set " + study::shell_word(one);
    say(fmt::format("Wrote {} elements to {}. To run the case on them, add{}\n",
                    comm.sum(std::int64_t{std::ssize(piece.element_ids)}), out_.path, options));
  }

 private:
  CaseArguments case_;
  OutputFile out_;
};

}  // namespace

std::unique_ptr<Command> make_mesh() { return std::make_unique<BuildMesh>(); }

}  // namespace kaname::app
