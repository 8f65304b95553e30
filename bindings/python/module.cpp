#include "bindings.h"

namespace surgsdk::python {

void check(Status status) {
  if (status == SURGSDK_OK) return;
  const py::object error = py::module_::import("surgsdk.errors").attr("from_status")(status);
  py::set_error(py::type::of(error), error);
  throw py::error_already_set();
}

}  // namespace surgsdk::python

PYBIND11_MODULE(_runtime, module) {
  using namespace surgsdk::python;
  module.attr("VERSION") = surgsdk_version();
  bind_numbers(module);
  module.def("status_name", surgsdk_status_name);
  module.def("status_message", surgsdk_status_message);
  module.def("status_is_refusal", surgsdk_status_is_refusal);
  bind_network(module);
  bind_target(module);
  bind_scoring(module);
  bind_pooling(module);
  bind_motion(module);
}
