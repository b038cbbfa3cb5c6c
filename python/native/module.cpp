#include "parallel/environment.hpp"
#include "python/native/ranks.hpp"
#include "python/native/values.hpp"

namespace kaname::native {
namespace {

void raise_error(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const py::object kind =
        py::module_::import("kaname.errors").attr("kind_of")(static_cast<int>(error.status()));
    PyErr_SetObject(kind.ptr(), text_of(error.what()).ptr());
  }
}

void define(py::module_& module) {
  py::register_local_exception_translator(raise_error);
  module.attr("version") = KANAME_VERSION;
  module.attr("mpiexec") = KANAME_MPIEXEC;
  module.attr("launched_copies") = parallel::Environment::launched_copies();
  module.def("end_environment", end_environment);
  module.def("case_text",
             [](const py::dict& tables) { return py::bytes(keys::document_text(value_of(tables))); });
  module.def("value_text",
             [](const py::object& value) { return py::bytes(keys::value_text(value_of(value))); });
  add_files(module);
  add_runs(module);
  add_simulation(module);
}

}  // namespace
}  // namespace kaname::native

PYBIND11_MODULE(native, module) { kaname::native::define(module); }
