#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/file.hpp"

namespace kaname::app {
namespace {

constexpr std::string_view starting_case =
    R"(# Units are SI. x is east, y north and z up. Paths are relative to this file.
# The analysis is in total stress and small strain, with bonded interfaces and no liquefaction.
title = "A tunnel in soft ground"

[material.clay]
vs = 150.0                   # shear-wave speed, m/s
poisson = 0.4                # or vp
density = 1600.0             # kg/m3
damping = 0.02               # small-strain ratio
model = "ramberg-osgood"     # or "darendeli", "gqh", "table", or "elastic", the default
reference_strain = 1.0e-3    # engineering shear strain at which G/G0 = 1/2
max_damping = 0.20

[material.rock]
vs = 600.0
poisson = 0.3
density = 2000.0
damping = 0.01

[material.concrete]
vs = 2100.0
poisson = 0.2
density = 2400.0
damping = 0.02

[ground]
size = [40.0, 20.0]          # from x = y = 0, with the surface at z = 0
layers = [                   # top down; the last one goes on below the model
  { material = "clay", thickness = 15.0 },
  { material = "rock", thickness = 5.0 },
]
# profile = "borehole.csv"   # instead of layers: a table of depths, speeds and densities
# water_table = 2.0          # its depth; confines soil curves, and saturates liquefiable sand

[[box]]                      # replaces what it overlaps, and may rise above the ground
name = "tunnel"
material = "concrete"
min = [15.0, -5.0, -11.0]    # past the sides in y, so it goes on for ever
max = [25.0, 25.0, -5.0]
wall = 1.0                   # hollow, with walls this thick; solid without it

# [buildings]                # a real district; make the ground wider than it
# file = "district.geojson"  # footprints with heights: GeoJSON, GeoPackage or Shapefile
# centre = [139.76, 35.67]   # in the file's coordinates; becomes the middle of the ground

[mesh]
size = 5.0                   # or max_frequency; `kaname check` tells what the mesh resolves
# file = "model.msh"         # instead of size, [ground] and [[box]]; its groups name the materials

[motion]
kind = "outcrop"             # or "incident", or "within" for a borehole record on a rigid base
synthetic = { seed = 1, pga = 2.0, duration = 2.0, band = [1.0, 5.0] }
# x = "record.AT2"           # instead of synthetic: any of x, y and z, or `file` for all three
# units = "g"                # g, gal or m/s2, if the record does not say

[time]
step = 0.01
# duration = 1.0             # by default, to the motion's end

[solver]
preset = "auto"
# tolerance = 1.0e-8         # on the out-of-balance force over the load; by default, accelerations to 0.1 %

[[receiver]]
name = "surface"
at = [20.0, 10.0]            # [x, y] alone means the top of the model there

[[receiver]]
name = "tunnel-floor"
at = [20.0, 10.0, -10.0]

[[section]]                  # forces and moments where a rectangle cuts a wall, slab or column
name = "wall-foot"
at = [15.5, 10.0, -9.5]
axis = [0.0, 0.0, 1.0]       # along the member
across = [1.0, 0.0, 0.0]     # through its thickness
size = [1.0, 6.0]            # thickness, and the width of the strip

[output]
# surface_every = 0.05       # seconds between snapshots of the surface, for animations in ParaView
# fields_every = 0.1         # likewise of the whole model
# fields = ["velocity", "stress"]   # what those snapshots hold
# checkpoint_every = 0.5     # seconds between saves of the state, from which `kaname run --resume` goes on
)";

class Init : public Command {
 public:
  Usage usage() override {
    return {"init",
            "Writes a commented case that runs as it is",
            "kaname init site.toml",
            {{.name = "CASE", .target = &out_.path, .help = "The case file to write", .required = true},
             out_.overwrite_option()}};
  }

  void run(const parallel::Communicator& comm) const override {
    comm.on_root([&] { write_file(out_.prepare(InputFiles()), starting_case); });
    say(fmt::format("Wrote {0}. Edit it, or run it as it is: kaname run {0}\n", out_.path));
  }

 private:
  OutputFile out_;
};

}  // namespace

std::unique_ptr<Command> make_init() { return std::make_unique<Init>(); }

}  // namespace kaname::app
