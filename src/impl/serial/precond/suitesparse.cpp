#include <weft/impl/serial/precond/suitesparse.hpp>

#include <cholmod.h>
#include <dlfcn.h>
#include <umfpack.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include <weft/impl/serial/dense/fortran.hpp>

namespace weft::detail::serial {
namespace {

/// UMFPACK, through which CHOLMOD, their BLAS and their OpenMP are found too. It may be null.
void* suitesparse() {
  static void* const once = dlopen(
      message(WEFT_SUITESPARSE_DIR "/libumfpack.so.", UMFPACK_MAIN_VERSION).c_str(), RTLD_LAZY);
  return once;
}

template <class Function>
Function* symbol(const char* name) {
  void* found = dlsym(suitesparse(), name);
  if (found == nullptr) fail<ArgumentError>("DirectSolver: this SuiteSparse has no ", name);
  return reinterpret_cast<Function*>(found);
}
#define WEFT_LOADED(function) symbol<decltype(function)>(#function)

/// While it lives, SuiteSparse and its BLAS run on the calling thread alone.
class OneThread {
 public:
  OneThread() : pass_(gate()), levels_(exchange_levels(0)) {}
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { exchange_levels(levels_); }

 private:
  static BlasGate& gate() {
    static BlasGate& once = blas_gate_of(suitesparse());
    return once;
  }

  /// Sets how deep this thread's parallel regions may go, and returns the previous setting.
  static int exchange_levels(int levels) {
    void* get = dlsym(suitesparse(), "omp_get_max_active_levels");
    if (get == nullptr) return 0;
    const int before = reinterpret_cast<int (*)()>(get)();
    reinterpret_cast<void (*)(int)>(dlsym(suitesparse(), "omp_set_max_active_levels"))(levels);
    return before;
  }

  BlasGate::Pass pass_;
  int levels_;
};

/// Both libraries report an error by a negative status.
void check_status(const char* library, std::int64_t status, int out_of_memory) {
  if (status == out_of_memory)
    fail<OutOfMemoryError>("DirectSolver: ", library, " ran out of host memory");
  if (status < 0) fail<LimitError>("DirectSolver: ", library, " failed with status ", status);
}

class Cholmod final : public Factorisation {
 public:
  explicit Cholmod(const CscArrays& A) {
    A_.nrow = A_.ncol = static_cast<std::size_t>(A.size);
    A_.nzmax = static_cast<std::size_t>(A.offsets[A.size]);
    A_.p = const_cast<std::int64_t*>(A.offsets);
    A_.i = const_cast<std::int64_t*>(A.rows);
    A_.x = const_cast<double*>(A.values);
    A_.stype = 1;
    A_.itype = CHOLMOD_LONG;
    A_.xtype = A.is_complex ? CHOLMOD_COMPLEX : CHOLMOD_REAL;
    A_.dtype = CHOLMOD_DOUBLE;
    A_.sorted = A_.packed = 1;
    WEFT_LOADED(cholmod_l_start)(&common_);
    common_.print = 0;
    common_.useGPU = 0;
    common_.final_ll = 1;  // L D L' would go on past a negative pivot
    common_.quick_return_if_not_posdef = 1;
    // METIS would reseed the program's rand().
    common_.nmethods = 1;
    common_.method[0].ordering = CHOLMOD_AMD;
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;
  ~Cholmod() override {
    free_factor_(&L_, &common_);
    finish_(&common_);
  }

  void analyse() {
    L_ = WEFT_LOADED(cholmod_l_analyze)(&A_, &common_);
    check();
    entries = common_.lnz;
    flops = common_.fl;
  }

  std::optional<std::int64_t> factorise() override {
    const OneThread alone;
    WEFT_LOADED(cholmod_l_factorize)(&A_, L_, &common_);
    check();
    if (common_.status != CHOLMOD_NOT_POSDEF) return {};
    return static_cast<const std::int64_t*>(L_->Perm)[L_->minor];
  }

  void solve(double* x, bool /*adjoint*/) override {
    const OneThread alone;
    cholmod_dense b{A_.nrow, 1, A_.nrow, A_.nrow, x, nullptr, A_.xtype, A_.dtype};
    cholmod_dense* found = WEFT_LOADED(cholmod_l_solve)(CHOLMOD_A, L_, &b, &common_);
    check();
    std::copy_n(static_cast<double*>(found->x), A_.nrow * (A_.xtype == CHOLMOD_REAL ? 1 : 2), x);
    WEFT_LOADED(cholmod_l_free_dense)(&found, &common_);
  }

 private:
  void check() const { check_status("CHOLMOD", common_.status, CHOLMOD_OUT_OF_MEMORY); }

  decltype(cholmod_l_free_factor)* free_factor_ = WEFT_LOADED(cholmod_l_free_factor);
  decltype(cholmod_l_finish)* finish_ = WEFT_LOADED(cholmod_l_finish);
  cholmod_common common_{};
  cholmod_sparse A_{};
  cholmod_factor* L_ = nullptr;
};

/// A null imaginary array tells UMFPACK that the parts are interleaved.
class Umfpack final : public Factorisation {
 public:
  explicit Umfpack(const CscArrays& A) : A_(A) {
    WEFT_LOADED(umfpack_dl_defaults)(control_);
    control_[UMFPACK_IRSTEP] = 0;  // the Krylov method refines
    control_[UMFPACK_SCALE] = UMFPACK_SCALE_NONE;
    control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_AMD;
  }
  Umfpack(const Umfpack&) = delete;
  Umfpack& operator=(const Umfpack&) = delete;
  ~Umfpack() override {
    free_symbolic_(&symbolic_);
    free_numeric_(&numeric_);
  }

  void analyse() {
    double info[UMFPACK_INFO];
    const auto [n, offsets, rows, values, is_complex] = A_;
    check(is_complex ? WEFT_LOADED(umfpack_zl_symbolic)(n, n, offsets, rows, values, nullptr,
                                                        &symbolic_, control_, info)
                     : WEFT_LOADED(umfpack_dl_symbolic)(n, n, offsets, rows, values, &symbolic_,
                                                        control_, info));
    const bool is_symmetric = info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC &&
                              info[UMFPACK_SYMMETRIC_LUNZ] >= 0;
    entries = is_symmetric ? info[UMFPACK_SYMMETRIC_LUNZ]
                           : info[UMFPACK_LNZ_ESTIMATE] + info[UMFPACK_UNZ_ESTIMATE];
    flops = info[is_symmetric ? UMFPACK_SYMMETRIC_FLOPS : UMFPACK_FLOPS_ESTIMATE];
  }

  std::optional<std::int64_t> factorise() override {
    const OneThread alone;
    const std::int64_t status =
        A_.is_complex ? WEFT_LOADED(umfpack_zl_numeric)(A_.offsets, A_.rows, A_.values, nullptr,
                                                        symbolic_, &numeric_, control_, nullptr)
                      : WEFT_LOADED(umfpack_dl_numeric)(A_.offsets, A_.rows, A_.values, symbolic_,
                                                        &numeric_, control_, nullptr);
    check(status);
    free_symbolic_(&symbolic_);
    if (status != UMFPACK_WARNING_singular_matrix) return {};
    return zero_pivot();
  }

  void solve(double* x, bool adjoint) override {
    const std::vector<double> b(x, x + A_.size * (A_.is_complex ? 2 : 1));
    const int system = adjoint ? UMFPACK_At : UMFPACK_A;
    check(A_.is_complex ? WEFT_LOADED(umfpack_zl_solve)(system, nullptr, nullptr, nullptr, nullptr,
                                                        x, nullptr, b.data(), nullptr, numeric_,
                                                        control_, nullptr)
                        : WEFT_LOADED(umfpack_dl_solve)(system, nullptr, nullptr, nullptr, x,
                                                        b.data(), numeric_, control_, nullptr));
  }

 private:
  [[nodiscard]] std::int64_t zero_pivot() const {
    const auto n = static_cast<std::size_t>(A_.size);
    std::vector<std::int64_t> columns(n);
    std::vector<double> real(n), imaginary(n);
    constexpr std::nullptr_t no = nullptr;
    check(A_.is_complex
              ? WEFT_LOADED(umfpack_zl_get_numeric)(no, no, no, no, no, no, no, no, no,
                                                    columns.data(), real.data(), imaginary.data(),
                                                    no, no, numeric_)
              : WEFT_LOADED(umfpack_dl_get_numeric)(no, no, no, no, no, no, no, columns.data(),
                                                    real.data(), no, no, numeric_));
    std::size_t k = 0;
    while (k + 1 < n && (real[k] != 0 || imaginary[k] != 0)) ++k;
    return columns[k];
  }

  static void check(std::int64_t status) {
    check_status("UMFPACK", status, UMFPACK_ERROR_out_of_memory);
  }

  CscArrays A_;
  void (*free_symbolic_)(void**) = A_.is_complex ? WEFT_LOADED(umfpack_zl_free_symbolic)
                                                 : WEFT_LOADED(umfpack_dl_free_symbolic);
  void (*free_numeric_)(void**) = A_.is_complex ? WEFT_LOADED(umfpack_zl_free_numeric)
                                                : WEFT_LOADED(umfpack_dl_free_numeric);
  double control_[UMFPACK_CONTROL]{};
  void* symbolic_ = nullptr;
  void* numeric_ = nullptr;
};

#undef WEFT_LOADED

template <class Library>
std::unique_ptr<Factorisation> analysed_by(const CscArrays& A) {
  auto factorisation = std::make_unique<Library>(A);
  factorisation->analyse();
  return factorisation;
}

}  // namespace

std::unique_ptr<Factorisation> analyse_cholesky(const CscArrays& A) {
  return analysed_by<Cholmod>(A);
}
std::unique_ptr<Factorisation> analyse_lu(const CscArrays& A) { return analysed_by<Umfpack>(A); }

}  // namespace weft::detail::serial

bool weft::has_direct_solver() { return detail::serial::suitesparse() != nullptr; }
