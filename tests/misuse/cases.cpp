// Mistakes of type, each with words of the static_assert that it must meet.
#include <utility>

#include <weft/weft.hpp>
#ifdef WEFT_TEST_KOKKOS
#include <weft/kokkos.hpp>
#endif

#ifdef WEFT_TEST_MPI
#include <weft/mpi.hpp>
#endif

#ifdef WEFT_MISUSE
#define SAYS(text) _Pragma(#text)
#define MISUSE(text, ...) SAYS(message text) __VA_ARGS__
#else
#define MISUSE(text, ...)
#endif

namespace misuse {

template <class T, class Space = weft::Serial>
using Vector = weft::Vector<T, Space>;

extern Vector<double> x, y;
extern Vector<float> singles;
extern Vector<int> integers;
extern Vector<weft::Complex<double>> z;
extern weft::CsrMatrix<double, weft::Serial> A;
extern weft::Scalar<float, weft::Serial> single;

extern weft::Array<double, 3, weft::Serial> matrices;

void on_the_host() {
  MISUSE("pivots and statuses are int", weft::batched_cholesky(matrices, x));
  MISUSE("hold different types", weft::axpy(1, singles, y));
  MISUSE("the output is read-only", weft::fill(std::as_const(x), 1));
  MISUSE("takes float, double, or weft::Complex", weft::scale(2, integers));
  MISUSE("complex only for complex", weft::scale(weft::Complex<double>(0, 1), x));
  MISUSE("a Scalar factor must hold", weft::scale(single, x));
  MISUSE("the result must be a writable Scalar", weft::dot(x, y, single));
  MISUSE("have no order", (void)weft::max(z));
  MISUSE("would drop a part", weft::copy(z, x));
  MISUSE("indices and offsets are int32_t or int64_t", weft::gather(x, singles, y));
  MISUSE("keys are float", weft::sort(z));
  MISUSE("would cut the elements", (void)weft::reduce(x, weft::Sum<int>{}));
  MISUSE("for read-only elements", Vector<const double> read_only);
  MISUSE("an array has 1 to 6 axes", (void)sizeof(weft::ArrayView<double, 7, weft::Serial>));
  MISUSE("a matrix holds float", weft::CsrMatrix<int, weft::Serial> of_integers);
  MISUSE("Index and Offset are", weft::CsrMatrix<double, weft::Serial, std::int64_t, int> narrow);
  MISUSE("the vectors must hold the matrix", weft::spmv(A, singles, singles));
  MISUSE("A and M are matrices, or are called", weft::cg(A, x, y, 3));
  MISUSE("takes its objects over", weft::release_after(weft::Serial{}, x));
}

#if WEFT_HAS_CUDA
extern Vector<double, weft::Cuda> far;

void across_spaces() {
  MISUSE("on different spaces", weft::axpy(1, x, far));
  MISUSE("these elements are on a device", far[0] = 1);
  MISUSE("move data to another memory", (void)far.view().on(weft::Serial{}));
  MISUSE("this call needs nvcc", weft::for_each(far.space(), 1, [](std::int64_t) {}));
}
#endif

#ifdef WEFT_TEST_KOKKOS
/// Memory that no execution space reaches.
struct Remote {
  using memory_space = Remote;
  using execution_space = Kokkos::DefaultExecutionSpace;
  using device_type = Kokkos::Device<execution_space, Remote>;
  using size_type = std::size_t;
};
extern Kokkos::View<double*, Remote, Kokkos::MemoryTraits<Kokkos::Unmanaged>> remote;

void with_kokkos() { MISUSE("reach the View", (void)weft::view_of(weft::KokkosSpace<>{}, remote)); }
#endif

#ifdef WEFT_TEST_MPI
extern weft::DistributedMatrix<double, weft::Serial> spread;

void with_mpi() {
  MISUSE("write local_preconditioner", weft::Ilu0 M(spread));
  MISUSE("M works on this rank", weft::cg(spread, x, y, spread));
  const auto twice = [](auto in, auto out) { weft::axpby(2, in, 0, out); };
  const weft::DistributedOperator callable(spread.partition(), twice);
  MISUSE("std::ref would hide the partition", weft::cg(std::cref(callable), x, y));
  MISUSE("a LinearOperator would hide the partition",
         weft::LinearOperator<double, weft::Serial>{callable});
  MISUSE("lsmr doesn't run over ranks", weft::lsmr(callable, callable, x, y));
  MISUSE("if M is distributed", weft::cg(twice, x, y, callable));
}
#endif

}  // namespace misuse
