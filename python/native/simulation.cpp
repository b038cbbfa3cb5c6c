#include "solver/dynamics/simulation.hpp"

#include "io/cases/locate.hpp"
#include "io/cases/problem.hpp"
#include "python/native/ranks.hpp"
#include "python/native/values.hpp"

namespace kaname::native {
namespace {

/// A case being stepped, with its receivers watched.
class Stepping {
 public:
  Stepping(const std::string& text, const std::string& file, const cases::Overrides& overrides,
           const std::string& request, std::optional<int> handle)
      : ranks_(std::make_unique<Ranks>(handle, request)) {
    const parallel::Communicator comm = ranks_->comm();
    const cases::Case input = cases::parse_case(
        comm, file.empty() ? cases::CaseText{text} : cases::load_case(comm, file), overrides);
    dynamics::Problem problem = cases::make_problem(comm, input, warnings_);
    const std::vector<Point> points = cases::locate_receivers(comm, input, problem.part);
    simulation_ = std::make_unique<dynamics::Simulation>(comm, std::move(problem));
    for (std::size_t k = 0; k < points.size(); ++k) watch(input.receivers[k].name, points[k]);
  }
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;

  ~Stepping() {
    simulation_.reset();
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended != 0) std::ignore = ranks_.release();  // The script has ended MPI, and this with it.
  }

  dynamics::Simulation& simulation() const { return *simulation_; }
  py::list names() const { return texts_of(names_); }

  void watch(const std::string& name, const std::array<double, 3>& at) {
    if (!simulation_->watch(Point{at})) {
      throw InputError("the point '{}' at ({}, {}, {}) is outside the mesh. Move it inwards.", name, at[0],
                       at[1], at[2]);
    }
    names_.push_back(name);
  }

  /// The root's, since the last call.
  py::list take_warnings() {
    std::ranges::move(simulation_->take_notices(), std::back_inserter(warnings_));
    const std::vector<std::string> taken = std::exchange(warnings_, {});
    return ranks_->comm().is_root() ? texts_of(taken) : py::list();
  }

 private:
  std::unique_ptr<Ranks> ranks_;
  std::vector<std::string> warnings_;
  std::vector<std::string> names_;
  std::unique_ptr<dynamics::Simulation> simulation_;
};

}  // namespace

void add_simulation(py::module_& module) {
  py::class_<Stepping>(module, "Stepping", py::module_local())
      .def(py::init<const std::string&, const std::string&, const cases::Overrides&, const std::string&,
                    std::optional<int>>())
      .def("names", &Stepping::names)
      .def("watch", &Stepping::watch)
      .def("take_warnings", &Stepping::take_warnings)
      .def("advance", [](Stepping& one) { one.simulation().advance(); })
      .def("steps", [](Stepping& one) { return one.simulation().problem().steps; })
      .def("steps_done", [](Stepping& one) { return one.simulation().steps_done(); })
      .def("time", [](Stepping& one) { return one.simulation().time(); })
      .def("node_count", [](Stepping& one) { return one.simulation().node_count(); })
      .def("sample", [](Stepping& one) { return bytes_of(one.simulation().sample()); })
      .def("nodes", [](Stepping& one) { return bytes_of(one.simulation().slab().nodes); })
      .def("node_motion", [](Stepping& one) { return bytes_of(one.simulation().slab_motion()); });
}

}  // namespace kaname::native
