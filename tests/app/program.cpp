#include "tests/app/program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sstream>

#include "core/file.hpp"
#include "io/cases/problem.hpp"

namespace kaname::test {
namespace {

// Copied before main: MPI_Init adds variables that would make a child take itself for a part of this job.
const std::vector<std::string> starting_environment = [] {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}();

int run_shell(const std::string& command) {
  std::vector<const char*> environment(starting_environment.size() + 1);
  for (std::size_t k = 0; k < starting_environment.size(); ++k)
    environment[k] = starting_environment[k].c_str();
  const std::array<const char*, 4> arguments{"sh", "-c", command.c_str(), nullptr};
  pid_t child = 0;
  int status = 0;
  const bool ran = posix_spawnp(&child, "sh", nullptr, nullptr, const_cast<char**>(arguments.data()),
                                const_cast<char**>(environment.data())) == 0 &&
                   waitpid(child, &status, 0) == child;
  return ran && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

Outcome Program::kaname(const std::string& arguments, int ranks, const std::string& launcher) const {
  // These spare Open MPI a helper process for a lone rank, and its pauses after a rank fails.
  constexpr std::string_view quick = "OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_odls_base_sigkill_timeout=0";
  const std::string mpirun = ranks > 1 ? fmt::format("'{}' -n {}", KANAME_MPIEXEC, ranks) : "";
  const int status =
      run_shell(fmt::format("cd '{}' && {} timeout 120 </dev/null >stdout 2>stderr {} {} '{}' {}",
                            scratch.path().string(), quick, mpirun, launcher, KANAME_PROGRAM, arguments));
  return {status, text("stdout"), text("stderr")};
}

std::string Program::succeed(const std::string& arguments, int ranks) const {
  const Outcome outcome = kaname(arguments, ranks);
  EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
  return outcome.out;
}

std::string Program::text(const std::string& name) const { return read_file(path(name), 1 << 24); }

std::vector<Row> Program::rows(const std::string& name) const {
  std::istringstream stream(text(name));
  std::string header;
  stream >> header;
  EXPECT_EQ(header, "time,ux,uy,uz,vx,vy,vz,ax,ay,az");
  std::vector<Row> table;
  for (Row row; stream >> row[0]; table.push_back(row)) {
    for (int k = 1; k < 10; ++k) stream.ignore() >> row[k];
  }
  return table;
}

double Program::difference(const std::string& folder, const std::string& other) const {
  double error = 0;
  double size = 0;
  for (const char* file : {"/receivers/ground.csv", "/receivers/roof.csv"}) {
    const std::vector<Row> a = rows(folder + file);
    const std::vector<Row> b = rows(other + file);
    EXPECT_EQ(a.size(), b.size());
    for (std::size_t n = 0; n < a.size(); ++n) {
      for (int k = 4; k < 7; ++k) {
        error += std::pow(a[n][k] - b.at(n)[k], 2);
        size += std::pow(a[n][k], 2);
      }
    }
  }
  return std::sqrt(error / size);
}

mesh::Mesh Program::tiny_mesh() {
  std::vector<std::string> warnings;
  return cases::make_piece(parallel::Communicator::self(), cases::parse_case(tiny_case, "."), warnings).mesh;
}

void Program::write_gmsh(const std::string& name, const mesh::Mesh& mesh) const {
  std::string file =
      fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n{}\n", mesh.material_names.size());
  int number = 0;
  for (const std::string& material : mesh.material_names)
    file += fmt::format("3 {} \"{}\"\n", ++number, material);
  file += fmt::format("$EndPhysicalNames\n$Nodes\n{}\n", mesh.vertices.size());
  number = 0;
  for (const Point& p : mesh.vertices) file += fmt::format("{} {} {} {}\n", ++number, p[0], p[1], p[2]);
  file += fmt::format("$EndNodes\n$Elements\n{}\n", mesh.elements.size());
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const auto [a, b, c, d] = mesh.elements[e];
    file += fmt::format("{0} 4 2 {1} {1} {2} {3} {4} {5}\n", e + 1, mesh.element_to_material[e] + 1, a + 1,
                        b + 1, c + 1, d + 1);
  }
  scratch.write(name, file + "$EndElements\n");
}

int occurrences(const std::string& text, const std::string& piece) {
  int count = 0;
  for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) ++count;
  return count;
}

}  // namespace kaname::test
