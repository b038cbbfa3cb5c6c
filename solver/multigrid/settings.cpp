#include "solver/multigrid/settings.hpp"

namespace kaname::multigrid {

Settings preset_settings(Preset preset, double tolerance) {
  using precision::Format;
  Settings settings{.preset = preset, .tolerance = tolerance};
  if (preset == Preset::automatic) return settings;
  settings.open = {};
  settings.zone = Region::none;
  if (preset == Preset::mothra) {
    settings.storage = Format::fp21;
    settings.arithmetic = precision::half_is_native ? Format::fp16 : Format::fp32;
    settings.halo = Format::fp16;
    settings.steps_at_once = 4;
    settings.fine_tolerance = 0.4;
    return settings;
  }
  settings.design = Design::cascade;
  settings.outer = Format::fp64;
  settings.assemble_coarse = false;
  settings.region = Region::none;
  settings.rows = Rows::rule;
  settings.newton_tolerance = 0.005;
  settings.region_tolerance = 0.05;
  if (preset == Preset::pcge) {
    settings.design = Design::jacobi;
    settings.max_iterations = 50000;
    settings.newton_tolerance = 0.001;
    settings.storage = settings.arithmetic = settings.halo = Format::fp64;
  }
  return settings;
}

}  // namespace kaname::multigrid
