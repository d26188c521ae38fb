// weft._core: the C interface for Python. It takes any array by DLPack or the buffer protocol,
// checks that C can use it as it is, and releases the GIL. The package's Python converts what it
// can't.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <chrono>
#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/weft.h>

namespace nb = nanobind;

namespace {

using In = nb::ndarray<nb::ro, nb::f_contig>;
using Out = nb::ndarray<nb::f_contig>;

template <class Handle>
using Owner = std::unique_ptr<Handle, void (*)(Handle*)>;

[[noreturn]] void raise(PyObject* kind, const std::string& text) {
  PyErr_SetString(kind, text.c_str());
  throw nb::python_error();
}

/// Runs a call of the C interface without the GIL. Not converging is no error here.
template <class Call>
void run(const Call& call) {
  weft_status status = WEFT_SUCCESS;
  {
    const nb::gil_scoped_release released;
    status = call();
  }
  if (PyErr_Occurred() != nullptr) throw nb::python_error();  // from a monitor
  if (status == WEFT_SUCCESS || status == WEFT_NOT_CONVERGED) return;
  if (status == WEFT_ERROR_MEMORY) raise(PyExc_MemoryError, weft_last_error());
  raise(status < WEFT_ERROR_NO_DEVICE ? PyExc_ValueError : PyExc_RuntimeError, weft_last_error());
}

template <class Handle, class Create>
Owner<Handle> made(void (*destroy)(Handle*), const Create& create) {
  Owner<Handle> owner(nullptr, destroy);
  run([&] {
    Handle* handle = nullptr;
    const weft_status status = create(&handle);
    owner.reset(handle);
    return status;
  });
  return owner;
}

weft_type type_of(nb::dlpack::dtype type) {
  if (type == nb::dtype<float>()) return WEFT_FLOAT;
  if (type == nb::dtype<double>()) return WEFT_DOUBLE;
  if (type == nb::dtype<std::complex<float>>()) return WEFT_COMPLEX_FLOAT;
  if (type == nb::dtype<std::complex<double>>()) return WEFT_COMPLEX_DOUBLE;
  raise(PyExc_TypeError, "values must be float32, float64, complex64 or complex128");
}

template <class Array>
std::int64_t size_of(const Array& array) {
  return static_cast<std::int64_t>(array.size());
}

struct Space {
  /// `device` is that of a GPU, or -1 for the host.
  Space(const std::string& name, int ordinal, std::uintptr_t stream)
      : device(ordinal), handle(made(weft_space_destroy, [&](weft_space** space) {
          if (ordinal >= 0)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has a stream as an integer
            return weft_space_create_cuda(ordinal, reinterpret_cast<void*>(stream), space);
          return name.empty() ? WEFT_SUCCESS : weft_space_create(name.c_str(), space);
        })) {}

  int device;
  std::shared_ptr<weft_space> handle;
};

/// What the operands of a matrix must be like.
struct Operands {
  template <class Array>
  void check_place(const char* name, const Array& array) const {
    const int kind = array.device_type();
    const bool is_there =
        device < 0 ? kind == nb::device::cpu::value || kind == nb::device::cuda_host::value
                   : (kind == nb::device::cuda::value || kind == nb::device::cuda_managed::value) &&
                         array.device_id() == device;
    if (!is_there) raise(PyExc_ValueError, std::string(name) + " is on another device than A");
  }

  /// Returns how many vectors of `size` the array holds.
  template <class Array>
  std::int64_t check(const char* name, const Array& array, std::int64_t size) const {
    check_place(name, array);
    if (type_of(array.dtype()) != type)
      raise(PyExc_TypeError, std::string(name) + " has another type than A");
    if (array.ndim() < 1 || array.ndim() > 2 || array.shape_ptr()[0] != size) {
      raise(PyExc_ValueError, std::string(name) + " must have " + std::to_string(size) +
                                  " rows, and one or two dimensions");
    }
    return array.ndim() == 1 ? 1 : array.shape_ptr()[1];
  }

  [[nodiscard]] std::int64_t check_pair(const char* in_name, const In& in, std::int64_t in_size,
                                        const char* out_name, const Out& out,
                                        std::int64_t out_size) const {
    const std::int64_t count = check(in_name, in, in_size);
    if (check(out_name, out, out_size) != count)
      raise(PyExc_ValueError,
            std::string(in_name) + " and " + out_name + " differ in their columns");
    return count;
  }

  int device;
  std::int64_t rows;
  std::int64_t cols;
  weft_type type;
};

struct Matrix {
  static Matrix view(const Space& space, std::int64_t rows, std::int64_t cols, const In& offsets,
                     const In& columns, const In& values) {
    const Operands operands{space.device, rows, cols, type_of(values.dtype())};
    const auto indices = [&](const In& array) {
      operands.check_place("an array of indices", array);
      if (array.dtype() != nb::dtype<std::int32_t>() && array.dtype() != nb::dtype<std::int64_t>())
        raise(PyExc_TypeError, "indices must be int32 or int64");
      return weft_indices{array.data(), array.dtype().bits};
    };
    operands.check_place("the values", values);
    if (size_of(offsets) != rows + 1 || columns.size() != values.size())
      raise(PyExc_ValueError,
            "the sizes of A's arrays disagree with each other, or with its shape");
    const weft_indices starts = indices(offsets), places = indices(columns);
    return {operands, {offsets, columns, values}, made(weft_matrix_destroy, [&](weft_matrix** A) {
              return weft_matrix_view_csr(space.handle.get(), rows, cols, size_of(values), starts,
                                          places, 0, operands.type, values.data(), A);
            })};
  }

  [[nodiscard]] Matrix tuned() const {
    return {operands, {}, made(weft_matrix_destroy, [&](weft_matrix** A) {
              return weft_matrix_tune(handle.get(), A);
            })};
  }

  void multiply(const In& x, const Out& y) const {
    const std::int64_t count = operands.check_pair("x", x, operands.cols, "y", y, operands.rows);
    run([&] { return weft_multiply(nullptr, handle.get(), count, x.data(), nullptr, y.data()); });
  }

  Operands operands;
  std::vector<In> viewed;
  std::shared_ptr<weft_matrix> handle;
};

/// The C hints, and a monitor that lets Ctrl-C through. A solver keeps it alive.
class Hints {
 public:
  /// The coordinates come transposed, so that each node's are contiguous.
  Hints(const Matrix& A, std::optional<In> coordinates, std::optional<In> near_null_space,
        std::optional<In> null_space, bool constant_null_space, std::int64_t interval)
      : arrays_{std::move(coordinates), std::move(near_null_space), std::move(null_space)} {
    const Operands& like = A.operands;
    if (const auto& nodes = arrays_[0]) {
      like.check_place("coordinates", *nodes);
      if (nodes->ndim() != 2 || nodes->dtype() != nb::dtype<double>() ||
          size_of(*nodes) != like.rows)
        raise(PyExc_ValueError,
              "coordinates must have a row for each node, and a column for each of its unknowns");
      c.axes = nodes->shape_ptr()[0];
      c.coordinates = static_cast<const double*>(nodes->data());
    }
    if (const auto& vectors = arrays_[1]) {
      c.near_null_count = like.check("near_null_space", *vectors, like.rows);
      c.near_null_space = vectors->data();
    }
    if (const auto& vectors = arrays_[2]) {
      c.null_count = like.check("null_space", *vectors, like.cols);
      c.null_space = vectors->data();
    }
    c.constant_null_space = constant_null_space ? 1 : 0;
    c.monitor = goes_on;
    c.context = this;
    c.monitor_interval = interval;
  }
  Hints(const Hints&) = delete;
  Hints& operator=(const Hints&) = delete;
  ~Hints() = default;

  weft_hints c{};

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL may have to wait for another thread, so it does that only now and then.
  static int goes_on(std::int64_t /*iterations*/, double /*residual*/, void* context) {
    Clock::time_point& checked = static_cast<Hints*>(context)->checked_;
    if (Clock::now() - checked < std::chrono::milliseconds(50)) return 1;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) return 0;
    checked = Clock::now();
    return 1;
  }

  // NOLINTNEXTLINE(modernize-use-default-member-init): it takes the parameters
  std::optional<In> arrays_[3];
  Clock::time_point checked_ = Clock::now();
};

nb::tuple to_python(const weft_result& r) {
  return nb::make_tuple(r.converged != 0, r.iterations, r.residual, r.inconsistency, r.status,
                        r.solver, r.precond, r.reason, r.advice);
}

/// Returns a result for each column of `solve(count, B, X, results)`.
template <class Solve>
nb::list solved(const Operands& like, const In& b, const Out& x, const Solve& solve) {
  const std::int64_t count = like.check_pair("b", b, like.rows, "x0", x, like.cols);
  std::vector<weft_result> results(static_cast<std::size_t>(count));
  run([&] { return solve(count, b.data(), x.data(), results.data()); });
  nb::list found;
  for (const weft_result& result : results) found.append(to_python(result));
  return found;
}

struct Solver {
  Solver(const Matrix& A, const std::string& options, const Hints& hints)
      : operands(A.operands), handle(made(weft_solver_destroy, [&](weft_solver** solver) {
          return weft_solver_create(A.handle.get(), options.c_str(), &hints.c, solver);
        })) {}

  [[nodiscard]] nb::list solve(const In& b, const Out& x) const {
    return solved(operands, b, x,
                  [&](auto... rest) { return weft_solver_solve(handle.get(), rest...); });
  }
  void update_values(const Matrix& A) const {
    run([&] { return weft_solver_update_values(handle.get(), A.handle.get()); });
  }

  Operands operands;
  Owner<weft_solver> handle;
};

struct Preconditioner {
  Preconditioner(const Matrix& A, const std::string& options, const Hints& hints)
      : operands(A.operands),
        handle(made(weft_preconditioner_destroy, [&](weft_preconditioner** M) {
          return weft_preconditioner_create(A.handle.get(), options.c_str(), &hints.c, M);
        })) {}

  void apply(const In& r, const Out& z) const {
    const std::int64_t count = operands.check_pair("r", r, operands.rows, "z", z, operands.rows);
    const std::int64_t pitch = operands.rows * static_cast<std::int64_t>(r.itemsize());
    for (std::int64_t k = 0; k < count; ++k) {
      run([&] {
        return weft_preconditioner_apply(handle.get(),
                                         static_cast<const char*>(r.data()) + k * pitch,
                                         static_cast<char*>(z.data()) + k * pitch);
      });
    }
  }
  void update_values(const Matrix& A) const {
    run([&] { return weft_preconditioner_update_values(handle.get(), A.handle.get()); });
  }

  Operands operands;
  Owner<weft_preconditioner> handle;
};

nb::list solve(const Matrix& A, const std::string& options, const Hints& hints, const In& b,
               const Out& x) {
  return solved(A.operands, b, x, [&](auto... rest) {
    return weft_solve(A.handle.get(), options.c_str(), &hints.c, rest...);
  });
}

nb::tuple eigs(const Matrix& A, const Matrix* B, bool largest, const std::string& options,
               const Hints& hints, const Out& X) {
  const std::int64_t count = A.operands.check("the eigenvectors", X, A.operands.rows);
  std::vector<double> values(static_cast<std::size_t>(count));
  weft_result result{};
  run([&] {
    return weft_eigs(A.handle.get(), B != nullptr ? B->handle.get() : nullptr, largest ? 1 : 0,
                     options.c_str(), &hints.c, count, values.data(), X.data(), &result);
  });
  nb::list found;
  for (const double value : values) found.append(value);
  return nb::make_tuple(found, to_python(result));
}

}  // namespace

NB_MODULE(_core, module) {
  // A converted array would be a temporary, whose changes nobody sees.
  const auto exact = [] { return nb::arg().noconvert(); };
  const auto optional = [] { return nb::arg().noconvert().none(); };
  module.def("version", weft_version);
  nb::class_<Space>(module, "Space")
      .def(nb::init<const std::string&, int, std::uintptr_t>())
      .def("fence",
           [](const Space& space) { run([&] { return weft_space_fence(space.handle.get()); }); });
  nb::class_<Matrix>(module, "Matrix")
      .def_static("view", Matrix::view, exact(), nb::arg(), nb::arg(), exact(), exact(), exact())
      .def("tuned", &Matrix::tuned)
      .def("multiply", &Matrix::multiply, exact(), exact());
  using Maybe = std::optional<In>;
  nb::class_<Hints>(module, "Hints")
      .def(nb::init<const Matrix&, Maybe, Maybe, Maybe, bool, std::int64_t>(), exact(), optional(),
           optional(), optional(), nb::arg(), nb::arg());
  nb::class_<Solver>(module, "Solver")
      .def(nb::init<const Matrix&, const std::string&, const Hints&>(), nb::keep_alive<1, 4>())
      .def("solve", &Solver::solve, exact(), exact())
      .def("update_values", &Solver::update_values);
  nb::class_<Preconditioner>(module, "Preconditioner")
      .def(nb::init<const Matrix&, const std::string&, const Hints&>())
      .def("apply", &Preconditioner::apply, exact(), exact())
      .def("update_values", &Preconditioner::update_values);
  module.def(
      "keep_alive", [](nb::handle /*holder*/, nb::handle /*held*/) {}, nb::arg(), nb::arg().none(),
      nb::keep_alive<1, 2>());
  module.def("solve", solve, exact(), nb::arg(), exact(), exact(), exact());
  module.def("eigs", eigs, exact(), nb::arg().none(), nb::arg(), nb::arg(), exact(), exact());
}
