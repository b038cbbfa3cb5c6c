#include "tests/app/program.hpp"

namespace kaname::test {
namespace {

/// Each fault, on two ranks, must end the job with one message and its status.
class Failure : public Program {
 protected:
  static void expect_one_message(const Outcome& outcome, int status, const std::string& cause) {
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(occurrences(outcome.err, "kaname: error"), 1) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("kaname: error: [^\n]*" + cause));
  }

  void expect_bad_input(const std::string& arguments, const std::string& cause) const {
    expect_one_message(kaname("run tiny.toml --out a " + arguments, 2), 2, cause);
    EXPECT_FALSE(has("a"));
  }

  void expect_bad_mesh(const mesh::Mesh& mesh, const std::string& cause) const {
    write_gmsh("bad.msh", mesh);
    expect_bad_input("--set mesh.file=bad.msh", "bad.msh.*" + cause);
  }

  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }
};

TEST_F(Failure, UnknownOption) { expect_bad_input("--resum", "--resum"); }

TEST_F(Failure, UnknownKey) { expect_bad_input("--set solver.tolerence=1e-6", "tolerence.*'tolerance'"); }

TEST_F(Failure, MissingKind) {
  scratch.write("tiny.toml", replaced(tiny_case, "kind = \"outcrop\"", ""));
  expect_bad_input("", "motion.kind is missing");
}

TEST_F(Failure, MissingUnit) {
  scratch.write("record.txt", "0 0\n0.1 1\n0.2 -1\n0.3 0\n");
  expect_bad_input("--set motion.x=record.txt", "record.txt.*units");
}

TEST_F(Failure, NaNInARecord) {
  scratch.write("record.txt", "0 0\n0.1 1\n0.2 NaN\n0.3 0\n");
  expect_bad_input("--set motion.x=record.txt --set motion.units=g", "record.txt.*3.*[Nn]a[Nn]");
}

TEST_F(Failure, VsTooNearVp) { expect_bad_input("--set material.clay.vp=160", "too near vs"); }

TEST_F(Failure, ReceiverOutsideTheMesh) {
  expect_bad_input("--set 'receiver.1.at=[7,4,5]'", "'roof'.*outside the mesh");
}

TEST_F(Failure, FlatElement) {
  mesh::Mesh mesh = tiny_mesh();
  const std::array<Point, 4> corners = mesh.corners(0);
  mesh.vertices[mesh.elements[0][3]] = 0.25 * (corners[0] + corners[1]) + 0.5 * corners[2];
  expect_bad_mesh(mesh, "element 1 .*flat");
}

TEST_F(Failure, BodyConnectedToNothing) {
  mesh::Mesh mesh = tiny_mesh();
  const auto first = static_cast<std::int32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {1, 1, 2}});
  mesh.elements.push_back({first, first + 1, first + 2, first + 3});
  mesh.element_to_material.push_back(1);
  expect_bad_mesh(mesh, "connected");
}

TEST_F(Failure, GroupWithNoMaterial) {
  mesh::Mesh mesh = tiny_mesh();
  mesh.material_names[1] = "steel";
  expect_bad_mesh(mesh, "steel.*material");
}

TEST_F(Failure, NoConvergenceLeavesWhatWasComputed) {
  expect_one_message(kaname("run tiny.toml --out a --set solver.max_iterations=1", 2), 3, "iterations");
  EXPECT_THAT(text("a/summary.json"), testing::HasSubstr("\"status\": \"failed\""));
  EXPECT_EQ(rows("a/receivers/roof.csv").size(), 1);
  EXPECT_TRUE(has("a/fields.h5") && has("a/fields.xdmf") && has("a/case.toml"));
}

TEST_F(Failure, DiskFullAtTheLastFile) {
  std::filesystem::create_directory(path("a"));
  std::filesystem::create_symlink("/dev/full", path("a/summary.json.partial"));
  expect_one_message(kaname("run tiny.toml --out a", 2), 1, "summary.json.*No space left");
  EXPECT_FALSE(has("a/summary.json"));
}

TEST_F(Failure, DiskFullAmongTheSnapshots) {
  // The limit must leave room for the file through which Open MPI's ranks share memory.
  const std::string limited = "env OMPI_MCA_btl_vader_segment_size=2097152 prlimit --fsize=2200000";
  expect_one_message(kaname("run tiny.toml --out a --set output.fields_every=0.01 --set motion.scale=0 "
                            "--set time.duration=2",
                            2, limited),
                     1, "fields.h5.*cannot be written");
  for (const char* name : {"a/summary.json", "a/fields.h5", "a/fields.xdmf", "a/receivers/roof.csv"}) {
    EXPECT_FALSE(has(name)) << name;
  }
}

TEST_F(Failure, StandardOutputIsFull) {
  expect_one_message(kaname("check tiny.toml --json >/dev/full"), 1, "standard output");
}

}  // namespace
}  // namespace kaname::test
