#include "io/cases/stick_design.hpp"

#include "io/cases/case.hpp"
#include "mesh/city/plane.hpp"
#include "tests/support/files.hpp"

namespace kaname::cases {
namespace {

class Classes : public testing::Test {
 protected:
  Case with_keys(const std::string& keys, const Overrides& overrides = {}) const {
    return parse_case(R"(
material.clay = { vs = 150, poisson = 0.35, density = 1600 }
ground = { size = [40, 40], layers = [{ material = "clay", thickness = 10 }] }
mesh.size = 10
motion = { kind = "outcrop", synthetic = { pga = 1, duration = 4 } }
time.step = 0.01
[buildings]
file = "map.geojson"
)" + keys,
                      scratch.path(), overrides);
  }

  static mesh::Building building(int storeys, const std::string& structure = "", int year = 0,
                                 double side = 20) {
    return {.id = "a",
            .footprint = {city::rectangle({0, 0}, {side, side})},
            .roof = 3.05 * storeys,
            .storeys = storeys,
            .year = year,
            .structure = structure};
  }

  std::string class_of(const std::string& keys, const mesh::Building& one) const {
    const Case input = with_keys("model = 'stick'\n" + keys);
    const StickDesign design = design_stick(*input.sticks, one);
    return fmt::format("{} {}{}", design.kind->type, design.code, std::string(design.assumed.size(), '?'));
  }

  test::Scratch scratch;
};

TEST_F(Classes, FollowTheOverrideTheMapAndTheCaseInThatOrder) {
  EXPECT_EQ(class_of("", building(5)), "C2M moderate??");
  EXPECT_EQ(class_of("", building(2, "", 1930, 8)), "W1 moderate?");
  EXPECT_EQ(class_of("", building(2, "not wood", 1930, 8)), "C2L pre?");
  EXPECT_EQ(class_of("", building(12, "Steel", 1976)), "S1H high");
  EXPECT_EQ(class_of("", building(8, "steel-reinforced concrete", 1975)), "C2H moderate");
  EXPECT_EQ(class_of("", building(3, "brick", 2000)), "URMM low?");
  EXPECT_EQ(class_of("", building(2, "reinforced concrete block", 2000)), "RM1L high");
  EXPECT_EQ(class_of("type = 'c1'\ncode = 'HIGH'", building(3)), "C1L high");
  EXPECT_EQ(class_of("type = 'C1M'\ncode = 'high'", building(3, "", 1900)), "C1M pre");
  EXPECT_EQ(class_of("type = 'C1M'", building(3, "RM1", 1980)), "RM1L high");
  EXPECT_EQ(class_of("override = [{ id = 'a', type = 'S2', code = 'low' }]", building(4, "wood", 1980)),
            "S2M low");
}

TEST_F(Classes, GiveTheStoreysOfTheReferenceFrame) {
  const Case input = with_keys("model = 'stick'\ntype = 'C1M'\ncode = 'high'");
  const terms::Stick stick = design_stick(*input.sticks, building(5)).stick;
  const std::array forces{3588e3, 3349e3, 2870e3, 2153e3, 1196e3};
  for (int i = 0; i < 5; ++i) {
    EXPECT_DOUBLE_EQ(stick.storeys[i].mass, 4e5);
    EXPECT_NEAR(stick.storeys[i].stiffness, 346.5e6, 0.05e6);
    EXPECT_NEAR(stick.storeys[i].yield_force, forces[i], 0.5e3);
  }
  const auto chances = design_stick(*input.sticks, building(5)).kind->probabilities(0.00553581);
  EXPECT_NEAR(1 - chances[0], 0.098, 5e-4);
  EXPECT_NEAR(chances[1] - chances[2], 0.316, 5e-4);
}

TEST_F(Classes, JudgeAWeakStoreyByTheLowRiseLimits) {
  const auto limits = [&](const std::string& forces) {
    const Case input = with_keys(
        "model = 'stick'\ntype = 'C1M'\noverride = [{ id = 'a', stick = "
        "{ mass = [1e5, 1e5, 1e5, 1e5], stiffness = 1e8, yield_force = " +
        forces + " } }]");
    const BuildingClass* kind = design_stick(*input.sticks, building(4)).storey_limits;
    return kind == nullptr ? "" : kind->type;
  };
  EXPECT_EQ(limits("[1e6, 2e6, 2e6, 2e6]"), "C1L");
  EXPECT_EQ(limits("[2e6, 2e6, 1.5e6, 1e6]"), "");
}

TEST_F(Classes, OfAUsersTableReplaceTheBuiltInOnesHoweverItIsSaved) {
  scratch.write("mine.csv",
                "Houses of Osaka\r\n\r\nType;Max storeys;Period per storey (s);Yield g;Hardening;Damping (%);"
                "Slight (%);Moderate (%);Extensive (%);Complete (%)\r\n"
                "wood;2;0,15;0,4;0,1;5;0,8;1,6;3,3;10\r\nRC;;0,06;0,5;0,05;3;0,4;1;2;5\r\n");
  const Case input = with_keys("model = 'stick'\nclasses = 'mine.csv'");
  const StickDesign design = design_stick(*input.sticks, building(2, "Wood"));
  EXPECT_NEAR(terms::Modes(design.stick).period, 0.3, 1e-12);
  EXPECT_DOUBLE_EQ(design.stick.damping, 0.05);
  EXPECT_DOUBLE_EQ(design.kind->drifts[3], 0.1);
  EXPECT_TRUE(design.assumed.empty());
  EXPECT_THAT([&] { design_stick(*input.sticks, building(9, "steel")); },
              test::refuses("Set buildings.type"));
}

TEST_F(Classes, FaultsAreNamed) {
  const std::string head =
      "type,period_per_storey,yield_g,hardening,damping,slight,moderate,extensive,complete\n";
  const std::string row = "a,0.1,0.3,0.1,0.05,0.004,0.01,0.02,0.05\n";
  for (const auto& [table, words] :
       std::vector<std::array<std::string, 2>>{{head + "a,0.1,0.3,0.1,5,0.004,0.01,0.02,0.05\n", "per cent"},
                                               {head + "a,0.1,0.3,0.1,0.05,0.04,0.01,0.02,0.05\n", "rise"},
                                               {fmt::format("{0}{1}{1}", head, row), "earlier row"},
                                               {"type,period_per_storey\na,0.1\n", "yield_g"}}) {
    scratch.write("mine.csv", table);
    EXPECT_THAT([&] { with_keys("model = 'stick'\nclasses = 'mine.csv'"); }, test::refuses(words));
  }
  for (const auto& [keys, words] : std::vector<std::array<std::string, 2>>{
           {"type = 'C1'", "model is missing"},
           {"model = 'stick'\noverride = [{ id = 'a', damping = 0.2, stick = { mass = [1e5], stiffness = 1e8 "
            "} }]",
            "no effect"},
           {"model = 'stick'\ntype = 'C9'", "must be one of W1"},
           {"model = 'stick'\ntype = 'URML'\ncode = 'high'", "not built to"},
           {"model = 'stick'\noverride = [{ id = 'a', stick = { mass = [1e5, 1e5], stiffness = [1e8] } }]",
            "list of 2"}}) {
    EXPECT_THAT(([&, own = keys] { with_keys(own); }), test::refuses(words));
  }
}

TEST_F(Classes, StayWithASavedMesh) {
  const Case input = with_keys(
      "model = 'stick'\ndensity = 200\noverride = [{ id = 'b', skip = true }, "
      "{ id = 'a', height = 9, type = 'S1' }]",
      {"mesh.file=town.h5"});
  EXPECT_EQ(design_stick(*input.sticks, building(3)).kind->type, "S1L");
}

}  // namespace
}  // namespace kaname::cases
