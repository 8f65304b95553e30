// _runtime.Network: the bare network, on windows that are already normalised.
#include "nn/network.h"

#include <memory>
#include <string_view>
#include <vector>

#include "bindings.h"
#include "model/network_reader.h"

namespace surgsdk::python {
namespace {

// pybind11's own constructor allocates vectors for the shape and strides, which a call this short would feel.
py::array new_floats(py::ssize_t rows, py::ssize_t columns) {
  const auto& numpy = py::detail::npy_api::get();
  const Py_intptr_t shape[] = {rows, columns};
  PyObject* array = numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, py::dtype::of<float>().release().ptr(),
                                                2, shape, nullptr, nullptr, 0, nullptr);
  if (array == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::array>(array);
}

// Converts only what has to be.
Array<float> as_floats(py::handle values) {
  return Array<float>::check_(values) ? py::reinterpret_borrow<Array<float>>(values)
                                      : Array<float>::ensure(values);
}

class Network {
 public:
  Network(const py::bytes& encoded, int max_tier) {
    check(
        model::read_network(std::as_bytes(std::span(std::string_view(encoded))), max_tier, arena_, network_));
  }

  explicit Network(const nn::Network& borrowed) : network_(borrowed) {}

  [[nodiscard]] int tier() const { return network_.tier(); }

  py::tuple predict(py::handle values, int passes, uint64_t seed) {
    const Array<float> windows = as_floats(values);
    if (!windows) throw py::type_error("windows must be an array of numbers");
    if (windows.ndim() != 3 || windows.shape(1) < 1 || windows.shape(1) > nn::kMaxSteps ||
        windows.shape(2) != network_.channels || passes < 0 || passes > nn::kMaxPasses ||
        !nn::is_finite({windows.data(), static_cast<size_t>(windows.size())})) {
      check(SURGSDK_BAD_ARGUMENT);
    }
    const py::ssize_t count = windows.shape(0);
    const auto steps = static_cast<int>(windows.shape(1));
    const py::ssize_t classes = network_.classes;
    py::array mean = new_floats(count, classes);
    py::array variance = new_floats(count, classes);
    const float* window = windows.data();
    auto* means = static_cast<float*>(mean.mutable_data());
    auto* variances = static_cast<float*>(variance.mutable_data());

    std::unique_ptr<Desk> desk = take_desk(steps);
    {
      const ReleasedGil released;
      for (py::ssize_t k = 0; k < count; ++k) {
        nn::predict(network_, desk->workspace, window + k * steps * network_.channels, steps, {passes, seed},
                    means + k * classes, variances + k * classes);
      }
    }
    idle_.push_back(std::move(desk));
    return py::make_tuple(mean, variance);
  }

 private:
  struct Desk {
    Arena arena;
    nn::Workspace workspace;
  };

  std::unique_ptr<Desk> take_desk(int steps) {
    if (!idle_.empty()) {
      std::unique_ptr<Desk> desk = std::move(idle_.back());
      idle_.pop_back();
      if (desk->workspace.max_steps >= steps) return desk;
    }
    auto desk = std::make_unique<Desk>();
    desk->workspace = nn::make_workspace(network_, steps, desk->arena);
    if (desk->arena.failed()) check(SURGSDK_OUT_OF_MEMORY);
    return desk;
  }

  Arena arena_;
  nn::Network network_;
  // Workspaces that no call is using: as many as threads have ever overlapped. The GIL guards the list.
  std::vector<std::unique_ptr<Desk>> idle_;
};

}  // namespace

void bind_network(py::module_& module) {
  const py::class_<nn::Network> loaded(module, "LoadedNetwork");
  py::class_<Network>(module, "Network")
      .def(py::init<const nn::Network&>(), py::keep_alive<1, 2>())
      .def(py::init<const py::bytes&, int>(), py::arg("encoded"), py::arg("max_tier") = 0)
      .def_property_readonly("tier", &Network::tier)
      // A function that already knows its network: whoever keeps it saves the look-up of `self` on each call.
      .def_property_readonly("predict", [](const py::object& self) {
        return py::cpp_function(
            [owner = self, network = self.cast<Network*>()](py::handle windows, int passes, uint64_t seed) {
              return network->predict(windows, passes, seed);
            },
            py::arg("windows"), py::arg("passes") = 0, py::arg("seed") = 0);
      });
}

}  // namespace surgsdk::python
