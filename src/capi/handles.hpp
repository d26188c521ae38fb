// What the C interface's handles are. Each hides a value type and a space behind virtual calls.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <weft/weft.h>
#include <weft/distributed/detail/ranges.hpp>
#include <weft/eigen/options.hpp>
#include <weft/solver/options.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/openmp.hpp>
#include <weft/space/serial.hpp>

struct weft_space {
  std::variant<
#if WEFT_HAS_OPENMP
      weft::OpenMP,
#endif
      weft::Serial
#if WEFT_HAS_CUDA
      ,
      weft::Cuda
#endif
      >
      held;
};

namespace weft::capi {

/// A handle that may be distributed.
struct Collective {
  /// Returns `work()`, unless it threw on any rank.
  template <class Work>
  auto together(const Work& work) const {  // NOLINT(modernize-use-nodiscard): it may be void
    return detail::distributed::together(ranks ? &*ranks : nullptr, work);
  }

  std::optional<detail::distributed::Ranges> ranks;
};

}  // namespace weft::capi

/// What a solver is made for. Only one for many solves copies its matrix.
enum class weft_purpose : std::uint8_t { one_solve, many_solves, preconditioner };

struct weft_solver : weft::capi::Collective {
  virtual ~weft_solver() = default;
  virtual std::vector<weft::SolveResult> solve(std::int64_t count, const void* B, void* X) = 0;
  virtual void precondition(const void* r, void* z) = 0;
  virtual void update_values(const weft_matrix& A) = 0;
};

/// A solver that borrows A while it is set up, and never solves.
struct weft_preconditioner {
  std::unique_ptr<weft_solver> solver;
};

struct weft_matrix : weft::capi::Collective {
  virtual ~weft_matrix() = default;
  virtual void multiply(const void* alpha, std::int64_t count, const void* X, const void* beta,
                        void* Y) const = 0;
  [[nodiscard]] virtual std::unique_ptr<weft_matrix> tuned() const = 0;
  [[nodiscard]] virtual std::unique_ptr<weft_matrix> distributed(
      const weft::detail::distributed::Communicator& comm) const = 0;
  [[nodiscard]] virtual std::unique_ptr<weft_solver> solver(weft::SolverOptions options,
                                                            const weft_hints& hints,
                                                            weft_purpose purpose) const = 0;
  virtual weft::EigenResult eigs(const weft_matrix* B, bool largest,
                                 const weft::SolverOptions& options, const weft_hints& hints,
                                 std::int64_t count, void* X) const = 0;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  weft_type type = WEFT_DOUBLE;
};

struct weft_assembler {
  virtual ~weft_assembler() = default;
  /// Returns a new matrix, or null after overwriting that of a given `A`.
  virtual std::unique_ptr<weft_matrix> assemble(std::int64_t count, weft_type type,
                                                const void* values, weft_matrix* A) const = 0;
  virtual void assemble_vector(std::int64_t count, weft_type type, const void* values,
                               void* b) const = 0;
};

namespace weft::capi {

/// Keeps the text for `weft_last_error`, and returns the status.
weft_status report(weft_status status, std::string_view text) noexcept;
/// The same for the exception that is being handled.
weft_status report_exception() noexcept;

/// Returns the status that `work` returns, if any, or that of its exception.
template <class Work>
weft_status guarded(const Work& work) noexcept try {
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return WEFT_SUCCESS;
  } else {
    return work();
  }
} catch (...) {
  return report_exception();
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) detail::fail<ArgumentError>(name, " is NULL");
  return *pointer;
}

/// Sets `*out` to the handle that `make` returns, or to null if that throws.
template <class Handle, class Make>
weft_status create(Handle** out, const Make& make) noexcept {
  return guarded([&] {
    given(out, "the pointer for the new handle") = nullptr;
    *out = make().release();
  });
}

template <class Use>
auto on_space(const weft_space* space, const Use& use) {
  return std::visit(use, (space != nullptr ? *space : weft_space{}).held);
}

/// Returns `use(T{})` for that type.
template <class Use>
auto on_type(weft_type type, const Use& use) {
  switch (type) {
    case WEFT_FLOAT: return use(float{});
    case WEFT_DOUBLE: return use(double{});
    case WEFT_COMPLEX_FLOAT: return use(Complex<float>{});
    case WEFT_COMPLEX_DOUBLE: return use(Complex<double>{});
  }
  detail::fail<ArgumentError>("the type is ", static_cast<int>(type), ", which is no weft_type");
}

}  // namespace weft::capi
