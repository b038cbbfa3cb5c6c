#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "precision/format.hpp"

namespace kaname::multigrid {

enum class Preset { automatic, mothra, gamera, pcge };
inline constexpr std::array<std::string_view, 4> preset_names{"auto", "mothra", "gamera", "pcge"};

/// What preconditions the outer CG.
enum class Design {
  jacobi,   ///< 3x3 block Jacobi in FP64, with no inner solves.
  cascade,  ///< Inner CG solves on the corner mesh, the region and the whole mesh, each from the last.
  cycle     ///< Polynomials in a sparse inverse on the whole mesh, the corner mesh and the region.
};
inline constexpr std::array<std::string_view, 3> design_names{"jacobi", "cascade", "cycle"};

/// How the part of the mesh that is solved harder is chosen.
enum class Region { none, rule, ann, measured };
inline constexpr std::array<std::string_view, 4> region_names{"none", "rule", "ann", "measured"};

/// What sets how long the rows of the sparse inverse on the 10-node mesh grow.
enum class Rows { rule, ann };
inline constexpr std::array<std::string_view, 2> rows_names{"rule", "ann"};

/// Chosen from the table in docs/performance.md.
inline constexpr double default_tolerance = 3e-5;

/// The `[solver]` table of a case, with the same names and defaults.
struct Settings {
  Preset preset = Preset::automatic;
  Design design = Design::cycle;
  double tolerance = default_tolerance;
  double guess_tolerance = 3e-3;  ///< 1 for no such test, as in a case that only loosens `tolerance`.
  int max_iterations = 500;
  /// By how much CG cuts the residual between sweeps over the soil; with n steps at once, by its nth root.
  double newton_tolerance = 0.003;
  double coarse_tolerance = 0.4;
  double region_tolerance = 0.25;
  double fine_tolerance = 0.25;
  int smoothing_degree = 1;     ///< Of `Design::cycle`; 0 stands for 1.
  int zone_degree = 1;          ///< Likewise, of the further smoothing of the zone.
  bool assemble_coarse = true;  ///< Whether FP32 products on 4-node elements use a stored matrix.
  precision::Format outer = precision::Format::fp32;       ///< fp64 or fp32.
  precision::Format storage = precision::Format::fp32;     ///< fp64, fp32 or fp21.
  precision::Format arithmetic = precision::Format::fp32;  ///< fp64, fp32 or fp16.
  precision::Format halo = precision::Format::fp32;        ///< fp64, fp32 or fp16.
  int steps_at_once = 1;                                   ///< 1, 2 or 4.
  Region region = Region::ann;
  std::optional<double> region_fraction;
  Region zone = Region::ann;
  Rows rows = Rows::ann;
  std::string network;  ///< A path; empty for the built-in ones.

  /// The settings that a trial has yet to choose: those of `auto` that the case does not give.
  struct Open {
    bool zone = false;
    bool arithmetic = false;
    bool halo = false;
    bool steps_at_once = false;
  } open{true, true, true, true};
};

/// All settings as a preset has them.
Settings preset_settings(Preset preset, double tolerance = default_tolerance);

}  // namespace kaname::multigrid
