#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/tell.hpp"
#include "io/keys/document.hpp"
#include "io/records/motion.hpp"
#include "mesh/generator.hpp"
#include "solver/dynamics/problem.hpp"
#include "solver/materials/depth_rule.hpp"
#include "solver/observers/cut.hpp"

namespace kaname::city {
struct Plan;
}

namespace kaname::cases {

struct StickSpec;

inline constexpr double elements_per_wavelength = 5;
/// At this many steps a period, the time rule makes waves 3 to 5 % too slow.
inline constexpr double steps_per_period = 10;
inline constexpr int max_steps = 10'000'000;

/// How the text of `case_as_run` begins.
inline constexpr std::string_view as_run_heading = "# The case as kaname ran it";

/// The release whose defaults a case has for the keys that it leaves out.
enum class Defaults { of_0_1, of_0_2 };
inline constexpr std::array<std::string_view, 2> defaults_names{"0.1", "0.2"};
inline constexpr Defaults latest_defaults = Defaults::of_0_2;

/// In the order of `dynamics::Sides`, and then the word that leaves the choice to the model.
inline constexpr std::array<std::string_view, 4> side_names{"free-field", "absorbing", "tied", "auto"};

/// Where the mesh comes from, and what is done to it.
struct MeshSpec {
  bool is_refined() const { return refine > 0 || refine_to; }

  std::optional<mesh::Layout> layout;  ///< For the built-in mesher; otherwise there is a city or a file.
  std::shared_ptr<const city::Plan> city;
  std::filesystem::path file;
  std::map<std::string, std::string> group_to_material;
  double metres_per_unit = 1;
  int refine = 0;
  std::optional<double> refine_to;  ///< Hz.
  std::array<int, 2> tile{1, 1};
  Tell tell = tell_nobody;  ///< Hears on every rank, or on the root alone, how the meshing goes.
};

/// The first three are at the nodes, and the others in the elements.
inline constexpr std::array<std::string_view, 5> field_names{"displacement", "velocity", "acceleration",
                                                             "stress", "strain"};
enum Field { displacement_field, velocity_field, acceleration_field, stress_field, strain_field };

/// What snapshots hold.
struct Snapshots {
  std::array<bool, field_names.size()> has{true, true, true, false, false};
  std::optional<mesh::Bounds> box;  ///< In the user's coordinates. Those of the surface stay whole.
};

struct Shaking {
  dynamics::MotionKind kind = dynamics::MotionKind::outcrop;
  records::MotionSpec record;
  std::optional<double> depth;  ///< Of the sensor, in place of the record's own.
};

struct Receiver {
  std::string name;
  std::string file_stem;  ///< The name, with what is unsafe in a file's name written as %XX.
  Point at{};
  bool on_top = false;  ///< Whether z is left to be that of the model's top.
  std::string place;    ///< Where the case defines it, for messages.
};

/// Where the forces in a wall, lining or column are wanted.
struct NamedCut {
  std::string name;
  std::string file_stem;
  observers::Cut cut;  ///< In the user's coordinates.
  std::string place;
};

/// Two points of a structure, whose horizontal displacement from each other is wanted.
struct Racking {
  std::string name;
  std::string file_stem;
  Point top{};
  Point bottom{};
  Point across{1, 0, 0};  ///< Level, and of unit length.
  std::string place;      ///< Empty if the case does not define it.
};

/// A vertical line, along which peaks are wanted.
struct DepthProfile {
  std::string name;
  std::string file_stem;
  mesh::Point2 at{};
  std::string place;
};

struct GravitySpec {
  double acceleration = 0;
  std::map<int, double> material_to_k0;
  std::optional<std::vector<int>> structures;  ///< Their materials; absent to follow from the model.
};

/// A case whose every value has been checked. Its mesh and its records have not been read.
struct Case {
  std::string name;  ///< Of its file, for messages.
  std::string title;
  Defaults defaults = latest_defaults;
  std::vector<materials::Material> materials;
  std::map<int, materials::DepthRule> material_to_depth_rule;  ///< `make_problem` completes these materials.
  std::optional<double> water_table;       ///< Below the ground's surface; absent for dry ground.
  double vs_factor = 1;                    ///< Which the soils among `materials` have been given.
  std::vector<mesh::Layer> logged_layers;  ///< Those of `ground.profile`.
  std::optional<GravitySpec> gravity;
  materials::DampingBand band;
  MeshSpec mesh;
  std::shared_ptr<const StickSpec> sticks;  ///< Null if buildings are solids.
  std::optional<Shaking> motion;
  std::array<std::optional<dynamics::Sides>, 2> sides;  ///< Across x and y; absent to follow from the model.
  std::optional<materials::Material> halfspace;
  std::vector<dynamics::Source> sources;
  std::vector<std::string> source_places;  ///< Where the case defines each, for messages.
  double start = 0;
  double step = 0;
  double spectral_radius = dynamics::usual_spectral_radius;
  std::optional<double> duration;  ///< Absent for up to the record's end.
  multigrid::Settings solver;
  std::vector<Receiver> receivers;
  std::vector<NamedCut> sections;
  std::vector<Racking> rackings;
  std::vector<DepthProfile> profiles;
  std::vector<std::string> foundations;  ///< The ids or names of the buildings whose foundations are watched.
  std::optional<double> cut_off;         ///< Hz; 0 for none, and absent to follow from the model.
  std::optional<double> fields_every;
  std::optional<double> surface_every;
  Snapshots snapshots;
  std::optional<double> checkpoint_every;
  std::vector<std::string> warnings;  ///< `make_problem` passes them on.
  keys::Value document;               ///< With overrides, defaults and absolute paths filled in.
  /// The tables that shape the model as the user wrote them, also if `--set mesh.file` has dropped them.
  keys::Value written_geometry;
  std::filesystem::path folder;  ///< What their paths are relative to.

  std::vector<std::string> material_names() const;
  /// How many steps lie between two outputs; 0 with no interval.
  long long steps_in(std::optional<double> interval) const;
};

/// Each `section.key=value`, as after `--set`.
using Overrides = std::vector<std::string>;

/// Paths in the text are relative to `folder`, and those in overrides to the working directory.
/// Throws InputError.
Case parse_case(std::string_view text, const std::filesystem::path& folder, const Overrides& overrides = {},
                const std::string& name = "case");

/// Reads on this rank alone.
Case read_case(const std::filesystem::path& path, const Overrides& overrides = {});

/// Reads the file once, for all ranks. A case that names no `defaults` has the `usual`. Collective.
Case read_case(const parallel::Communicator& comm, const std::filesystem::path& path,
               const Overrides& overrides = {}, Defaults usual = latest_defaults);

/// A case as it was written.
struct CaseText {
  std::string text;
  std::filesystem::path
      file;  ///< Empty if it has none. Its paths are then relative to the working directory.
};

/// Reads a file once, for all ranks; `-` is the root's standard input. Collective.
CaseText load_case(const parallel::Communicator& comm, const std::filesystem::path& path);

/// `read_case` for one that is loaded already. Collective.
Case parse_case(const parallel::Communicator& comm, const CaseText& written, const Overrides& overrides = {},
                Defaults usual = latest_defaults);

/// Those with which a case runs on its saved mesh, to which all of `[mesh]` has been applied.
Overrides overrides_for_saved_mesh(const MeshSpec& spec, const std::filesystem::path& file);

/// A case file that repeats the run from any folder.
std::string case_as_run(const Case& input, int steps, const multigrid::Settings& settings);

}  // namespace kaname::cases
