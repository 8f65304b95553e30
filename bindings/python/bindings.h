// What the parts of the Python module share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <tuple>
#include <vector>

#include "base/status.h"

namespace surgsdk::python {

namespace py = pybind11;

// A C-ordered array of T, converted on the way in only where the caller's is something else.
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

// Raises a failure as surgsdk.Error or surgsdk.Refused. Needs the GIL.
void check(Status status);

// Lets other threads run Python for as long as it lives.
class ReleasedGil {
 public:
  ReleasedGil();
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil();

 private:
  py::gil_scoped_release released_;
};

template <class Call>
Status without_gil(Call call) {
  const ReleasedGil released;
  return call();
}

using Attempt = std::tuple<float, float, float, bool>;  // score, low, high and calibrated
py::tuple pool(const surgsdk_model* model, const std::vector<Attempt>& attempts);

void bind_pooling(py::module_& module);
void bind_scoring(py::module_& module);
void bind_motion(py::module_& module);
void bind_target(py::module_& module);

void bind_numbers(py::module_& module);
void bind_network(py::module_& module);

}  // namespace surgsdk::python
