#include <algorithm>

#include "core/file.hpp"
#include "io/results/folder.hpp"
#include "io/results/histories.hpp"
#include "io/results/profile.hpp"
#include "io/results/progress.hpp"
#include "tests/io/results/recording.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

TEST(ResultFolder, IsClearedOfOurFilesOnly) {
  const test::Scratch scratch;
  const fs::path& folder = scratch.path();
  const fs::path notes = scratch.write("notes.txt", "mine");
  check_folder(folder, false);
  clear_folder(folder);
  check_folder(folder, false);
  const fs::path measured = scratch.write("receivers/measured.csv", "time,ax\n");
  const std::vector ours{scratch.write("summary.json", "{}"), scratch.write("fields.h5.partial", ""),
                         scratch.write("case.toml", cases::as_run_heading),
                         scratch.write("receivers/stale.csv", motion_header),
                         scratch.write("receivers/cut.csv.partial", motion_header)};
  EXPECT_THAT([&] { check_folder(folder, false); }, test::refuses("earlier results", "--overwrite"));
  check_folder(folder, true);
  clear_folder(folder);
  for (const fs::path& file : ours) EXPECT_FALSE(fs::exists(file)) << file;
  EXPECT_TRUE(fs::exists(notes) && fs::exists(measured));
}

TEST(ResultFolder, NeverReplacesACaseThatTheUserWrote) {
  const test::Scratch scratch;
  const fs::path file = scratch.write("case.toml", "title = 'mine'");
  EXPECT_THAT([&] { check_folder(scratch.path(), true); }, test::refuses("case.toml", "not written by"));
  EXPECT_THAT([&] { check_folder(file, true); }, test::refuses("is a file"));
}

TEST(ResultFolder, NeverReplacesAMapThatTheUserKeepsThere) {
  const test::Scratch scratch;
  scratch.write("buildings.geojson", R"({"type":"FeatureCollection","features":[]})");
  EXPECT_THAT([&] { check_folder(scratch.path(), true); },
              test::refuses("buildings.geojson", "not written by"));
}

TEST(ParallelHistories, FilesAppearWholeOrNotAtAll) {
  const CommonFolder folder;
  Histories files(Communicator::world(), folder.path(), racking_histories, std::array{std::string("a")});
  files.begin();
  for (int step = 0; step < 120; ++step) files.add(2.8 + 0.01 * step, {{1, 1e-7 / 3}});
  EXPECT_FALSE(fs::exists(folder.path() / "racking/a.csv"));
  files.commit();
  const std::string text = folder.text("racking/a.csv");
  EXPECT_THAT(text, testing::StartsWith("time,across,along\n2.8,1,3.33333333333e-08\n2.81,"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 121);
}

TEST(ParallelHistories, AFullDiskThrowsOnAllRanks) {
  const CommonFolder folder;
  if (Communicator::world().is_root()) fs::create_symlink("/dev/full", folder.path() / "steps.csv.partial");
  Histories files(Communicator::world(), folder.path(), steps_history);
  files.begin();
  EXPECT_THAT([&] { files.commit(); }, testing::ThrowsMessage<OutputError>(HasSubstr("cannot be written")));
  EXPECT_FALSE(fs::exists(folder.path() / "steps.csv"));
}

TEST(Csv, NamesStayText) {
  EXPECT_EQ(csv_text("a,\"b\"\n<東>"), "\"a,\"\"b\"\"\n<東>\"");
  for (const std::string formula : {"=1+1", "+1", "-1", "@a", "\t =1"})
    EXPECT_EQ(csv_text(formula), "\"'" + formula + '"');
  EXPECT_EQ(csv_text(""), "\"\"");
}

TEST(ParallelProfile, HoldsPhasesThatOnlySomeRanksSaw) {
  const Communicator comm = Communicator::world();
  const parallel::PhaseCosts costs{{"all", {.seconds = 10.0 + comm.rank()}},
                                   {"rank " + std::to_string(comm.rank()), {.seconds = 1, .flop = 6}}};
  const Profile profile = gather_profile(comm, costs);
  ASSERT_EQ(profile.size(), 1 + comm.size());
  EXPECT_EQ(profile[0].name, "all");
  EXPECT_THAT(profile[0].seconds, testing::FieldsAre(10, 9.5 + 0.5 * comm.size(), 9 + comm.size()));
  EXPECT_THAT(profile.back().flop, testing::FieldsAre(comm.size() > 1 ? 0 : 6, 6.0 / comm.size(), 6));
}

TEST(Progress, ALogGetsFewLinesAndATerminalOne) {
  const auto shown = [](bool on_terminal, double seconds_per_step) {
    Progress progress(1000, on_terminal);
    std::string text;
    for (int step = 1; step <= 1000; ++step) {
      text += progress.update(step, 0.01 * step, 7 * step, step * seconds_per_step);
    }
    return text + progress.interrupt();
  };
  EXPECT_EQ(std::ranges::count(shown(false, 0.001), '\n'), 2);
  EXPECT_EQ(std::ranges::count(shown(false, 0.5), '\n'), 21);
  EXPECT_EQ(std::ranges::count(shown(false, 60), '\n'), 1000);
  EXPECT_EQ(std::ranges::count(shown(true, 0.5), '\n'), 1);
  EXPECT_THAT(shown(false, 0.5), Not(HasSubstr("\r")));
  EXPECT_THAT(shown(true, 0.5),
              HasSubstr("\rstep 250/1000 (25 %), t = 2.5 s, 7 iterations a step, 6 min 15 s remaining"));
}

}  // namespace
}  // namespace kaname::results
