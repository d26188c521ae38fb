// The host's BLAS, loaded on first use. Linking it would map it into every program, and start its
// threads there.
#include <dlfcn.h>
#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/generic/dense/blas_form.hpp>
#include <weft/impl/serial/dense/blas_gate.hpp>
#include <weft/impl/serial/dense/product.hpp>

namespace weft::detail::serial {
namespace {

/// Opens a colon-separated list of libraries in link order: the BLAS, and then its dependencies.
/// Returns the BLAS, or null if one of them can't be opened.
void* open_files(const char* list) {
  std::istringstream names(list);
  std::vector<std::string> files;
  for (std::string file; std::getline(names, file, ':');) files.push_back(file);
  if (files.empty()) return nullptr;
  for (; files.size() > 1; files.pop_back()) {
    if (dlopen(files.back().c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr) return nullptr;
  }
  return dlopen(files.front().c_str(), RTLD_LAZY);
}

/// Null if there is no BLAS, or with `WEFT_BLAS=0`.
void* open_library() {
  const char* named = std::getenv("WEFT_BLAS");
  if (named == nullptr || *named == '\0') return open_files(WEFT_BLAS_FILES);
  if (std::string_view(named) == "0") return nullptr;
  void* library = open_files(named);
  if (library == nullptr) {
    fail<ArgumentError>("WEFT_BLAS: can't load ", named, " (", dlerror(), ")");
  }
  return library;
}

void* library() {
  static void* const once = open_library();
  return once;
}

/// A fork waits for the calls under way, so that the child finds none of the library's locks held.
BlasGate& gate() {
  static BlasGate& once = *new BlasGate(library());  // destructors at exit may still need it
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { once.close(); }, [] { once.open(); }, [] { once.open(); });
  return once;
}

/// An integer that reads the same in 32 bits and, on a little-endian machine, in 64.
struct alignas(8) Integer {
  Integer(std::int64_t value) : low(static_cast<std::int32_t>(value)) {}
  std::int32_t low;
  std::int32_t high = 0;
};

/// The Fortran interface, which every BLAS has. It takes every argument by address, so `Integer`
/// serves for either integer width. The length of each character argument follows at the end.
/// Neither routine returns a value.
template <class T>
struct Routines {
  using Char = const char&;
  using Int = const Integer&;
  using Gemv = void(Char, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*, Int,
                    std::size_t);
  using Gemm = void(Char, Char, Int, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*,
                    Int, std::size_t, std::size_t);

  static void* find(const char* name) {
    const char* type = sizeof(RealOf<T>) == 4 ? (Real<T> ? "s" : "c") : (Real<T> ? "d" : "z");
    const std::string symbol = message(type, name, "_");
    void* found = dlsym(library(), symbol.c_str());
    if (found == nullptr) {
      fail<ArgumentError>("the BLAS has no ", symbol, "; set WEFT_BLAS to one that has, or to 0");
    }
    return found;
  }

  Gemv* gemv = reinterpret_cast<Gemv*>(find("gemv"));
  Gemm* gemm = reinterpret_cast<Gemm*>(find("gemm"));
};

char letter(BlasOp op) { return "NTC"[static_cast<int>(op)]; }

}  // namespace

int blas_callers() { return library() == nullptr ? 0 : gate().width(); }

template <class T>
void blas_multiply(const DenseProduct<T>& product) {
  static const Routines<T> blas;
  const auto& [alpha, A, B, beta, C] = product;
  const BlasMatrix a = blas_matrix(A);
  const BlasGate::Pass pass(gate());

  if (is_gemv(product)) {
    // Some versions clear y by multiplying it, which keeps a NaN.
    for (std::int64_t i = 0; beta.value == T{} && i < C.rows; ++i) *C.at(i, 0) = T{};
    blas.gemv(letter(a.op), a.rows, a.cols, alpha.value, A.data, a.leading, B.data, B.row_stride,
              beta.value, C.data, C.row_stride, 1);
  } else {
    const BlasMatrix b = blas_matrix(B);
    blas.gemm(letter(a.op), letter(b.op), C.rows, C.cols, A.cols, alpha.value, A.data, a.leading,
              B.data, b.leading, beta.value, C.data, blas_matrix(C).leading, 1, 1);
  }
}

template void blas_multiply(const DenseProduct<float>&);
template void blas_multiply(const DenseProduct<double>&);
template void blas_multiply(const DenseProduct<Complex<float>>&);
template void blas_multiply(const DenseProduct<Complex<double>>&);

}  // namespace weft::detail::serial
