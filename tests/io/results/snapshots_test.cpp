#include "core/signal/series.hpp"
#include "mesh/geometry.hpp"
#include "parallel/store/archive.hpp"
#include "tests/io/results/recording.hpp"
#include "tests/support/cases.hpp"

namespace kaname::results {
namespace {

TEST(ParallelSnapshots, ABoxHoldsTheStressesOfGaugesAlsoAfterAResumeOnOtherRanks) {
  const mesh::Mesh whole =
      mesh::generate(cases::parse_case(test::tiny_case, ".").mesh.layout.value_or(mesh::Layout()));
  const Point at = mesh::centre(whole.corners(0));
  const cases::Overrides more{"time.duration=0.12",
                              "output.fields_every=0.04",
                              "output.fields=['stress','Strain','velocity']",
                              "output.box={min=[0,0,-8], max=[4,8,-4]}",
                              "material.clay.damping=0.08",
                              fmt::format("receiver.0.at=[{},{},{}]", at[0], at[1], at[2])};
  const store::Format format{"test", 1};
  const Communicator comm = Communicator::world(), alone = Communicator::self();
  const CommonFolder folder;
  {
    const Recording first(comm, folder, test::tiny_case, more);
    first.begin();
    first.advance_to(6);
    store::Archive archive = store::Archive::save(comm, folder.path() / "saved.h5", format);
    first.simulation->serialize(archive);
    first.recorder->serialize(archive);
    archive.finish();
  }
  if (!comm.is_root()) return;
  const Recording second(alone, folder, test::tiny_case, more);
  store::Archive archive = store::Archive::restore(alone, folder.path() / "saved.h5", format);
  second.simulation->serialize(archive);
  second.recorder->serialize(archive);
  archive.finish();
  second.advance_to(12);
  second.recorder->commit();

  const store::File file =
      store::File::open(alone, folder.path() / fields_file, {fields_kind, fields_format_version});
  EXPECT_FALSE(file.contains("snapshots/1/displacement"));
  EXPECT_EQ(file.rows("snapshots/3/velocity"), file.rows("box/coordinates"));
  EXPECT_LT(4 * file.rows("box/elements"), file.rows("elements"));
  const auto nodes = file.read<std::int64_t>("box/elements", 10);
  const auto places = file.read<double>("box/coordinates", 3);
  const auto is_gauged = [&](std::size_t row) {
    Point centre{};
    for (int i = 0; i < 12; ++i) centre[i % 3] += places[3 * nodes.at(10 * row + i / 3) + i % 3] / 4;
    return norm(centre - at) < 1e-9;
  };
  std::size_t row = 0;
  while (!is_gauged(row)) ++row;
  auto gauge = folder.table("stresses/ground.csv");
  const std::array columns{"sxx", "syy", "szz", "sxy", "syz", "szx",
                           "exx", "eyy", "ezz", "gxy", "gyz", "gzx"};
  for (int k = 0; k < 36; ++k) {
    const int snapshot = 1 + k / 12, column = k % 12;
    const auto values =
        file.read<float>(fmt::format("snapshots/{}/{}", snapshot, column < 6 ? "stress" : "strain"), 6);
    EXPECT_NEAR(values[6 * row + column % 6], gauge[columns[column]][4 * snapshot],
                1e-4 * signal::peak(gauge[column < 6 ? "szx" : "gzx"]))
        << k;
  }
}

}  // namespace
}  // namespace kaname::results
