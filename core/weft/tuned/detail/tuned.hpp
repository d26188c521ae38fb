// Declares the operations of `TunedMatrix` that the library compiles.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>

#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/tuned/detail/sliced.hpp>
#include <weft/tuned/detail/stencil.hpp>
#include <weft/tuned/tuning.hpp>

namespace weft {

template <Value T, ExecutionSpace Space>
class TunedMatrix;

namespace detail {

/// Tests force a layout. A matrix that it can't hold still gets a later one of the registry.
enum class Choice : std::uint8_t { best, stencil, sliced };

/// A layout's `Matrix` whose stored type, `T` or `Single<T>`, is known at run time. It may
/// be empty.
template <class T, template <class> class Matrix>
struct AnyPrecision {
  Matrix<void> erased{};
  bool single = false;  // the values are stored in single precision, which holds them exactly

  /// Calls `use` with the typed `Matrix` and returns true, or returns false if empty.
  template <class Use>
  bool visit(const Use& use) const {  // NOLINT(modernize-use-nodiscard): a caller may know
    if (erased.values == nullptr) return false;
    single ? use(erased.template as<Single<T>>()) : use(erased.template as<T>());
    return true;
  }
};

/// A matrix's raw arrays, for a kernel that does the product itself, such as a persistent solver.
/// One of the CSR arrays, `slices` and `stencil` is set. Where `entries` is 0, none can be used.
template <class T>
struct RawRows {
  std::int64_t entries = 0;
  const std::int32_t* offsets = nullptr;
  const std::int32_t* columns = nullptr;
  const T* values = nullptr;
  AnyPrecision<T, sliced::Matrix> slices{};
  AnyPrecision<T, stencil::Matrix> stencil{};

  /// Calls `use` with the matrix and returns true, unless it is CSR.
  template <class Use>
  [[nodiscard]] bool visit_compressed(const Use& use) const {
    return slices.visit(use) || stencil.visit(use);
  }
};

/// The `Rows` of any matrix, or empty ones if it has no such arrays with values of type `T`.
template <class T, class Matrix>
RawRows<T> rows_of([[maybe_unused]] const Matrix& A) {
  if constexpr (std::same_as<T, ValueOf<Matrix>> && Matrix::traits.exposes_rows) {
    return stored_rows(A);
  } else if constexpr (std::convertible_to<const Matrix&, CsrView<const T, SpaceOf<Matrix>>>) {
    return {A.entries(), A.offsets().data(), A.columns().data(), A.values().data()};
  } else {
    return {};
  }
}

/// The part of a tuned matrix that headers see. impl/generic/tuned/state.hpp has the rest.
template <class T, class Space>
struct Tuned {
  virtual ~Tuned() = default;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
};

template <class T, class Space>
struct TunedOps {
  static std::unique_ptr<Tuned<T, Space>> tune(const AnyCsr<T, Space>& A,
                                               const TuneOptions& options, Choice choice);
  static bool update_values(Tuned<T, Space>& tuned, const AnyCsr<T, Space>& A);
  /// `update_values` for an `A` that is known to have the pattern.
  static bool write_values(Tuned<T, Space>& tuned, const AnyCsr<T, Space>& A);
  /// The stored transpose, or null. `store_transpose` builds it from `A` if it is missing.
  static const TunedMatrix<T, Space>* transpose(const Tuned<T, Space>& tuned, bool conjugate);
  static void store_transpose(Tuned<T, Space>& tuned, bool conjugate, const AnyCsr<T, Space>& A);
  static RawRows<T> rows(const Tuned<T, Space>& tuned);
  static TunedDescription describe(const Tuned<T, Space>& tuned);
  static void lend_csr(const Tuned<T, Space>& tuned, CsrUser<T, Space> use);
};

/// A matrix of `Stored` times vectors of `T`.
template <class T, class Space, class Stored>
struct TunedProductOps {
  /// `A` is null for a 0 x 0 matrix.
  static void spmv(const Tuned<Stored, Space>* A, const Spmv<T, Space>& product,
                   const Fusion<T, Space>& fusion);
  static void spmm(const Tuned<Stored, Space>& A, const Spmm<T, Space>& product);
};

}  // namespace detail
}  // namespace weft
