#include "core/file.hpp"
#include "io/results/lining_cuts.hpp"
#include "io/results/member_forces.hpp"

namespace kaname::results {
namespace {

constexpr std::array force_names{"axial", "shear_1", "shear_2", "torsion", "moment_1", "moment_2"};

/// The cuts of all sections, each section's together.
struct Cuts {
  Cuts(const cases::Case& input, std::span<const mesh::Tunnel> tunnels) {
    for (const cases::NamedCut& section : input.sections) {
      const bool is_spread = input.defaults != cases::Defaults::of_0_1;
      std::ranges::copy(is_spread ? spread_over_facet(section.cut, tunnels) : std::vector{section.cut},
                        std::back_inserter(all));
      starts.push_back(all.size());
    }
  }

  template <class OfCut>
  double mean(std::size_t section, const OfCut& of_cut) const {
    double sum = 0;
    for (std::size_t k = starts[section]; k < starts[section + 1]; ++k) sum += of_cut(k);
    return sum / static_cast<double>(starts[section + 1] - starts[section]);
  }

  Rows rows_of(const MemberForces::Values& values) const {
    Rows rows(starts.size() - 1);
    for (std::size_t section = 0; section < rows.size(); ++section) {
      for (std::size_t i = 0; i < force_names.size(); ++i)
        rows[section].push_back(mean(section, [&](std::size_t k) { return values[k][i]; }));
    }
    return rows;
  }

  std::vector<observers::Cut> all;
  std::vector<std::size_t> starts{0};
};

class Sections : public Output {
 public:
  Sections(const Run& run, const std::vector<mesh::Tunnel>& tunnels)
      : run_(run),
        cuts_(run.input, tunnels),
        forces_(run, cuts_.all, {force_names.begin(), force_names.end()},
                std::bind_front(&Cuts::rows_of, &cuts_)),
        files_(run.comm, run.folder, section_histories, stems_of(run.input.sections)) {}

  std::vector<std::string> files() const override {
    return files_of(run_.input.sections, {section_histories}, sections_table);
  }

  void begin() override { files_.begin(); }

  void serialize(store::Archive& archive) override {
    files_.serialize(archive);
    forces_.serialize(archive, "sections");
  }

  void measure() override { forces_.measure(); }

  void record() override { files_.add(run_.simulation.time(), forces_.record()); }

  void commit(Findings& findings) override {
    files_.commit();
    run_.comm.on_root([&] {
      for (std::size_t k = 0; k < run_.input.sections.size(); ++k) findings.sections.push_back(entry(k));
      if (!findings.sections.empty())
        write_file(run_.folder / sections_table.name, csv_table(findings.sections));
    });
  }

 private:
  Entry entry(std::size_t k) const {
    const cases::NamedCut& section = run_.input.sections[k];
    const Point& at = section.cut.at;
    Entry entry{{{"name", section.name}, {"file", section_histories.file(section.file_stem)}},
                {{"x", at[0]}, {"y", at[1]}, {"z", at[2]}, {"area", cuts_.mean(k, [&](std::size_t cut) {
                                                              return forces_.areas()[cut];
                                                            })}}};
    forces_.add_figures(k, entry);
    return entry;
  }

  Run run_;
  Cuts cuts_;  ///< Only the root's count.
  MemberForces forces_;
  Histories files_;
};

}  // namespace

std::unique_ptr<Output> make_sections(const Run& run, const std::vector<mesh::Tunnel>& tunnels) {
  return std::make_unique<Sections>(run, tunnels);
}

}  // namespace kaname::results
