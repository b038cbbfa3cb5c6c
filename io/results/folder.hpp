#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/results/ownership.hpp"

namespace kaname::results {

inline constexpr std::string_view case_file = "case.toml";
inline constexpr std::string_view report_file = "report.html";
inline constexpr std::string_view summary_file = "summary.json";
inline constexpr std::string_view fields_file = "fields.h5";
inline constexpr std::string_view fields_index_file = "fields.xdmf";
inline constexpr std::string_view peaks_index_file = "peaks.xdmf";  ///< Only if the snapshots are of a box.
inline constexpr std::string_view surface_index_file = "surface.xdmf";
inline constexpr std::string_view profile_table_file = "profile.csv";
inline constexpr std::string_view profile_file = "profile.json";

/// What the writers state, and the newest that the report reads.
inline constexpr int summary_format_version = 1;
inline constexpr int fields_format_version = 1;
inline constexpr const char* fields_kind = "kaname-fields";
/// The triangles that stand for sticks in pictures: three corners each, and their buildings' materials.
inline constexpr const char* stick_corners_dataset = "sticks/triangles";
inline constexpr const char* stick_materials_dataset = "sticks/material";

inline constexpr std::string_view xdmf_beginning =
    "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n";
inline constexpr std::string_view motion_header = "time,ux,uy,uz,vx,vy,vz,ax,ay,az\n";
inline constexpr std::string_view spectra_header = "period,x,y,z,rotd50,fourier_x,fourier_y,fourier_z\n";

inline constexpr OutputKind receiver_motions{"receivers", motion_header};
inline constexpr OutputKind receiver_spectra{"spectra", spectra_header};
inline constexpr OutputKind receiver_stresses{"stresses",
                                              "time,sxx,syy,szz,sxy,syz,szx,exx,eyy,ezz,gxy,gyz,gzx"};
inline constexpr OutputKind section_histories{"sections",
                                              "time,axial,shear_1,shear_2,torsion,moment_1,moment_2\n"};
inline constexpr OutputKind racking_histories{"racking", "time,across,along\n"};
inline constexpr OutputKind foundation_motions{"foundations", "time,ax,ay,az,rx,ry,rz\n"};
inline constexpr OutputKind building_demands{"demands", ",1-PFA-0-1,"};
inline constexpr OutputKind depth_profiles{"profiles", "depth,pga,pgv,peak_strain,peak_stress"};

inline constexpr OutputKind input_motion{"input.csv", motion_header};
inline constexpr OutputKind input_spectra{"input_spectra.csv", spectra_header};
inline constexpr OutputKind energy_history{"energy.csv",
                                           "time,input,kinetic,strain,dissipated,absorbed,imbalance\n"};
inline constexpr OutputKind steps_history{"steps.csv", "step,time,newton,outer,fine,coarse,region\n"};
inline constexpr OutputKind measures_table{"measures.csv", "kind,name,x,y,z,pga,"};
inline constexpr OutputKind buildings_table{"buildings.csv", "id,name,x,y,height,period,roof_acceleration,"};
inline constexpr OutputKind buildings_map{"buildings.geojson",
                                          R"({"type":"FeatureCollection","generator":"kaname",)"};
inline constexpr OutputKind sections_table{"sections.csv", "name,file,x,y,z,area,axial,"};
inline constexpr OutputKind racking_table{"racking.csv", "name,file,x,y,height,across,"};
inline constexpr OutputKind piles_table{"piles.csv", "pile,x,y,z,depth,axial,"};
inline constexpr OutputKind storeys_table{"storeys.csv", "id,storey,drift_ratio_x,"};
inline constexpr OutputKind linings_table{"linings.csv", "tunnel,chainage,angle,thrust,"};

inline constexpr OutputKind report_page{report_file, "<!DOCTYPE html>\n",
                                        "default-src 'none'; img-src data:; style-src 'unsafe-inline'"};

/// The kind of a result, by its name from the result folder.
const OutputKind& kind_of(std::string_view name);

/// The files that an earlier run left in `folder`, but for its checkpoints and any that are among `inputs`.
/// The summary is first, so that a clearing cut short leaves nothing that claims to be a whole result.
std::vector<std::filesystem::path> earlier_results(const std::filesystem::path& folder,
                                                   const InputFiles& inputs);

/// Throws InputError if writing these results would replace anything but `earlier_results` or, with
/// `may_replace`, histories that no summary speaks for. Changes nothing.
void check_results(const std::filesystem::path& folder, std::span<const std::string> names,
                   const InputFiles& inputs, bool may_replace);

/// Makes a folder and those above it, if need be. Throws OutputError.
void make_folder(const std::filesystem::path& folder);

}  // namespace kaname::results
