#include <gmsh.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "mesh/city/libraries.hpp"

// Gmsh is only ever handed points and faces. It opens no file, as it would run one as a script.
namespace kaname::mesher {
namespace {

using city::Complex;
namespace model = gmsh::model;

/// Runs `work` on an empty model, and turns Gmsh's errors into ours.
template <class Work>
auto in_session(Work work) {
  struct Session {
    Session() { gmsh::initialize(0, nullptr, false); }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    // Up to 4.10, a Gmsh that was built with MPI would finalise that too.
    ~Session() {
      std::string features;
      gmsh::option::getString("General.BuildOptions", features);
      features.find(" MPI") == std::string::npos ? gmsh::finalize() : gmsh::clear();
    }
  } const session;
  gmsh::option::setNumber("General.Terminal", 0);
  gmsh::option::setNumber("General.NumThreads", 1);    // More would make meshes differ from run to run.
  gmsh::option::setNumber("General.AbortOnError", 1);  // What Gmsh throws in its parallel loops is fatal.
  gmsh::option::setNumber("Geometry.AutoCoherence", 0);
  gmsh::logger::start();
  std::optional<decltype(work())> result;
  std::string error = "it gave no reason";
  try {
    result = work();
  } catch (const std::string& text) {
    error = text;
  } catch (const std::runtime_error& failure) {
    error = failure.what();
  }
  std::vector<std::string> log;
  gmsh::logger::get(log);
  gmsh::logger::stop();
  const auto first = std::ranges::find_if(log, [](const auto& line) { return line.starts_with("Error"); });
  if (result && first == log.end()) return std::move(*result);
  throw InputError(
      "Gmsh could not mesh the model ({}). Look for structures that just touch or graze each other, and "
      "part them or let them overlap.",
      first == log.end() ? error : *first);
}

/// One of Gmsh's two geometry kernels.
struct Kernel {
  int (*point)(double, double, double, double, int);
  int (*line)(int, int, int);
  int (*loop)(const std::vector<int>&);
  int (*face)(const std::vector<int>&, int);
};

const Kernel built_in{model::geo::addPoint, model::geo::addLine,
                      [](const std::vector<int>& lines) { return model::geo::addCurveLoop(lines); },
                      model::geo::addPlaneSurface};
const Kernel open_cascade{model::occ::addPoint, model::occ::addLine,
                          [](const std::vector<int>& lines) { return model::occ::addCurveLoop(lines); },
                          model::occ::addPlaneSurface};

/// Gives Gmsh's numbers for them.
std::vector<int> add_faces(const Kernel& kernel, const Complex& complex) {
  std::vector<int> points, faces;
  points.reserve(complex.points.size());
  for (const Point& p : complex.points) points.push_back(kernel.point(p[0], p[1], p[2], 0, -1));
  std::map<std::pair<int, int>, int> ends_to_line;
  const auto line = [&](int from, int to) {
    const auto [entry, is_new] = ends_to_line.try_emplace(std::minmax(from, to));
    if (is_new) entry->second = kernel.line(points[entry->first.first], points[entry->first.second], -1);
    return from < to ? entry->second : -entry->second;
  };
  for (const Complex::Face& face : complex.faces) {
    std::vector<int> loops;
    for (const Complex::Loop& loop : face) {
      std::vector<int> lines(loop.size());
      for (std::size_t i = 0; i < loop.size(); ++i) lines[i] = line(loop[i], loop[(i + 1) % loop.size()]);
      loops.push_back(kernel.loop(lines));
    }
    faces.push_back(kernel.face(loops, -1));
  }
  return faces;
}

std::vector<int> shell_of(const Complex::Cell& cell, const std::vector<int>& faces) {
  std::vector<int> shell = cell.faces;
  for (int& face : shell) face = faces[face];
  return shell;
}

std::vector<int> boundary(int dimension, int tag) {
  gmsh::vectorpair parts;
  model::getBoundary({{dimension, tag}}, parts, false, false);
  std::vector<int> tags;
  for (const auto& part : parts) tags.push_back(std::abs(part.second));
  return tags;
}

/// Copies volumes out of Gmsh's model.
class Extractor {
 public:
  void add_cell(int volume, int label) {
    Complex::Cell cell{label};
    for (const int surface : boundary(3, volume)) {
      const auto [entry, is_new] = surface_to_face_.emplace(surface, complex.faces.size());
      if (is_new) complex.faces.push_back(face(surface));
      cell.faces.push_back(entry->second);
    }
    complex.cells.push_back(cell);
  }

  Complex complex;

 private:
  int point(int tag) {
    const auto [entry, is_new] = tag_to_point_.emplace(tag, complex.points.size());
    if (is_new) {
      std::vector<double> at;
      model::getValue(0, tag, {}, at);
      complex.points.push_back({at[0], at[1], at[2]});
    }
    return entry->second;
  }

  double area(const Complex::Loop& loop) const {
    Point sum{};
    for (std::size_t i = 0; i < loop.size(); ++i) {
      sum = sum + cross(complex.points[loop[i]], complex.points[loop[(i + 1) % loop.size()]]);
    }
    return norm(sum) / 2;
  }

  Complex::Face face(int surface) {
    std::vector<std::array<int, 2>> lines;
    for (const int curve : boundary(2, surface)) {
      const std::vector<int> ends = boundary(1, curve);
      lines.push_back({point(ends.front()), point(ends.back())});
    }
    Complex::Face loops;
    while (!lines.empty()) {
      Complex::Loop& loop = loops.emplace_back();
      for (int at = lines.front()[0]; loop.empty() || at != loop.front();) {
        const auto next =
            std::ranges::find_if(lines, [&](auto ends) { return ends[0] == at || ends[1] == at; });
        if (next == lines.end()) throw std::runtime_error("a face's outline is open");
        loop.push_back(std::exchange(at, (*next)[0] + (*next)[1] - at));
        lines.erase(next);
      }
    }
    std::ranges::stable_sort(loops, {}, [&](const Complex::Loop& loop) { return -area(loop); });
    return loops;
  }

  std::map<int, int> tag_to_point_;
  std::map<int, int> surface_to_face_;
};

Complex fragment_solids(const Complex& solids, int domain_cells) {
  const std::vector<int> faces = add_faces(open_cascade, solids);
  gmsh::vectorpair volumes, all;
  for (const Complex::Cell& cell : solids.cells)
    volumes.emplace_back(3, model::occ::addVolume({model::occ::addSurfaceLoop(shell_of(cell, faces))}));
  std::vector<gmsh::vectorpair> cell_to_pieces;
  model::occ::fragment(volumes, {}, all, cell_to_pieces);
  model::occ::synchronize();
  std::map<int, int> piece_to_label;
  for (int cell = 0; cell < cell_to_pieces.size(); ++cell) {
    for (const auto& [dimension, piece] : cell_to_pieces[cell]) {
      if (cell < domain_cells || piece_to_label.contains(piece))
        piece_to_label[piece] = solids.cells[cell].label;
    }
  }
  Extractor extractor;
  for (const auto& [piece, label] : piece_to_label) {
    if (label != Complex::empty) extractor.add_cell(piece, label);
  }
  return std::move(extractor.complex);
}

void add_volumes(const Complex& complex, const std::vector<int>& faces, city::Volumes volumes) {
  if (volumes == city::Volumes::one_a_cell) {
    for (const Complex::Cell& cell : complex.cells)
      model::geo::addVolume({model::geo::addSurfaceLoop(shell_of(cell, faces))});
    return model::geo::synchronize();
  }
  std::vector<int> face_to_uses(faces.size()), outer, inner;
  for (const Complex::Cell& cell : complex.cells) {
    for (const int face : cell.faces) ++face_to_uses[face];
  }
  for (std::size_t face = 0; face < faces.size(); ++face)
    (face_to_uses[face] == 1 ? outer : inner).push_back(faces[face]);
  const int volume = model::geo::addVolume({model::geo::addSurfaceLoop(outer)});
  model::geo::synchronize();
  model::mesh::embed(2, inner, 3, volume);
}

/// The vertices of the triangles or tetrahedra of one surface or volume, or of all for a negative number.
template <std::size_t Corners>
std::vector<std::array<int, Corners>> elements_of(int number) {
  std::vector<std::size_t> tags, corners;
  model::mesh::getElementsByType(Corners == 3 ? 2 : 4, tags, corners, number);
  std::vector<std::array<int, Corners>> elements(tags.size());
  for (std::size_t i = 0; i < corners.size(); ++i)
    elements[i / Corners][i % Corners] = static_cast<int>(corners[i]);
  return elements;
}

city::Filling fill_cells(const Complex& complex, const std::function<double(const Point&)>& size,
                         city::Volumes volumes) {
  const std::vector<int> faces = add_faces(built_in, complex);
  add_volumes(complex, faces, volumes);
  for (const auto& [first, second, by] : complex.twins)
    model::mesh::setPeriodic(2, {faces[second]}, {faces[first]},
                             {1, 0, 0, by[0], 0, 1, 0, by[1], 0, 0, 1, by[2], 0, 0, 0, 1});
  gmsh::option::setNumber("Mesh.MeshSizeExtendFromBoundary", 0);
  gmsh::option::setNumber("Mesh.MeshSizeFromPoints", 0);
  gmsh::option::setNumber("Mesh.LcIntegrationPrecision", 1e-3);
  gmsh::option::setNumber("Mesh.OptimizeThreshold",
                          0.1);  // Better ones are mended afterwards.
  // Later versions pass one more argument.
  model::mesh::setSizeCallback([&](int, int, double x, double y, double z, auto...) {
    return size({x, y, z});
  });
  model::mesh::generate(3);

  std::vector<std::size_t> tags;
  std::vector<double> coordinates, unused;
  model::mesh::getNodes(tags, coordinates, unused, -1, -1, false, false);
  city::Filling filled{{.elements = elements_of<4>(-1)}};
  if (filled.mesh.elements.empty()) throw std::runtime_error("the volume was left empty");
  filled.mesh.vertices.resize(tags.empty() ? 0 : std::ranges::max(tags) + 1);
  for (std::size_t i = 0; i < tags.size(); ++i) {
    filled.mesh.vertices[tags[i]] = {coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]};
  }
  for (int face = 0; face < faces.size(); ++face) {
    for (const auto& triangle : elements_of<3>(faces[face])) filled.triangles.emplace_back(triangle, face);
  }
  return filled;
}

class Gmsh : public city::Mesher {
  Complex fragment(const Complex& solids, int domain_cells) const override {
    if (solids.cells.size() == 1) return solids;
    return in_session([&] { return fragment_solids(solids, domain_cells); });
  }
  city::Filling fill(const Complex& complex, const std::function<double(const Point&)>& size,
                     city::Volumes volumes) const override {
    return in_session([&] { return fill_cells(complex, size, volumes); });
  }
};

}  // namespace
}  // namespace kaname::mesher

extern "C" const kaname::city::Mesher* kaname_module() {
  static const kaname::mesher::Gmsh gmsh;
  return &gmsh;
}
