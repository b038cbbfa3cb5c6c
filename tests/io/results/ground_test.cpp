#include "core/signal/series.hpp"
#include "core/signal/spectra.hpp"
#include "parallel/store/archive.hpp"
#include "tests/io/results/recording.hpp"
#include "tests/support/cases.hpp"

namespace kaname::results {
namespace {

using testing::HasSubstr;

/// 8 m of soil that yields and has much damping, with a receiver at each metre of its upper half.
std::string column_case() {
  std::string text = R"(
material.clay = { vs = 150.0, poisson = 0.3, density = 1600.0, damping = 0.1, model = "ramberg-osgood", reference_strain = 5e-4, max_damping = 0.2 }
ground = { size = [1.0, 1.0], layers = [{ material = "clay", thickness = 8.0 }] }
mesh.size = 1.0
motion = { kind = "outcrop", synthetic = { pga = 3.0, duration = 1.5, band = [1.0, 5.0] } }
time = { step = 0.01, duration = 1.5 }
solver.preset = "gamera"
)";
  for (int depth = 0; depth < 5; ++depth)
    text += fmt::format("[[receiver]]\nname = '{0}'\nat = [0.5, 0.5, -{0}]\n", depth);
  return text;
}

store::File open_fields(const CommonFolder& folder) {
  return store::File::open(Communicator::self(), folder.path() / fields_file, {"kaname-fields", 1});
}

/// The impulse of the stress at a depth of 4 m is the momentum of the soil above it.
void expect_stress_to_balance_inertia(const CommonFolder& folder) {
  auto stresses = folder.table("stresses/4.csv");
  const std::vector<double> x = signal::integrate(stresses["szx"], 0.01);
  const std::vector<double> y = signal::integrate(stresses["syz"], 0.01);
  std::vector<Point> impulse;
  for (std::size_t n = 0; n < x.size(); ++n) impulse.push_back({-x[n], -y[n], 0});
  std::vector<Point> momentum(x.size());
  for (int depth = 0; depth < 5; ++depth) {
    auto motion = folder.table(fmt::format("receivers/{}.csv", depth));
    const double mass = 1600 * std::array{1, 4, 2, 4, 1}[depth] / 3.0;
    for (std::size_t n = 0; n < x.size(); ++n)
      momentum[n] = momentum[n] + mass * Point{motion["vx"][n], motion["vy"][n], 0};
  }
  EXPECT_LT(test::measured("impulse", test::relative_error(impulse, momentum)), 0.02);
  EXPECT_LT(signal::peak(stresses["szx"]), 0.7 * 1600 * 150 * 150 * signal::peak(stresses["gzx"]));
}

void expect_strain_to_follow_displacement(const CommonFolder& folder) {
  auto strains = folder.table("stresses/3.csv");
  auto above = folder.table("receivers/2.csv");
  auto below = folder.table("receivers/4.csv");
  double peak = 0;
  for (std::size_t n = 0; n < strains["time"].size(); ++n) {
    EXPECT_NEAR(strains["gzx"][n], (above["ux"][n] - below["ux"][n]) / 2,
                0.06 * signal::peak(strains["gzx"]));
    peak = std::max(peak, std::hypot(strains["gzx"][n], strains["gyz"][n]));
  }
  // The strain grows with depth, so the elements above that receiver peak lower, and those below it higher.
  std::vector<float> peaks = open_fields(folder).read<float>("peak_shear_strain");
  EXPECT_EQ(std::ranges::count_if(peaks, [&](float value) { return value < peak; }), 3 * 6);
}

void expect_maps_to_match_receiver(const CommonFolder& folder) {
  const store::File file = open_fields(folder);
  const std::vector<double> xyz = file.read<double>("surface/coordinates", 3);
  std::size_t node = 0;
  while (std::hypot(xyz.at(3 * node) - 0.5, xyz[3 * node + 1] - 0.5, xyz[3 * node + 2]) > 1e-9) ++node;
  auto measures = folder.table("measures.csv");
  EXPECT_FLOAT_EQ(file.read<float>("surface/pga")[node], measures["pga"][1]);
  EXPECT_FLOAT_EQ(file.read<float>("surface/pgv")[node], measures["pgv"][1]);
  EXPECT_NEAR(file.read<float>("surface/jma_intensity")[node], measures["jma_intensity"][1], 0.1);
  auto motion = folder.table("receivers/0.csv");
  auto spectra = folder.table("spectra/0.csv");
  const auto response =
      signal::response_spectrum({motion["ax"], motion["ay"], motion["az"]}, 0.01, std::array{1.0})[0];
  EXPECT_EQ(spectra["period"][66], 1);
  EXPECT_NEAR(spectra["y"][66], response.along[1], 1e-9);
  EXPECT_NEAR(spectra["rotd50"][66], response.rotd50, 1e-9);
  EXPECT_NEAR(folder.table("input_spectra.csv")["x"][0] / signal::peak(folder.table("input.csv")["ax"]), 1,
              0.02);
  EXPECT_EQ(file.rows("surface/faces"), 2 * (1 + 4 * 8));
}

TEST(ParallelGround, StressesStrainsMapsAndEnergiesAgreeWithTheMotion) {
  const CommonFolder folder;
  const Findings findings = Recording(Communicator::world(), folder, column_case()).run();
  expect_stress_to_balance_inertia(folder);
  expect_strain_to_follow_displacement(folder);
  expect_maps_to_match_receiver(folder);
  EXPECT_THAT(findings.warnings(), testing::IsEmpty());
  EXPECT_LT(
      test::measured("imbalance", figure(check_named(findings, "energy").figures, "relative_imbalance")),
      1e-4);
  const Figures& frequency = check_named(findings, "frequency").figures;
  EXPECT_NEAR(figure(frequency, "mesh"), 30, 1e-9);
  EXPECT_LT(figure(frequency, "softened"), 25);
}

TEST(ParallelGround, OnlyTheTimeRuleDissipatesInElasticGround) {
  const std::string elastic = "material.clay={vs=150, poisson=0.3, density=1600}";
  const std::string source =
      "source=[{at=[0.3,0.4,-2], force=[1e4,0,2e4], gaussian={sigma=0.03, centre=0.15}}]";
  for (const std::string& load :
       {std::string("motion.kind=within"), std::string("motion.kind=incident"), source}) {
    const CommonFolder folder;
    const Findings findings = Recording(Communicator::world(), folder, column_case(),
                                        {elastic, load, "time.duration=0.25", "solver.tolerance=1e-7"})
                                  .run();
    const double numerical = figure(check_named(findings, "energy").figures, "numerical");
    auto energy = folder.table("energy.csv");
    ASSERT_THAT(energy["time"], testing::ElementsAre(0, 0.1, 0.2, 0.25));
    EXPECT_GT(energy["strain"].back(), 0);
    EXPECT_GT(numerical, 0) << load;
    EXPECT_NEAR(energy["dissipated"].back(), numerical, 1e-9 * signal::peak(energy["strain"])) << load;
    EXPECT_LT(signal::peak(energy["imbalance"]), 1e-5 * signal::peak(energy["kinetic"])) << load;
  }
}

TEST(Ground, DissipationIsTheAreaOfTheLoops) {
  // One layer of elements in slow shear, under a heavy cap.
  const CommonFolder folder;
  const cases::Overrides cap{
      "material.cap={vs=3000, poisson=0.3, density=2e5}",
      "material.clay.damping=0",
      "ground.layers=[{material='cap', thickness=0.25}, {material='clay', thickness=0.25}]",
      "receiver=[{name='0', at=[0.5, 0.5, -0.375]}]",
      "motion.kind=within",
      "motion.scale=0.1",
      "time.duration=0.8"};
  Recording(Communicator::world(), folder, column_case(), cap).run();
  auto loop = folder.table("stresses/0.csv");
  double work = 0;
  for (std::size_t n = 1; n < loop["time"].size(); ++n) {
    for (const auto& [s, g] : {std::pair{"szx", "gzx"}, {"syz", "gyz"}, {"szz", "ezz"}}) {
      work += 0.25 * (loop[s][n] + loop[s][n - 1]) / 2 * (loop[g][n] - loop[g][n - 1]);
    }
  }
  auto energy = folder.table("energy.csv");
  EXPECT_NEAR((energy["strain"].back() + energy["dissipated"].back()) / work, 1, 0.01);
  EXPECT_GT(energy["dissipated"].back(), 0.3 * work);
  EXPECT_TRUE(std::ranges::is_sorted(energy["dissipated"]));
}

TEST(Ground, ChecksWarnOfCoarseMeshesLargeStrainsAndLooseSteps) {
  const auto warnings = [](cases::Overrides overrides) {
    const CommonFolder folder;
    overrides.insert(overrides.begin(), {"time.duration=0.5", "mesh.size=2"});
    return Recording(Communicator::world(), folder, column_case(), overrides).run().warnings();
  };
  // One cell of 1 x 1 x 8 m, which counts by its height.
  EXPECT_THAT(warnings({"mesh.size=8", "material.clay.vs=120", "motion.scale=1e-3", "time.duration=1.5"}),
              testing::ElementsAre(HasSubstr("the mesh resolves up to 3 Hz")));
  EXPECT_THAT(warnings({"time.step=0.05", "motion.synthetic.duration=2", "time.duration=2"}),
              testing::ElementsAre(HasSubstr("the time step resolves up to 2 Hz")));
  EXPECT_THAT(warnings({"time.start=0.3", "time.duration=0.41"}), testing::IsEmpty())
      << "cut ends are no high frequencies";
  EXPECT_THAT(warnings({"mesh.size=4", "time.duration=1.5"}), testing::IsEmpty());
  EXPECT_THAT(warnings({"mesh.size=4", "time.duration=1.5", "motion.scale=20"}),
              testing::Contains(HasSubstr("where the soil softened most")));
  EXPECT_THAT(warnings({"motion.scale=100"}),
              testing::Contains(HasSubstr("in 'clay', whose model holds up to")));
  EXPECT_THAT(warnings({"solver.tolerance=0.01"}),
              testing::Contains(HasSubstr("the energy balance is out by")));
}

TEST(ParallelRecorder, RackingIsOnTheAxisOfAStationThatLeavesTheModelAtAnAngle) {
  const CommonFolder folder;
  const mesh::Structures structures{
      .stations = {{.name = "oblique", .from = {-4, 0}, .to = {4, 8}, .bottom = -6, .top = -1, .wall = 1}}};
  Recording(Communicator::world(), folder, test::tiny_case, {"time.duration=0.01"}, structures).run();
  auto racking = folder.table("racking.csv");
  EXPECT_THAT(racking["x"], testing::ElementsAre(testing::DoubleNear(2, 1e-9)));
  EXPECT_THAT(racking["y"], testing::ElementsAre(testing::DoubleNear(6, 1e-9)));
}

TEST(ParallelRecorder, ABoxIsABuildingInACityOnFlatGround) {
  const CommonFolder folder;
  const Recording recording(Communicator::world(), folder, test::tiny_case);
  const cases::Case as_city =
      cases::parse_case(test::tiny_case, ".", {"ground.layers=[{material='clay', bottom=-8}]"});
  ASSERT_NE(as_city.mesh.city, nullptr);
  const auto buildings =
      make_buildings({Communicator::world(), folder.path(), as_city, *recording.simulation}, {});
  buildings->record();
  Findings findings;
  buildings->commit(findings);
  EXPECT_THAT(folder.table("buildings.csv")["height"], testing::ElementsAre(4));
}

void expect_same_table(const CommonFolder& folder, const CommonFolder& expected, const std::string& name) {
  auto got = folder.table(name);
  for (const auto& [column, values] : expected.table(name)) {
    ASSERT_EQ(got[column].size(), values.size()) << name;
    const double scale = signal::peak(column == "imbalance" ? got["kinetic"] : values);
    EXPECT_THAT(got[column], testing::Pointwise(testing::NanSensitiveDoubleNear(1e-4 * scale), values))
        << name << ' ' << column;
  }
}

TEST(ParallelRecorder, GoesOnFromACheckpointOnOtherRanks) {
  const cases::Overrides more{
      "time.duration=0.48",
      "output.fields_every=0.1",
      "output.surface_every=0.1",
      "solver.preset=gamera",
      "solver.tolerance=1e-10",
      "section=[{name='wall', at=[4.5,4,2], axis=[0,0,1], across=[1,0,0], size=[1,2]}]",
      "material.concrete.damping=0.05"};
  const mesh::Structures structures{
      .stations = {{.name = "box", .from = {4, 4}, .to = {10, 4}, .bottom = -4, .top = 4, .wall = 1}}};
  const store::Format format{"test", 1};
  const Communicator comm = Communicator::world();
  const CommonFolder whole;
  const CommonFolder resumed;
  {
    const Recording first(comm, resumed, test::tiny_case, more, structures);
    first.begin();
    first.advance_to(25);
    store::Archive archive = store::Archive::save(comm, resumed.path() / "saved.h5", format);
    first.simulation->serialize(archive);
    first.recorder->serialize(archive);
    archive.finish();
    first.advance_to(48);
    first.recorder->commit();
  }
  comm.on_root([&] {
    std::filesystem::copy(resumed.path(), whole.path(), std::filesystem::copy_options::recursive);
    const Recording second(Communicator::self(), resumed, test::tiny_case, more, structures);
    store::Archive archive =
        store::Archive::restore(Communicator::self(), resumed.path() / "saved.h5", format);
    second.simulation->serialize(archive);
    second.recorder->serialize(archive);
    archive.finish();
    second.advance_to(48);
    second.recorder->commit();
  });
  for (const char* name :
       {"receivers/roof.csv", "stresses/ground.csv", "sections/wall.csv", "sections.csv", "racking/box.csv",
        "racking.csv", "buildings.csv", "energy.csv", "measures.csv", "spectra/roof.csv"}) {
    expect_same_table(resumed, whole, name);
  }
  EXPECT_EQ(resumed.table("steps.csv")["step"], whole.table("steps.csv")["step"]);
  EXPECT_EQ(resumed.text("surface.xdmf"), whole.text("surface.xdmf"));
  for (const auto& [name, columns] : {std::pair{"peak_velocity", 1},
                                      {"peak_shear_strain", 1},
                                      {"surface/jma_intensity", 1},
                                      {"surface/pga", 1},
                                      {"snapshots/3/velocity", 3},
                                      {"surface/snapshots/3/velocity", 3}}) {
    const std::vector<float> expected = open_fields(whole).read<float>(name, columns);
    EXPECT_THAT(open_fields(resumed).read<float>(name, columns),
                testing::Pointwise(testing::FloatNear(1e-4 * std::ranges::max(expected)), expected))
        << name;
  }
}

}  // namespace
}  // namespace kaname::results
