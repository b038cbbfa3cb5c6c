#include <algorithm>

#include "core/file.hpp"
#include "io/results/fields.hpp"
#include "io/results/folder.hpp"
#include "io/results/profile.hpp"
#include "io/results/progress.hpp"
#include "io/results/receivers.hpp"
#include "tests/support/files.hpp"

namespace kaname::results {
namespace {

namespace fs = std::filesystem;
using parallel::Communicator;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The root's scratch folder, on every rank.
fs::path common_folder(const test::Scratch& scratch) {
  std::string path = scratch.path().string();
  Communicator::world().broadcast(path);
  make_folder(fs::path(path) / receivers_folder);
  return path;
}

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
                         scratch.write("receivers/stale.csv", receiver_header),
                         scratch.write("receivers/cut.csv.partial", receiver_header)};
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

TEST(ParallelReceivers, FilesAppearWholeOrNotAtAll) {
  const test::Scratch scratch;
  const fs::path folder = common_folder(scratch);
  const std::vector<cases::Receiver> receivers{{.file_stem = "a"}};
  ReceiverFiles files(Communicator::world(), folder, receivers);
  const std::vector<dynamics::Motion> motion{{{1, 2, 3}, {4, 5, 6}, {7, 8, 1e-7 / 3}}};
  for (int step = 0; step < 120; ++step) files.add(2.8 + 0.01 * step, motion);
  EXPECT_FALSE(fs::exists(folder / "receivers/a.csv"));
  files.commit();
  const std::string text = read_file(folder / "receivers/a.csv", 1 << 20);
  EXPECT_THAT(text, testing::StartsWith(std::string(receiver_header) +
                                        "2.8,1,2,3,4,5,6,7,8,3.33333333333e-08\n2.81,"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 121);
  Communicator::world().barrier();
}

TEST(ParallelReceivers, AFullDiskThrowsOnAllRanks) {
  const test::Scratch scratch;
  const fs::path folder = common_folder(scratch);
  if (Communicator::world().is_root()) fs::create_symlink("/dev/full", folder / "receivers/a.csv.partial");
  const std::vector<cases::Receiver> receivers{{.file_stem = "a"}};
  ReceiverFiles files(Communicator::world(), folder, receivers);
  EXPECT_THAT([&] { files.commit(); }, testing::ThrowsMessage<OutputError>(HasSubstr("No space left")));
  EXPECT_FALSE(fs::exists(folder / "receivers/a.csv"));
}

TEST(ParallelFields, HoldPeaksAndSnapshotsWhenSomeRanksAreEmpty) {
  const Communicator comm = Communicator::world();
  const test::Scratch scratch;
  const fs::path folder = common_folder(scratch);
  dynamics::Slab slab;
  if (comm.rank() == comm.size() - 1) {
    slab = {0, std::vector<Point>(10), {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, {1}, {1}, {0.5F}};
  }
  FieldFiles files(comm, folder, slab, {"<a>", "粘土"});
  for (const double size : {1.0, -2.0, 0.5}) {
    const std::vector motions(slab.nodes.size(), dynamics::Motion{.velocity = size * Point{3, 0, 4}});
    files.track_peaks(motions);
    files.add_snapshot(size, motions);
  }
  files.commit();

  const store::File file = store::File::open(comm, folder / fields_file, {"kaname-fields", 1});
  EXPECT_EQ(file.read<float>("peak_velocity"), std::vector(10, 10.0F));
  EXPECT_EQ(file.read<float>("peak_displacement"), std::vector(10, 0.0F));
  EXPECT_THAT(file.read_rows<float>("snapshots/1/velocity", 9, 1, 3), ElementsAre(-6, 0, -8));
  EXPECT_EQ(file.attribute<double>("snapshots/2/time"), 0.5);
  EXPECT_THAT(file.read<std::int32_t>("rank"), ElementsAre(comm.size() - 1));
  EXPECT_THAT(file.read<float>("difficulty"), ElementsAre(0.5));
  EXPECT_THAT(file.read_texts("material_names"), ElementsAre("<a>", "粘土"));
  EXPECT_THAT(read_file(folder / fields_index_file, 1 << 20),
              testing::AllOf(HasSubstr("Dimensions=\"10 3\">fields.h5:/snapshots/2/velocity<"),
                             HasSubstr("Dimensions=\"1\">fields.h5:/difficulty<"), Not(HasSubstr("<a>"))));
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
