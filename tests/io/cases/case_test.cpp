#include "io/cases/case.hpp"

#include <random>

#include "io/cases/solver_keys.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace kaname::cases {

using keys::Value;

namespace {

using test::refuses;
using test::replaced;
using test::tiny_case;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Case parsed(const Overrides& overrides = {}, const std::string& text = tiny_case) {
  return parse_case(text, "/site", overrides, "site.toml");
}

auto parsing(const Overrides& overrides, const std::string& text = tiny_case) {
  return [=] { parsed(overrides, text); };
}

const std::string source_case = test::tiny_materials + test::tiny_geometry + test::tiny_run + R"(
[[source]]
at = [2.0, 2.0, -6.0]
moment = { xy = 1.0e9, xz = 2.0e9 }
gaussian = { sigma = 0.01, centre = 0.25 }
)";

TEST(CaseFile, GivesItsValuesAndTheDefaults) {
  const Case input = parsed();
  EXPECT_EQ(input.title, "site");
  ASSERT_THAT(input.material_names(), ElementsAre("clay", "concrete"));
  const materials::Material& clay = input.materials[0];
  const double k = clay.bulk_modulus();
  const double g = clay.shear_modulus();
  EXPECT_NEAR((3 * k - 2 * g) / (6 * k + 2 * g), 0.35, 1e-14);
  EXPECT_TRUE(clay.yields());
  EXPECT_FALSE(input.materials[1].yields());
  EXPECT_EQ(input.materials[1].damping, 0);
  EXPECT_DOUBLE_EQ(input.band.reference, materials::DampingBand{}.reference);
  EXPECT_EQ(input.mesh.layout.value_or(mesh::Layout{}).boxes.at(0).material, 1);
  EXPECT_THAT(input.sides, testing::Each(std::nullopt));
  EXPECT_THAT(parsed({"defaults='0.1'"}).sides, testing::Each(dynamics::Sides::free_field));
  EXPECT_THAT(parsed({"defaults='0.1'"}, source_case).sides, testing::Each(dynamics::Sides::absorbing));
  EXPECT_THAT(parsed({"boundary.sides={y='tied'}"}).sides,
              testing::ElementsAre(std::nullopt, dynamics::Sides::tied));
  EXPECT_FALSE(input.receivers[0].on_top);
  EXPECT_TRUE(input.receivers[1].on_top);
  EXPECT_THAT(input.warnings, testing::IsEmpty());
}

TEST(CaseFile, ReadsAlikeAsWindowsSavesIt) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : tiny_case) text += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(keys::document_text(parsed({}, text).document), keys::document_text(parsed().document));
}

TEST(CaseFile, MaxFrequencyGivesFiveCellsAWavelength) {
  EXPECT_THAT(parsed({"mesh.max_frequency=10"}).mesh.layout.value_or(mesh::Layout{}).material_to_size,
              ElementsAre(3.0, 20.0));
}

TEST(CaseFile, NamesPlaceValueAndRemedyOfAFault) {
  const auto with = [](std::string_view piece, std::string_view by) {
    return parsing({}, replaced(tiny_case, piece, by));
  };
  EXPECT_THAT(with("density", "denisty"), refuses("site.toml:4:", "material.clay.denisty", "mean 'density'"));
  EXPECT_THAT(with("vs =", "Vs ="), refuses("site.toml:2:", "unknown key", "mean 'vs'"));
  EXPECT_THAT(with("damping = 0.02", "damping = 2"), refuses(":5:", "= 2 ", "not a percentage"));
  EXPECT_THAT(with("vs = 150.0", "vs = \"150\""), refuses(":2:", "must be a number"));
  EXPECT_THAT(with("vs = 150.0", "vs = 150,0"), refuses("site.toml:2:", "TOML"));
  EXPECT_THAT(with("vp = 1800.0", "vp = 1100.0"), refuses(":12:", "too near vs = 1000"));
  EXPECT_THAT(with("vp = 1800.0", "vp = 1800.0\npoisson = 0.2"), refuses("poisson", "beside 'vp'"));
  EXPECT_THAT(with("kind = \"outcrop\"", ""), refuses("motion.kind is missing", "outcrop, incident, within"));
  EXPECT_THAT(with("model = \"ramberg-osgood\"", ""), refuses("reference_strain", "Add model"));
  EXPECT_THAT(with("material = \"clay\"", "material = \"cly\""), refuses("layers.0.material", "mean 'clay'"));
  EXPECT_THAT(with("[[box]]", "[box]"), refuses("[[box]]"));
  EXPECT_THAT(with("size = 8.0", "file = \"a.msh\""), refuses("mesh.file", "instead of 'ground'"));
  EXPECT_THAT(with("\"roof\"", "\"Ground\""), refuses("Ground", "'ground'"));
  EXPECT_THAT(with(test::tiny_motion, ""), refuses("[motion] or [[source]]"));
  EXPECT_THAT(parsing({}, replaced(source_case, "duration = 0.05", "")), refuses("time.duration is missing"));
  EXPECT_THAT(parsing({}, ""), refuses("[material.NAME]"));
}

TEST(CaseFile, SuggestsANameOnlyIfItIsNear) {
  EXPECT_THAT(parsing({"material.caly.vs=100"}), refuses("material.caly is a new material", "mean 'clay'"));
  EXPECT_THAT(parsing({"material.clay.model=ramberg"}), refuses("mean 'ramberg-osgood'"));
  for (const char* far : {"material.clay.model=mohr-coulomb", "boundary.sides=periodic", "time.velocity=1"}) {
    EXPECT_THAT(parsing({far}), testing::ThrowsMessage<InputError>(testing::Not(HasSubstr("Did you mean"))))
        << far;
  }
}

TEST(CaseFile, RefusesEachValueOutOfRangeByItsKey) {
  for (const std::string bad : {"material.clay.poisson=0.5",
                                "material.clay.springs=3",
                                "material.clay.springs=10.5",
                                "material.clay.model=cam-clay",
                                "damping.band=[5,1]",
                                "damping.band=[0.01,100]",
                                "damping.reference_frequency=50",
                                "box.0.wall=2",
                                "box.0.max=[10,6,-5]",
                                "ground.size=[1]",
                                "ground.layers=[]",
                                "mesh.tile=[1.5,1]",
                                "mesh.tile=[0,1]",
                                "mesh.refine=-1",
                                "mesh.units=mm",
                                "time.step=0",
                                "time.duration=0.001",
                                "solver.steps_at_once=3",
                                "solver.storage=fp16",
                                "solver.halo=fp21",
                                "solver.tolerance=0",
                                "motion.baseline=1",
                                "receiver.0.name=\"\"",
                                "buildings.file=3",
                                "output.checkpoint_every=-5",
                                "ground.water_table=-2",
                                "ground.depth=20"}) {
    EXPECT_THAT(parsing({bad}), refuses("with --set", bad.substr(0, bad.find('=')))) << bad;
  }
}

TEST(CaseFile, WarnsOfValuesThatLookLikeAnotherUnit) {
  EXPECT_THAT(parsed({"material.clay.density=17"}).warnings, ElementsAre(HasSubstr("17 is taken as kg/m3")));
  EXPECT_THAT(parsed({"material.clay.vs=0.15"}).warnings, ElementsAre(HasSubstr("0.15 is taken as m/s")));
  EXPECT_THAT(parsed({"material.clay.reference_strain=0.1"}).warnings,
              ElementsAre(HasSubstr("0.1 is taken as a ratio")));
}

void collect_number_keys(const Value& value, const std::string& name, std::vector<std::string>& keys) {
  if (value.kind == Value::Kind::number) keys.push_back(name.substr(1));
  int index = 0;
  for (const Value& item : value.items) {
    const std::string key = value.kind == Value::Kind::array ? std::to_string(index++) : item.key;
    collect_number_keys(item, fmt::format("{}.{}", name, key), keys);
  }
}

TEST(CaseFile, NoNumberMayBeNaNOrInfinite) {
  const std::string text = case_as_run(parsed({}, source_case + test::tiny_motion), 5, {});
  std::vector<std::string> keys;
  collect_number_keys(keys::parse_document(text, ""), "", keys);
  ASSERT_GT(keys.size(), 50);
  for (const std::string& key : keys) {
    for (const char* bad : {"=nan", "=inf", "=-inf"}) {
      EXPECT_THAT(parsing({key + bad}, text), refuses("must be")) << key;
    }
  }
}

TEST(CaseFile, MutatedTextGivesACaseOrAnInputError) {
  std::mt19937 random(1);
  constexpr std::string_view characters = "[]{}=.,\"#\n-e09 a";
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = source_case + test::tiny_motion;
    text[random() % text.size()] = characters[random() % characters.size()];
    if (trial % 4 == 0) text.resize(random() % text.size());
    try {
      parsed({}, text);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("site.toml"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(CaseFile, RefusesDeepNesting) {
  std::string key = "a";
  for (int k = 0; k < 100; ++k) key += ".a";
  EXPECT_THAT(parsing({}, key + " = 1"), refuses("nested"));
  for (int k = 0; k < 100000; ++k) key += ".a";
  EXPECT_THAT(parsing({}, key + " = 1"), refuses("site.toml:1:", "at most"));
  std::string inside_one_another = "list = [\n";
  for (int k = 0; k < 200; ++k) inside_one_another += "{" + key.substr(0, 9001) + " = [\n";
  for (int k = 0; k < 200; ++k) inside_one_another += "]}\n";
  EXPECT_THAT(parsing({}, inside_one_another + "]"), refuses("site.toml:2:", "nested more than 16 deep"));
}

TEST(CaseFile, ReceiverNamesMakeSafeAndDistinctFileNames) {
  const auto stem = [](const std::string& name) {
    return parsed({"receiver.0.name=" + name}).receivers[0].file_stem;
  };
  EXPECT_EQ(stem("../a/b"), "%2E.%2Fa%2Fb");
  EXPECT_EQ(stem("=1+\"2\""), "%3D1+%222%22");
  EXPECT_EQ(stem("a%2Fb"), "a%252Fb");
  EXPECT_EQ(stem("有楽町 B-2.5"), "有楽町 B-2.5");
  EXPECT_THAT([&] { stem(std::string(81, '/')); }, refuses("240 bytes"));
}

TEST(Override, IsTomlOrElseABareString) {
  const Case input = parsed({"title=Run #3, a = b", "time.step = 0.005", "ground.size=[20, 30]",
                             "ground.layers.0.thickness=9", "receiver.1.name=\"top\"", "receiver.2.name=new",
                             "receiver.2.at=[1, 2]", "material.clay.model=Elastic"});
  EXPECT_EQ(input.title, "Run #3, a = b");
  EXPECT_EQ(input.step, 0.005);
  const mesh::Layout layout = input.mesh.layout.value_or(mesh::Layout{});
  EXPECT_THAT(layout.size, ElementsAre(20, 30));
  EXPECT_EQ(layout.layers.at(0).thickness, 9);
  EXPECT_EQ(input.receivers[1].name, "top");
  EXPECT_EQ(input.receivers.at(2).at[1], 2);
  EXPECT_FALSE(input.materials[0].yields());
  EXPECT_THAT(parsing({"time.step"}), refuses("section.key=value"));
  EXPECT_THAT(parsing({"receiver.5.name=x"}), refuses("list of 2"));
  EXPECT_THAT(parsing({"time.step.x=1"}), refuses("has no key 'x'"));
  EXPECT_THAT(parsing({"solvr.preset=pcge"}), refuses("with --set", "mean 'solver'"));
}

TEST(Override, ReplacesTheKeysThatItStandsInsteadOf) {
  const Case input = parsed({"material.clay.vp=1400", "material.concrete.poisson=0.25", "mesh.file=m.msh",
                             "mesh.materials.material-id:1=clay", "mesh.materials.\"a.b\"=concrete"});
  EXPECT_EQ(input.materials[0].vp, 1400);
  EXPECT_DOUBLE_EQ(input.materials[1].vp, 1000 * std::sqrt(3));
  EXPECT_FALSE(input.mesh.layout);
  EXPECT_THAT(input.mesh.group_to_material,
              ElementsAre(testing::Pair("a.b", "concrete"), testing::Pair("material-id:1", "clay")));
  EXPECT_NE(parsed({"ground.layers.0.bottom=-8"}).mesh.city, nullptr);
  EXPECT_EQ(parsed({"source.0.moment.zx=3e9"}, source_case).sources[0].moment[5], 3e9);
}

TEST(Override, OneThatALaterOneDropsDrawsAWarning) {
  EXPECT_THAT(
      parsed({"box.0.wall=0.5", "ground.water_table=2", "receiver.0.name=a", "mesh.file=m.h5"}).warnings,
      ElementsAre(HasSubstr("--set box.0.wall=0.5 has no effect")));
}

TEST(Override, PathsAreRelativeToTheWorkingDirectoryAndOthersToTheCase) {
  const std::string text =
      test::tiny_materials + test::tiny_geometry + test::tiny_run + "[motion]\nkind = 'within'\nx = 'a.at2'";
  EXPECT_THAT(parsed({"motion.y=b.at2"}, text).motion.value_or(Shaking{}).record.axis_files,
              ElementsAre("/site/a.at2", std::filesystem::current_path() / "b.at2", ""));
}

TEST(SolverTable, OnlyALooserToleranceDropsTheTestOfTheGuess) {
  EXPECT_EQ(keys::value_text(solver_table(parsed({}).solver)), keys::value_text(solver_table({})));
  EXPECT_LT(parsed({"solver.tolerance=1e-5"}).solver.guess_tolerance, 1);
  EXPECT_EQ(parsed({"solver.tolerance=1e-4"}).solver.guess_tolerance, 1);
  EXPECT_EQ(parsed({"solver.tolerance=1e-4", "solver.guess_tolerance=0.01"}).solver.guess_tolerance, 0.01);
  EXPECT_EQ(parsed({"defaults=\"0.1\""}).solver.tolerance, 1e-7);
}

TEST(SolverTable, KeysOverrideTheirPreset) {
  multigrid::Settings expected = multigrid::preset_settings(multigrid::Preset::mothra);
  expected.storage = precision::Format::fp32;
  expected.region_fraction = 0.2;
  const multigrid::Settings found =
      parsed({"solver.storage=fp32", "solver.preset=mothra", "solver.region_fraction=0.2"}).solver;
  EXPECT_EQ(found.storage, precision::Format::fp32);
  EXPECT_EQ(found.steps_at_once, 4);
  EXPECT_EQ(keys::value_text(solver_table(found)), keys::value_text(solver_table(expected)));
}

TEST(Source, MomentComponentsAreInTheSolversOrder) {
  EXPECT_THAT(parsed({}, source_case).sources[0].moment, ElementsAre(0, 0, 0, 1e9, 0, 2e9));
  EXPECT_THAT(parsed({"source.0.force=[1,2,3]"}, source_case).sources[0].force, ElementsAre(1, 2, 3));
  EXPECT_THAT(parsed({"source.0.gaussian.centre=0.21"}, source_case).warnings,
              ElementsAre(HasSubstr("jump")));
}

// Aki and Richards' components, which are for x north, y east and z down.
TEST(Source, DoubleCoupleMatchesTheTextbookFormula) {
  using std::cos, std::sin;
  const double degree = std::acos(-1) / 180, f = 35 * degree, d = 62 * degree, l = -110 * degree;
  const double nn = -(sin(d) * cos(l) * sin(2 * f) + sin(2 * d) * sin(l) * sin(f) * sin(f));
  const double ne = sin(d) * cos(l) * cos(2 * f) + sin(2 * d) * sin(l) * sin(2 * f) / 2;
  const double nd = -(cos(d) * cos(l) * cos(f) + cos(2 * d) * sin(l) * sin(f));
  const double ee = sin(d) * cos(l) * sin(2 * f) - sin(2 * d) * sin(l) * cos(f) * cos(f);
  const double ed = -(cos(d) * cos(l) * sin(f) - cos(2 * d) * sin(l) * cos(f));
  const double dd = sin(2 * d) * sin(l);
  const Overrides fault{"source.0.strike=35", "source.0.dip=62", "source.0.rake=-110",
                        "source.0.magnitude=6"};
  std::array<double, 6> moment = parsed(fault, source_case).sources[0].moment;
  for (double& component : moment) component /= std::pow(10, 18.1);
  EXPECT_THAT(moment, Pointwise(DoubleNear(1e-12), std::array{ee, nn, dd, ne, -nd, -ed}));
}

TEST(CaseAsRun, HoldsTheDefaultsAndReadsBackExactly) {
  const std::string title = "\"有楽町\" \\ <b>\n\t";
  Overrides overrides{"title=" + keys::value_text(Value::of(title)), "material.clay.vs=150.12345678901234",
                      "material.\"soft soil\"={vs=1e2,vp=300,density=1500}", "solver.network=net.h5"};
  for (int k = 1; k < 500; ++k)
    overrides.push_back(fmt::format("ground.layers.{}={{material='clay',thickness=1}}", k));
  const Case first = parsed(overrides, replaced(source_case, "duration = 0.05", "") + test::tiny_motion);
  const std::string text = case_as_run(first, 80, first.solver);
  for (const char* line : {"springs = 20", "sides = \"auto\"", "duration = 0.8\n", "step = 0.01\n",
                           "steps_at_once = ", "scale = 1", "band = [0.2, 20]"}) {
    EXPECT_THAT(text, HasSubstr(line));
  }
  const Case second = parse_case(text, "/elsewhere");
  EXPECT_EQ(second.title, title);
  EXPECT_EQ(second.materials[0].vp, first.materials[0].vp);
  EXPECT_EQ(second.material_names(), first.material_names());
  EXPECT_EQ(second.solver.network, std::filesystem::current_path() / "net.h5");
  EXPECT_EQ(second.mesh.layout.value_or(mesh::Layout{}).layers.size(), 500);
  EXPECT_EQ(second.sources[0].moment, first.sources[0].moment);
}

TEST(CaseAsRun, BreaksUpAListThatIsTooLongForALine) {
  std::string strains, ratios;
  for (int k = 0; k < 1000; ++k) {
    const double strain = 1e-6 * std::pow(1.01, k);
    strains += fmt::format("{},\n", strain);
    ratios += fmt::format("{},\n", 1 / (1 + strain / 1e-3));
  }
  const std::string soil = "[material.silt]\nvs = 100\npoisson = 0.3\ndensity = 1500\nmodel = 'table'\n";
  const Case first =
      parsed({}, fmt::format("{}{}strain = [{}]\nmodulus_ratio = [{}]\n", tiny_case, soil, strains, ratios));
  const Case second = parse_case(case_as_run(first, 5, first.solver), "/elsewhere");
  ASSERT_EQ(second.materials.at(2).curve.size(), 1000);
  EXPECT_EQ(second.materials[2].curve.back().ratio, first.materials[2].curve.back().ratio);
}

}  // namespace
}  // namespace kaname::cases
