#include "tests/app/program.hpp"
#include "tests/support/measure.hpp"

namespace kaname::test {
namespace {

/// The benchmark case `block` in its strongest shaking, for long enough that the waves reach the receivers.
class BlockCase : public Program {
 protected:
  std::vector<Point> velocities(const std::string& settings, int ranks) const {
    succeed(fmt::format("run '{}' --out out --overwrite --set time.start=3.1 --set time.duration=0.2 {}",
                        (shared_dir() / "cases/block.toml").string(), settings),
            ranks);
    std::vector<Point> all;
    for (const char* receiver : {"ground", "slab", "roof"}) {
      for (const Row& row : rows(fmt::format("out/receivers/{}.csv", receiver)))
        all.push_back({row[4], row[5], row[6]});
    }
    return all;
  }
};

TEST_F(BlockCase, RanksAndPresetsAgree) {
  KANAME_NEED_SHARED();
  const std::vector<Point> reference = velocities("--set solver.preset=pcge", 2);
  for (const auto& [preset, ranks] : {std::pair{"gamera", 1}, {"auto", 3}, {"mothra", 2}, {"gamera", 7}}) {
    EXPECT_LT(relative_error(velocities(fmt::format("--set solver.preset={}", preset), ranks), reference),
              1e-5)
        << preset << " on " << ranks;
  }
}

}  // namespace
}  // namespace kaname::test
