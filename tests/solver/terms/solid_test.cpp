#include "solver/terms/solid.hpp"

#include <complex>
#include <numbers>
#include <numeric>

#include "core/random.hpp"
#include "solver/fem/product.hpp"
#include "solver/materials/springs.hpp"
#include "solver/terms/dashpots.hpp"
#include "tests/solver/fem/bodies.hpp"
#include "tests/support/reference.hpp"

namespace kaname::terms {

using materials::fit_springs;
using materials::Hysteresis;
using materials::Material;
using materials::mechanisms;
using materials::SoilModel;

namespace {

using std::numbers::pi;
using Nodal = std::vector<Point>;

Material yielding(Material material, double reference_strain, double max_damping) {
  material.model = SoilModel::ramberg_osgood;
  material.reference_strain = reference_strain;
  material.max_damping = max_damping;
  return material;
}

/// A body's soil, worked through vectors on the host.
struct Specimen {
  Specimen(fem::Body input, const std::vector<Material>& materials, int steps = 1)
      : body(std::move(input)),
        level(parallel::Communicator::self(), body, fem::Order::quadratic),
        soil(level, body, Laws(materials), steps),
        displacement(level.nodes()),
        springs{.total = {"total", level.nodes()}} {
    for (auto& feed : springs.feed) feed = {"feed", level.nodes()};
  }

  Nodal noise(int seed, double size) const { return test::noise(body, level.dof_map(), seed, size); }

  /// Returns the springs' force.
  Nodal commit(const Nodal& increment) {
    displacement = test::plus(displacement, 1, increment);
    soil.commit(test::field_of(increment), test::field_of(displacement), springs);
    return springs.total.download();
  }

  /// With the velocity and acceleration that each increment would give from rest.
  std::vector<Nodal> trial(const std::vector<Nodal>& increments) const {
    const auto steps = static_cast<int>(increments.size());
    const double rate = body.rule.damping_weight();
    Trial motion{{.count = steps}, {.count = steps}, {.count = steps}};
    for (int k = 0; k < steps; ++k) {
      motion.increment[k] = test::field_of(increments[k]);
      motion.velocity[k] = test::field_of(test::plus(Nodal(level.nodes()), rate, increments[k]));
      motion.acceleration[k] = test::field_of(test::plus(Nodal(level.nodes()), rate * rate, increments[k]));
    }
    const auto forces = precision::allocate<precision::Sums<double>>("forces", level.nodes(), steps);
    all.forces(motion, forces);
    std::vector<Nodal> each(steps);
    for (int k = 0; k < steps; ++k) each[k] = forces[k].download();
    return each;
  }

  fem::Body body;
  fem::Level level;
  Solid soil;
  Dashpots dashpots{level};
  Terms all{level, {&dashpots, &soil}};
  Nodal displacement;
  SpringForces springs;
};

/// Yielding soil on elastic rock, both damped.
std::vector<Material> damped_ground() {
  std::vector<Material> materials{yielding({.vs = 150, .vp = 300, .density = 1600}, 1e-3, 0.2),
                                  {.vs = 160, .vp = 300, .density = 1800}};
  materials[0].damping = 0.03;
  materials[1].damping = 0.1;
  return materials;
}

/// The same with loops thinner than Masing's.
std::vector<Material> reduced_ground() {
  std::vector<Material> materials = damped_ground();
  materials[0].model = SoilModel::darendeli;
  materials[0].hysteresis = Hysteresis::reduced;
  return materials;
}

const std::vector<std::pair<int, std::vector<Material>>> steps_and_grounds{{1, damped_ground()},
                                                                           {2, damped_ground()},
                                                                           {4, damped_ground()},
                                                                           {1, reduced_ground()},
                                                                           {4, reduced_ground()}};

TEST(SoilForces, AreTheElasticProductForTinyStrains) {
  const Specimen specimen(test::held_body(test::distorted_ground(), damped_ground()), damped_ground());
  const Nodal u = specimen.noise(0, 1e-9);
  const precision::Sums<double> elastic("elastic", specimen.level.nodes());
  fem::Product<double, 1>::apply(specimen.level, {}, test::field_of(u), elastic);
  EXPECT_LT(test::relative_error(specimen.trial({u})[0], elastic.download()), 1e-14);
}

TEST(SoilForces, TangentIsTheDerivativeOfEachStepsTrialForce) {
  for (const auto& [steps, materials] : steps_and_grounds) {
    Specimen specimen(test::held_body(test::distorted_ground(), materials), materials, steps);
    specimen.commit(specimen.noise(9, 0.01));
    std::vector<Nodal> increments;
    precision::MultiVector directions{.count = steps};
    for (int k = 0; k < steps; ++k) {
      increments.push_back(specimen.noise(k, 0.004));
      directions[k] = test::field_of(specimen.noise(4 + k, 1));
    }
    specimen.trial(increments);
    const auto slopes = precision::allocate<precision::Sums<double>>("slopes", specimen.level.nodes(), steps);
    specimen.all.apply_tangent(directions, slopes);
    const auto narrow = precision::allocate<precision::Field<float>>("narrow", specimen.level.nodes(), steps);
    const auto rough = precision::allocate<precision::Sums<float>>("rough", specimen.level.nodes(), steps);
    for (int k = 0; k < steps; ++k) narrow[k].upload(directions[k].download());
    specimen.all.apply_tangent(narrow, rough);
    for (int k = 0; k < steps; ++k) {
      EXPECT_LT(test::relative_error(rough[k].download(), slopes[k].download()),
                10 * std::numeric_limits<float>::epsilon());
      constexpr double h = 1e-10;
      const auto force = [&](double distance) {
        std::vector<Nodal> moved = increments;
        moved[k] = test::plus(moved[k], distance, directions[k].download());
        return specimen.trial(moved)[k];
      };
      const Nodal difference = test::plus(force(h), -1, force(-h));
      const Nodal predicted = test::plus(Nodal(difference.size()), 2 * h, slopes[k].download());
      EXPECT_LT(test::measured("step " + std::to_string(k), test::relative_error(predicted, difference)),
                1e-7);
    }
  }
}

// The steps are accepted one by one, and the relaxation advanced here from the forces that they feed it.
TEST(SoilForces, StepsInOneSweepMatchStepsAcceptedInTurn) {
  const materials::Relaxation relaxation({}, 0.01);
  for (const auto& [steps, materials] : steps_and_grounds) {
    fem::Body body = test::free_body(test::distorted_ground(), materials, 0.01);
    for (materials::Moduli& moduli : body.moduli) moduli.inertia = 0;
    Specimen specimen(body, materials, steps);
    const Nodal before = specimen.commit(specimen.noise(9, 0.01));
    std::vector<Nodal> fed_before;
    for (const auto& feed : specimen.springs.feed) fed_before.push_back(feed.download());
    std::vector<Nodal> increments(steps);
    for (int k = 0; k < steps; ++k) increments[k] = specimen.noise(k, 0.02);
    const std::vector<Nodal> at_once = specimen.trial(increments);

    std::vector<Nodal> relaxed(mechanisms, Nodal(before.size()));
    for (int k = 0; k < steps; ++k) {
      Nodal change = test::plus(specimen.commit(increments[k]), -1, before);
      for (int l = 0; l < mechanisms; ++l) {
        change = test::plus(change, -1, relaxed[l]);
        const Nodal fed = test::plus(specimen.springs.feed[l].download(), -1, fed_before[l]);
        relaxed[l] = test::plus(fed, relaxation.decay[l], relaxed[l]);
      }
      // The history is rounded to floats on acceptance.
      EXPECT_LT(test::measured("step " + std::to_string(k), test::relative_error(at_once[k], change)), 1e-7);
    }
  }
}

/// Ramberg-Osgood's strain at a given G/G0.
double backbone_strain(const Material& material, double ratio) {
  const double power = 2 * pi * material.max_damping / (2 - pi * material.max_damping);
  return material.reference_strain / 2 * std::pow(1 / ratio - 1, 1 / power) / ratio;
}

/// A unit cube in uniform simple shear: its planes normal to `normal` slide along `slip`.
struct ShearTest {
  ShearTest(const Material& material, const Point& slip, const Point& normal)
      : specimen(test::free_body(test::part_of(parallel::Communicator::self(),
                                               mesh::generate({{1, 1}, {{0, 1}}, {}, {"soil"}, {1}})),
                                 {material}, 0.01),
                 {material}),
        unit(test::at_nodes(specimen.body, specimen.level.dof_map(),
                            [&](const Point& x) { return dot(normal, x) * slip; })),
        modulus(material.density * material.vs * material.vs) {}

  /// Returns the stress over G0.
  double strain_to(double target) {
    const Nodal f = specimen.commit(test::plus(Nodal(unit.size()), target - strain, unit));
    strain = target;
    double work = 0;
    for (std::size_t n = 0; n < f.size(); ++n) work += dot(f[n], unit[n]);
    return work / modulus;
  }

  /// Of one cycle from and to the present strain, whose stress is `peak`.
  double loop_damping(double peak) {
    constexpr int points = 200;
    const double amplitude = strain;
    double area = 0;
    for (double i = 1, stress = peak; i <= points; ++i) {
      const double step = amplitude * std::cos(2 * pi * i / points) - strain;
      const double next = strain_to(strain + step);
      area += step * (std::exchange(stress, next) + next) / 2;
    }
    return area / (2 * pi * peak * amplitude);
  }

  Specimen specimen;
  Nodal unit;
  double modulus;
  double strain = 0;
};

TEST(Hysteresis, ModulusAndLoopDampingFollowRambergOsgood) {
  for (const double max_damping : {0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45}) {
    double modulus_error = 0;
    double damping_error = 0;
    for (const double reference_strain : {2e-4, 1e-3, 5e-3}) {
      const Material material = yielding(test::soft_clay, reference_strain, max_damping);
      ShearTest cube(material, {1, 0, 0}, {0, 0, 1});
      for (double ratio = 0.99; ratio > 0.05; ratio -= 0.02) {
        const double strain = backbone_strain(material, ratio);
        if (strain < 1e-6 || strain > 0.03) continue;
        const double stress = cube.strain_to(strain);
        modulus_error = test::worse(modulus_error, std::abs(stress / (ratio * strain) - 1));
        damping_error =
            test::worse(damping_error, std::abs(cube.loop_damping(stress) - max_damping * (1 - ratio)));
      }
    }
    const std::string label = "h = " + std::to_string(max_damping);
    EXPECT_LT(test::measured(label + ", G/G0, relative", modulus_error), 0.01);
    EXPECT_LT(test::measured(label + ", damping, absolute", damping_error), 0.01);
  }
}

/// Darendeli's (2001) damping of the tenth cycle without its least value, at `x` reference strains.
double darendeli_damping(double x) {
  const double masing = 100 / pi * (4 * (x - std::log(1 + x)) / (x * x / (1 + x)) - 2);
  const double a = 0.919;
  const double c1 = -1.1143 * a * a + 1.8618 * a + 0.2523, c2 = 0.0805 * a * a - 0.0710 * a - 0.0095,
               c3 = -0.0005 * a * a + 0.0002 * a + 0.0003;
  const double adjusted = c1 * masing + c2 * masing * masing + c3 * std::pow(masing, 3);
  return (0.6329 - 0.0057 * std::log(10)) * std::pow(1 + std::pow(x, a), -0.1) * adjusted / 100;
}

TEST(Hysteresis, ReducedLoopsHaveDarendelisDampingOnTheSameBackbone) {
  double error = 0;
  for (const double reference_strain : {2e-4, 5e-4, 1.5e-3}) {
    for (const double strength_ratio : {0.0, 1.5, 6.0}) {
      Material soil = yielding(test::soft_clay, reference_strain, 0);
      soil.model = SoilModel::darendeli;
      soil.strength = strength_ratio * soil.shear_modulus() * reference_strain;
      const double theta = 2 - 2 * strength_ratio;  // Gives G/G0 = 1/2 at the reference strain.
      if (soil.strength > 0) soil.theta = {theta / 2, theta, 1 / strength_ratio, 1, 1};
      ShearTest masing(soil, {1, 0, 0}, {0, 0, 1});
      soil.hysteresis = Hysteresis::reduced;
      ShearTest cube(soil, {0.6, 0.8, 0}, {0, 0, 1});
      for (const double strain : {1e-4, 1e-3, 1e-2}) {
        const double stress = cube.strain_to(strain);
        EXPECT_NEAR(stress / masing.strain_to(strain), 1, 1e-5);
        const double damping = cube.loop_damping(stress);
        EXPECT_NEAR(damping, materials::cycle_of(fit_springs(soil), strain).damping, 1e-3);
        error = test::worse(error, std::abs(damping - darendeli_damping(strain / reference_strain)));
      }
    }
  }
  EXPECT_LT(test::measured("damping, absolute", error), 0.015);
}

TEST(Hysteresis, ATablesLoopsFollowItsDampingCurve) {
  Material soil = test::soft_clay;
  soil.model = SoilModel::table;
  soil.hysteresis = Hysteresis::reduced;
  for (int k = 0; k <= 16; ++k) {
    const double strain = 1e-6 * std::pow(10, k / 4.0), ratio = 1 / (1 + strain / 5e-4);
    soil.curve.push_back({strain, ratio});
    soil.damping_curve.push_back({strain, 0.01 + 0.15 * (1 - ratio)});
  }
  for (materials::DampingPoint& point : soil.damping_curve) point.damping += soil.damping - 0.01;
  ShearTest cube(soil, {1, 0, 0}, {0, 0, 1});
  for (const int k : {8, 12, 16})
    EXPECT_NEAR(soil.damping + cube.loop_damping(cube.strain_to(soil.curve[k].strain)),
                soil.damping_curve[k].damping, 0.01);
}

// Whatever the path, the soil gives back no more work than it was given.
TEST(Hysteresis, ReducedLoopsMakeNoEnergy) {
  Material soil = reduced_ground()[0];
  soil.damping = 0;
  ShearTest cube(soil, {1, 0, 0}, {0, 0, 1});
  Random random(5, 0);
  double work = 0, stress = 0;
  for (int turn = 1; turn <= 60; ++turn) {
    const double step = (random.uniform(-1, 1) * 2e-4 * turn - cube.strain) / 20;
    for (int i = 0; i < 20; ++i) {
      const double next = cube.strain_to(cube.strain + step);
      work += step * (std::exchange(stress, next) + next) / 2;
      ASSERT_GE(work, 0.999 * stress * stress / 2);
    }
  }
}

TEST(Hysteresis, AnyAllowedSoilGetsSpringsThatHarden) {
  for (const int count : {4, 20, materials::max_springs}) {
    for (const double reference_strain : {1e-7, 1e-5, 1e-3, 0.1}) {
      for (const double max_damping : {0.01, 0.1, 0.2, 0.45}) {
        SCOPED_TRACE(testing::Message() << count << " springs, " << reference_strain << ", " << max_damping);
        Material material = yielding(test::soft_clay, reference_strain, max_damping);
        material.springs = count;
        double last_radius = 0;
        double left = 1;
        for (const materials::Spring& spring : fit_springs(material)) {
          EXPECT_GT(spring.radius, std::exchange(last_radius, spring.radius));
          EXPECT_GE(spring.share, 0);
          left -= spring.share;
        }
        EXPECT_GT(left, 0);
      }
    }
  }
}

/// The three soils of MASTODON's single-element tests, by the name of their loop's file.
std::vector<Material> mastodon_soils() {
  const auto soil = [](const char* name, double modulus, SoilModel model) {
    const double vs = std::sqrt(modulus / 2000);
    return Material{.name = name, .vs = vs, .vp = 2 * vs, .density = 2000, .model = model};
  };
  const auto points = test::reference_rows("mastodon-iwan-loops/backbone_table.csv");
  const double modulus = points[0][1] / points[0][0];
  std::vector<Material> soils{soil("table", modulus, SoilModel::table),
                              soil("darendeli", 2e7, SoilModel::darendeli), soil("gqh", 2e7, SoilModel::gqh)};
  for (const auto& point : points) soils[0].curve.push_back({point[0], point[1] / point[0] / modulus});
  soils[1].reference_strain = 0.0352e-2 * std::pow(6.07286 / 101.325, 0.3483);
  soils[2].strength = 7500;
  soils[2].theta = {-2.28, -5.54, 1, 1, 0.99};
  return soils;
}

TEST(Hysteresis, LoopsMatchMastodons) {
  KANAME_NEED_SHARED();
  for (const Material& soil : mastodon_soils()) {
    ShearTest cube(soil, {1, 0, 0}, {0, 0, 1});
    Nodal got, expected;
    for (const auto& row : test::reference_rows("mastodon-iwan-loops/loop_" + soil.name + ".csv")) {
      got.push_back({cube.modulus * cube.strain_to(row[0])});
      expected.push_back({row[1]});
    }
    EXPECT_LT(test::measured(soil.name, test::relative_error(got, expected)), 0.02);
  }
}

TEST(Hysteresis, TheCycleOfSpringsIsThatOfAnElement) {
  Material soil = yielding(test::soft_clay, 5e-4, 0);
  soil.model = SoilModel::darendeli;
  ShearTest cube(soil, {1, 0, 0}, {0, 0, 1});
  for (const double strain : {1e-5, 1e-4, 1e-3, 1e-2}) {
    const materials::Cycle cycle = materials::cycle_of(fit_springs(soil), strain);
    const double stress = cube.strain_to(strain);
    EXPECT_NEAR(cycle.ratio, stress / strain, 1e-6);
    EXPECT_NEAR(cycle.damping, cube.loop_damping(stress), 1e-3);
  }
}

// When the strain has long gone round a circle, each yielding spring's slip follows it on a smaller one, at
// the end of a tangent as long as the spring's radius.
TEST(Hysteresis, StressOnACircleOfStrainIsThatOfTrailingSprings) {
  constexpr double strain = 2e-3;
  constexpr int steps_per_turn = 1000;
  const Material soil = yielding(test::soft_clay, 1e-3, 0.2);
  Point expected{strain, 0, 0};
  for (const auto& [share, radius, looped] : fit_springs(soil)) {
    const double sine = std::min(radius / strain, 1.0);
    expected = expected + share * strain * Point{sine * sine - 1, sine * std::sqrt(1 - sine * sine), 0};
  }
  ShearTest cube(soil, {1, 0, 0}, {0, 0, 1});
  const Nodal across = ShearTest(soil, {0, 1, 0}, {0, 0, 1}).unit;
  Nodal forces;
  for (int n = 0; n <= 3 * steps_per_turn; ++n) {
    const double angle = 2 * pi * n / steps_per_turn;
    const Nodal x = test::plus(Nodal(across.size()), strain * std::cos(angle), cube.unit);
    forces = cube.specimen.commit(
        test::plus(test::plus(x, strain * std::sin(angle), across), -1, cube.specimen.displacement));
  }
  Point stress{};
  for (std::size_t n = 0; n < forces.size(); ++n) {
    stress = stress + 1 / cube.modulus * Point{dot(forces[n], cube.unit[n]), dot(forces[n], across[n]), 0};
  }
  EXPECT_LT(test::measured("stress", test::relative_error({stress}, {expected})), 0.005);
}

TEST(Hysteresis, FollowsMasingsRulesInAnyDirection) {
  const Material material = yielding(test::soft_clay, 1e-3, 0.2);
  const auto backbone = [&](double strain) {
    return ShearTest(material, {1, 0, 0}, {0, 0, 1}).strain_to(strain);
  };
  const double s = std::sqrt(0.5);
  for (const auto& [slip, normal] :
       std::vector<std::pair<Point, Point>>{{{0, 1, 0}, {0, 0, 1}},
                                            {{s, s, 0}, {s, -s, 0}},
                                            {{s, 0, s}, {s, 0, -s}},
                                            {{2 / 7.0, 3 / 7.0, 6 / 7.0}, {3 / 7.0, -6 / 7.0, 2 / 7.0}}}) {
    ShearTest cube(material, slip, normal);
    const double peak = backbone(5e-3);
    const double tolerance = 1e-6 * peak;
    EXPECT_NEAR(cube.strain_to(5e-3), peak, tolerance);
    // A branch is the backbone doubled about the reversal.
    const double trough = peak - 2 * backbone(3e-3);
    EXPECT_NEAR(cube.strain_to(-1e-3), trough, tolerance);
    EXPECT_NEAR(cube.strain_to(1e-3), trough + 2 * backbone(1e-3), tolerance);
    // An inner loop that closes is forgotten, and so is the outer one past the largest strain so far.
    EXPECT_NEAR(cube.strain_to(-3e-3), peak - 2 * backbone(4e-3), tolerance);
    EXPECT_NEAR(cube.strain_to(8e-3), backbone(8e-3), tolerance);
  }
}

TEST(SmallStrainDamping, IsConstantOverAnyBandWithPositiveWeights) {
  for (const double span : {1.01, 3.0, 10.0, 40.0, 100.0, 300.0}) {
    const materials::DampingBand band{.low = 0.1, .high = 0.1 * span, .reference = 0.1};
    const materials::Relaxation relaxation(band, 0.001);
    double error = 0;
    for (const double damping : {0.001, 0.02, 0.05, 0.1, materials::max_small_strain_damping}) {
      const std::array<double, mechanisms> y = relaxation.weights(damping);
      EXPECT_GT(std::ranges::min(y), 0) << span << ", " << damping;
      EXPECT_LT(std::accumulate(y.begin(), y.end(), 0.0), 1) << "The relaxed modulus must be positive.";
      for (int i = 0; i <= 200; ++i) {
        const double omega = 2 * pi * band.low * std::pow(span, i / 200.0);
        std::complex<double> modulus = 1;
        for (int l = 0; l < mechanisms; ++l) modulus -= y[l] / std::complex(1.0, omega * relaxation.times[l]);
        error = test::worse(error, std::abs(modulus.imag() / (2 * modulus.real()) / damping - 1));
      }
    }
    EXPECT_LT(test::measured("high / low = " + std::to_string(span), error), 0.1);
  }
}

TEST(SmallStrainDamping, IsBlindToRigidMotion) {
  const auto fed = [](const auto& motion) {
    Specimen specimen(test::free_body(test::distorted_ground(), damped_ground(), 0.01), damped_ground());
    specimen.commit(test::at_nodes(specimen.body, specimen.level.dof_map(), motion));
    double sum = 0;
    for (const auto& feed : specimen.springs.feed) sum += test::length(feed.download());
    return sum;
  };
  EXPECT_LT(fed([](const Point& x) {
              return 1e-4 * (Point{3, -1, 2} + cross({0.3, 0.5, -0.8}, x));
            }),
            1e-13 * fed([](const Point& x) {
              return 1e-4 * Point{x[1], x[0], 0};
            }));
}

}  // namespace
}  // namespace kaname::terms
