#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "io/results/json.hpp"
#include "io/text/csv.hpp"
#include "mesh/mesh.hpp"
#include "precision/target.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace kaname::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// How far two runs of one case may differ: not at all, but for a GPU, whose atomic sums come in any order.
constexpr double rerun_difference(double tolerance) { return precision::gpu_shape ? 10 * tolerance : 0; }

/// A row of a receiver's file.
using Row = std::array<double, 10>;

/// Runs the program in a folder of its own, which holds `tiny_case` as `tiny.toml`.
class Program : public testing::Test {
 protected:
  Program() { scratch.write("tiny.toml", tiny_case); }

  /// `arguments` pass through the shell. More than one rank means mpirun; `launcher` goes before each rank.
  Outcome kaname(const std::string& arguments, int ranks = 1, const std::string& launcher = "") const;
  /// Likewise, expecting success. Gives standard output.
  std::string succeed(const std::string& arguments, int ranks = 1) const;

  std::filesystem::path path(const std::string& name) const { return scratch.path() / name; }
  std::string text(const std::string& name) const;
  std::vector<Row> rows(const std::string& name) const;

  results::Json summary(const std::string& folder = "out") const {
    return results::Json::parse(text(folder + "/summary.json"));
  }

  std::vector<double> column(const std::string& file, const std::string& name) const {
    return text::Csv(path(file)).numbers(name);
  }

  /// The relative L2 difference of the velocities at the tiny case's receivers, in two result folders.
  double difference(const std::string& folder, const std::string& other) const;

  static mesh::Mesh tiny_mesh();
  /// As Gmsh 2.2 text, with a volume group for each material.
  void write_gmsh(const std::string& name, const mesh::Mesh& mesh) const;

  Scratch scratch;
};

int occurrences(const std::string& text, const std::string& piece);

}  // namespace kaname::test
