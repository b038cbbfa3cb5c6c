#include "io/cases/problem.hpp"
#include "io/meshes/mesh_file.hpp"
#include "io/meshes/own_mesh.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_mesh.hpp"

namespace kaname::cases {
namespace {

/// A mesh file that all ranks can reach, and the tiny case on it.
class ParallelMeshFile : public testing::Test {
 protected:
  ParallelMeshFile() { comm.broadcast(path); }
  ~ParallelMeshFile() override { comm.barrier(); }

  mesh::Piece read(Overrides overrides = {}) {
    overrides.push_back("mesh.file=" + path);
    return make_piece(comm, parse_case(test::tiny_case, ".", overrides), warnings);
  }

  void expect_same(const mesh::Piece& piece, const mesh::Mesh& whole) const {
    EXPECT_EQ(comm.sum(std::int64_t{std::ssize(piece.element_ids)}), whole.elements.size());
    for (std::size_t e = 0; e < piece.element_ids.size(); ++e) {
      EXPECT_EQ(piece.mesh.corners(e), whole.corners(piece.element_ids[e]));
      EXPECT_EQ(piece.mesh.element_to_material[e], whole.element_to_material[piece.element_ids[e]]);
    }
  }

  mesh::Mesh build_whole(const Case& input) {
    return make_piece(parallel::Communicator::self(), input, warnings).mesh;
  }

  void write_by_hand(const mesh::Mesh& whole, bool with_checksum) const {
    comm.on_root([&] { test::write_own_mesh<std::int32_t>(path, whole, with_checksum); });
  }

  const parallel::Communicator comm = parallel::Communicator::world();
  const test::Scratch scratch;
  std::string path = (scratch.path() / "mesh.h5").string();
  std::vector<std::string> warnings;
};

TEST_F(ParallelMeshFile, IsWrittenAndReadInSlicesWithTheSameIds) {
  const Case input = parse_case(test::tiny_case, ".", {"mesh.tile=[2,1]", "mesh.refine=1"});
  const mesh::Mesh whole = build_whole(input);
  meshes::write_prepared(comm, path, make_piece(comm, input, warnings));
  EXPECT_EQ(meshes::read_mesh(path).elements, whole.elements);
  EXPECT_TRUE(meshes::read_prepared(parallel::Communicator::self(), path, warnings));
  const mesh::Piece piece = read();
  expect_same(piece, whole);
  EXPECT_LT(piece.element_ids.size(), 1.15 * whole.elements.size() / comm.size());
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_THAT(read({"mesh.materials={clay='concrete'}"}).mesh.element_to_material, testing::Each(1));
  EXPECT_THAT([&] { read({"mesh.units=mm"}); }, test::refuses("in metres"));
}

TEST_F(ParallelMeshFile, AGroupWithNoMaterialIsNamed) {
  mesh::Piece piece = make_piece(comm, parse_case(test::tiny_case, "."), warnings);
  piece.mesh.material_names[0] = "peat";
  meshes::write_prepared(comm, path, piece);
  EXPECT_THAT([&] { read(); }, test::refuses("\"peat\"", "element 1,", "no material"));
}

TEST_F(ParallelMeshFile, OneOfTheFirstVersionOrAnEditedOneIsCheckedWhole) {
  mesh::Mesh whole = build_whole(parse_case(test::tiny_case, "."));
  write_by_hand(whole, false);
  expect_same(read(), whole);
  EXPECT_THAT(warnings, testing::IsEmpty());
  whole.elements[1] = whole.elements[0];
  write_by_hand(whole, true);
  EXPECT_THAT([&] { read(); }, test::refuses("duplicate"));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("changed or damaged")));
}

}  // namespace
}  // namespace kaname::cases
