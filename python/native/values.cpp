#include "python/native/values.hpp"

namespace kaname::native {

py::str text_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

py::list texts_of(std::span<const std::string> texts) {
  py::list list;
  for (const std::string& text : texts) list.append(text_of(text));
  return list;
}

keys::Value value_of(const py::handle& object) {
  using keys::Value;
  if (py::isinstance<py::bool_>(object)) return Value::of_flag(object.cast<bool>());
  if (py::isinstance<py::bytes>(object)) return Value::of(object.cast<std::string>());
  Value value;
  if (py::isinstance<py::dict>(object)) {
    for (const auto& [key, item] : object.cast<py::dict>())
      value.items.emplace_back(value_of(item)).key = key.cast<std::string>();
  } else if (py::isinstance<py::list>(object)) {
    value.kind = Value::Kind::array;
    for (const py::handle item : object) value.items.push_back(value_of(item));
  } else {
    value = Value::of(object.cast<double>());
  }
  return value;
}

}  // namespace kaname::native
