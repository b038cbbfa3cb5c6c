#include "io/run/run.hpp"

#include "io/run/checkpoint_folder.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace kaname::run {
namespace {

TEST(Run, IsACallThatCanBeStoppedAndResumed) {
  const test::Scratch scratch;
  const auto comm = parallel::Communicator::self();
  const std::filesystem::path file = scratch.write("tiny.toml", test::tiny_case);
  std::string heard;
  int asked = 0;
  const Options options{
      .folder = scratch.path() / "out",
      .resume = true,
      .tell = [&](const std::string& text) { heard += text; },
      .stop = [&](double,
                  double) { return ++asked == 3 ? std::optional<std::string>("now") : std::nullopt; }};
  const results::Summary stopped = run(comm, cases::load_case(comm, file), {}, options).value();
  EXPECT_EQ(stopped.stop, "now");
  EXPECT_EQ(stopped.steps, 2);
  const results::Summary finished = run(comm, cases::load_case(comm, file), {}, options).value();
  EXPECT_EQ(finished.steps, finished.planned_steps);
  EXPECT_THAT(heard, testing::HasSubstr("Resuming from step 2"));
  EXPECT_TRUE(std::filesystem::exists(options.folder / "report.html"));
  EXPECT_FALSE(run(comm, cases::load_case(comm, file), {}, options));
}

TEST(Run, RefusesACheckpointWhoseStructuresAreNestedDeeply) {
  const test::Scratch scratch;
  const auto comm = parallel::Communicator::self();
  const Options options{.folder = scratch.path() / "out", .resume = true};
  CheckpointFolder(comm, options.folder).save(0, [](store::Archive& archive) {
    std::vector<std::string> texts{"a"}, structures{std::string(100000, '[') + std::string(100000, ']')};
    std::vector<double> numbers{1};
    std::vector<std::int64_t> sums{1};
    for (const char* name : {"physics/keys", "physics/values", "physics/material_names"})
      archive.common(name, texts);
    for (const char* name : {"physics/materials", "physics/extent", "physics/acceleration"})
      archive.common(name, numbers);
    archive.common("physics/mesh", sums);
    archive.common("physics/structures", structures);
  });
  const auto resume = [&] { run(comm, {std::string(test::tiny_case)}, {}, options); };
  EXPECT_THAT(resume, test::refuses("nested more than 16 deep"));
  EXPECT_THAT(resume, test::refuses("checkpoints/step-"));
}

}  // namespace
}  // namespace kaname::run
