#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "tests/solver/dynamics/problems.hpp"

namespace kaname::dynamics {
namespace {

/// What Kokkos reports while this lives. Only the host's own vectors have no label.
struct DeviceTraffic {
  DeviceTraffic() {
    allocations = copies = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](auto, const char*, const void*, std::uint64_t) { ++allocations; });
    Kokkos::Tools::Experimental::set_begin_deep_copy_callback(
        [](auto, const char* to, const void*, auto, const char* from, const void*, std::uint64_t) {
          copies += *to == '\0' || *from == '\0' ? 1 : 0;
        });
  }
  DeviceTraffic(const DeviceTraffic&) = delete;
  DeviceTraffic& operator=(const DeviceTraffic&) = delete;
  ~DeviceTraffic() {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_begin_deep_copy_callback(nullptr);
  }

  static inline int allocations = 0;
  static inline int copies = 0;
};

TEST(ParallelResidence, AStepAllocatesNoArrayAndCopiesNoneToOrFromTheHost) {
  const mesh::Mesh whole = mesh::generate(
      {{12, 12}, {{0, 8}}, {{"pier", 1, {4, 4, -4}, {8, 8, 4}}}, {"clay", "concrete"}, {4, 4}});
  Problem problem = problem_on(Communicator::world(), whole,
                               {yielding({.vs = 120, .vp = 250, .density = 1600, .damping = 0.02}),
                                {.vs = 2100, .vp = 3400, .density = 2400}},
                               0.01, 6);
  shake(problem, [](double time) { return Point{300 * time, 0, 0}; });
  for (const auto preset :
       {multigrid::Preset::automatic, multigrid::Preset::mothra, multigrid::Preset::pcge}) {
    problem.solver = multigrid::preset_settings(preset, 1e-8);
    Simulation simulation(Communicator::world(), problem);
    for (int step = 0; step < 3; ++step) simulation.advance();
    const DeviceTraffic traffic;
    for (int step = 0; step < 3; ++step) simulation.advance();
    EXPECT_EQ(DeviceTraffic::allocations, 0);
    EXPECT_EQ(DeviceTraffic::copies, 0);
    simulation.slab_motion();
    EXPECT_GT(DeviceTraffic::copies, 0) << "a snapshot must show that copies are seen";
  }
}

}  // namespace
}  // namespace kaname::dynamics
