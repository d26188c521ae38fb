#include <weft/impl/serial/dense/lapack.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/minmax.hpp>
#include <weft/impl/serial/dense/fortran.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail::serial {
namespace {

using Length = std::size_t;
using Integers = std::int64_t*;  // with room for either width

template <class T>
struct Lapack {
  using R = RealOf<T>;
  using Getrf = void(Int, Int, T*, Int, Integers, Integer&);
  using Getrs = void(Char, Int, Int, T*, Int, Integers, T*, Int, Integer&, Length);
  using Potrf = void(Char, Int, T*, Int, Integer&, Length);
  using Potrs = void(Char, Int, Int, T*, Int, T*, Int, Integer&, Length);
  using Syevd = void(Char, Char, Int, T*, Int, R*, T*, Int, Integers, Int, Integer&, Length,
                     Length);
  using Heevd = void(Char, Char, Int, T*, Int, R*, T*, Int, R*, Int, Integers, Int, Integer&,
                     Length, Length);

  template <class Routine>
  static Routine* find(const char* name) {
    return routine<Routine, T>(lapack_library(), name);
  }

  static void eigenpairs(const char* op, const LapackCall<T>& call, Integer& info) {
    // The documented minima, with room for the blocked reduction to a tridiagonal matrix.
    const std::int64_t n = call.n, reals = 2 * n * n + 6 * n + 1, integers = 5 * n + 3;
    const std::int64_t values = (Real<T> ? reals : n * n + 2 * n) + 64 * (n + 65);
    if (max(values, reals) > std::numeric_limits<std::int32_t>::max())
      fail<LimitError>(op, ": LAPACK can't index the work space for ", n, " rows");
    const Buffer<T, Serial> work(op, {}, values);
    const Buffer<std::int64_t, Serial> indices(op, {}, integers);
    if constexpr (Real<T>) {
      find<Syevd>("syevd")('V', 'L', n, call.A, n, call.values, work.data(), values, indices.data(),
                           integers, info, 1, 1);
    } else {
      const Buffer<R, Serial> real_work(op, {}, reals);
      find<Heevd>("heevd")('V', 'L', n, call.A, n, call.values, work.data(), values,
                           real_work.data(), reals, indices.data(), integers, info, 1, 1);
    }
  }

  static void run(const char* op, const LapackCall<T>& call, Integer& info) {
    using Routine = typename LapackCall<T>::Routine;
    const std::int64_t n = call.n;
    switch (call.routine) {
      case Routine::getrf: return find<Getrf>("getrf")(n, n, call.A, n, call.pivots, info);
      case Routine::getrs:
        return find<Getrs>("getrs")('N', n, call.sides, call.A, n, call.pivots, call.B, n, info, 1);
      case Routine::potrf: return find<Potrf>("potrf")('L', n, call.A, n, info, 1);
      case Routine::potrs:
        return find<Potrs>("potrs")('L', n, call.sides, call.A, n, call.B, n, info, 1);
      case Routine::heevd: return eigenpairs(op, call, info);
    }
  }
};

}  // namespace

template <class T>
std::int64_t lapack(const char* op, const LapackCall<T>& call, int threads) {
  if (lapack_library() == nullptr || blas_library() == nullptr) {
    fail<ArgumentError>(op,
                        ": there is no LAPACK. Install one, such as libopenblas-dev, before you ",
                        "build weft, or name its file in WEFT_BLAS");
  }
  if (call.sides > std::numeric_limits<std::int32_t>::max())
    fail<LimitError>(op, ": LAPACK can't index ", call.sides, " right-hand sides");
  const BlasGate::Pass pass(blas_gate(), threads);
  Integer info = 0;
  Lapack<T>::run(op, call, info);
  return info.low;
}

template std::int64_t lapack(const char*, const LapackCall<float>&, int);
template std::int64_t lapack(const char*, const LapackCall<double>&, int);
template std::int64_t lapack(const char*, const LapackCall<Complex<float>>&, int);
template std::int64_t lapack(const char*, const LapackCall<Complex<double>>&, int);

}  // namespace weft::detail::serial
