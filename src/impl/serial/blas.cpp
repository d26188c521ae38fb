// The host's BLAS, loaded on first use. Linking it would make it a dependency of every build, and
// would start its threads in every program.
#include <dlfcn.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/generic/blas_form.hpp>
#include <weft/impl/serial/dense_product.hpp>

namespace weft::detail::serial {
namespace {

template <class Function>
Function* find(void* library, const std::string& symbol) {
  return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, symbol.c_str()));
}

/// Null if there is none, or none is wanted. By default only OpenBLAS is tried: its threads can be
/// held back, and the reference BLAS is slower than our own loops.
void* open_library() {
  const char* named = std::getenv("WEFT_BLAS");
  if (named == nullptr || *named == '\0') return dlopen("libopenblas.so.0", RTLD_NOW);
  if (std::string_view(named) == "0") return nullptr;
  void* library = dlopen(named, RTLD_NOW);
  if (library == nullptr) {
    fail<ArgumentError>("WEFT_BLAS: can't load ", named, " (", dlerror(), ")");
  }
  return library;
}

void* library() {
  static void* const once = open_library();
  return once;
}

/// CBLAS, with 32-bit integers. It takes real factors by value and complex ones by address.
template <class T>
struct Cblas {
  using Factor = std::conditional_t<Real<T>, T, const T*>;
  using Gemv = void(int, int, int, int, Factor, const T*, int, const T*, int, Factor, T*, int);
  using Gemm = void(int, int, int, int, int, int, Factor, const T*, int, const T*, int, Factor, T*,
                    int);
  static constexpr int column_major = 102;

  static int code(BlasOp op) { return 111 + static_cast<int>(op); }
  static Factor factor(const Coefficient<T>& coefficient) {
    if constexpr (Real<T>) {
      return coefficient.value;
    } else {
      return &coefficient.value;
    }
  }

  template <class Function>
  static Function* routine(const char* name) {
    const char* type = sizeof(RealOf<T>) == 4 ? (Real<T> ? "s" : "c") : (Real<T> ? "d" : "z");
    const std::string symbol = message("cblas_", type, name);
    auto* found = find<Function>(library(), symbol);
    if (found == nullptr) {
      fail<ArgumentError>("the BLAS has no ", symbol, "; set WEFT_BLAS to one that has, or to 0");
    }
    return found;
  }

  Gemv* gemv = routine<Gemv>("gemv");
  Gemm* gemm = routine<Gemm>("gemm");
};

/// Keeps OpenBLAS on the calling thread while this lives, and then gives the application its own
/// setting back. Built on OpenMP, it follows each thread's setting; otherwise one for all threads.
class OneThread {
 public:
  OneThread() {
    const std::lock_guard lock(mutex);
    if (setting().set != nullptr && holders().count++ == 0) {
      holders().saved = setting().get();
      setting().set(1);
    }
  }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() {
    const std::lock_guard lock(mutex);
    if (setting().set != nullptr && --holders().count == 0) setting().set(holders().saved);
  }

 private:
  struct Setting {
    int (*kind)() = find<int()>(library(), "openblas_get_parallel");
    bool is_openmp = kind != nullptr && kind() == 2;
    int (*get)() = find<int()>(library(),
                               is_openmp ? "omp_get_max_threads" : "openblas_get_num_threads");
    void (*set)(int) = find<void(int)>(library(), is_openmp ? "omp_set_num_threads"
                                                            : "openblas_set_num_threads");
  };
  struct Holders {
    int count = 0;
    int saved = 0;
  };

  static const Setting& setting() {
    static const Setting once;
    return once;
  }
  static Holders& holders() {
    static Holders everywhere;
    thread_local Holders here;
    return setting().is_openmp ? here : everywhere;
  }

  static inline std::mutex mutex;
};

/// OpenBLAS has buffers for as many callers as it was built for, and says how many that is.
int count_callers() {
  if (library() == nullptr) return 0;
  constexpr std::string_view key = "MAX_THREADS=";
  auto* configuration = find<const char*()>(library(), "openblas_get_config");
  const std::string text = configuration == nullptr ? "" : configuration();
  const std::size_t place = text.find(key);
  if (place == std::string::npos) return std::numeric_limits<int>::max();
  return std::max(1, std::atoi(text.c_str() + place + key.size()));
}

}  // namespace

int blas_callers() {
  static const int once = count_callers();
  return once;
}

template <class T>
void blas_multiply(const DenseProduct<T>& product) {
  using Api = Cblas<T>;
  static const Api api;
  const auto narrow = [](std::int64_t size) { return static_cast<int>(size); };
  const auto& [alpha, A, B, beta, C] = product;
  const BlasMatrix a = blas_matrix(A);
  const OneThread one_thread;

  if (is_gemv(product)) {
    // Some versions clear y by multiplying it, which keeps a NaN.
    for (std::int64_t i = 0; beta.value == T{} && i < C.rows; ++i) *C.at(i, 0) = T{};
    api.gemv(Api::column_major, Api::code(a.op), narrow(a.rows), narrow(a.cols), Api::factor(alpha),
             A.data, narrow(a.leading), B.data, narrow(B.row_stride), Api::factor(beta), C.data,
             narrow(C.row_stride));
  } else {
    const BlasMatrix b = blas_matrix(B);
    api.gemm(Api::column_major, Api::code(a.op), Api::code(b.op), narrow(C.rows), narrow(C.cols),
             narrow(A.cols), Api::factor(alpha), A.data, narrow(a.leading), B.data,
             narrow(b.leading), Api::factor(beta), C.data, narrow(blas_matrix(C).leading));
  }
}

template void blas_multiply(const DenseProduct<float>&);
template void blas_multiply(const DenseProduct<double>&);
template void blas_multiply(const DenseProduct<Complex<float>>&);
template void blas_multiply(const DenseProduct<Complex<double>>&);

}  // namespace weft::detail::serial
