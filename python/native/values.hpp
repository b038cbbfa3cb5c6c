#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>
#include <string>
#include <vector>

#include "io/keys/document.hpp"

/// The extension behind the Python package. Arrays pass as bytes, which ties it to no version of NumPy.
namespace kaname::native {

namespace py = pybind11;

template <class T>
py::bytearray bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// What is no UTF-8, as a user's names may not be, is replaced.
py::str text_of(std::string_view text);
py::list texts_of(std::span<const std::string> texts);

/// Of nested dicts, lists, bytes, numbers and flags.
keys::Value value_of(const py::handle& object);

void add_files(py::module_& module);
void add_runs(py::module_& module);
void add_simulation(py::module_& module);

}  // namespace kaname::native
