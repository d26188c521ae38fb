// The intermediate results of operations that build a matrix. Their index types are chosen at run
// time, and their values are mostly just gathered, so that one set of kernels serves every type.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/vector.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/space/launch_size.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

/// Owns an array of 32-bit or 64-bit indices, whose width is chosen at run time.
template <class Space>
class IndexArray {
 public:
  explicit IndexArray(Space space) : narrow_(space), wide_(space) {}
  /// Uninitialised, and wide enough for indices up to `most`.
  IndexArray(Space space, std::int64_t size, std::int64_t most) : IndexArray(space) {
    is_wide_ = most > highest<std::int32_t>;
    is_wide_ ? void(wide_ = {space, size, uninitialized})
             : void(narrow_ = {space, size, uninitialized});
  }
  IndexArray(Vector<std::int32_t, Space>&& indices)
      : narrow_(std::move(indices)), wide_(narrow_.space()) {}
  IndexArray(Vector<std::int64_t, Space>&& indices)
      : narrow_(indices.space()), wide_(std::move(indices)), is_wide_(true) {}

  [[nodiscard]] Space space() const { return narrow_.space(); }
  [[nodiscard]] std::int64_t size() const { return narrow_.size() + wide_.size(); }
  [[nodiscard]] AnyIndices view() const {
    return is_wide_ ? footprint(wide_.view()) : footprint(narrow_.view());
  }
  [[nodiscard]] WritableIndices out() { return {view()}; }

  template <IndexType I>
  [[nodiscard]] Vector<I, Space> copy_as() const {
    return is_wide_ ? copy_to<I>(space(), wide_) : copy_to<I>(space(), narrow_);
  }
  template <IndexType I>
  [[nodiscard]] Vector<I, Space> take_as() {
    if (is_wide_ != (sizeof(I) == 8)) return copy_as<I>();
    if constexpr (sizeof(I) == 8) {
      return std::move(wide_);
    } else {
      return std::move(narrow_);
    }
  }

 private:
  Vector<std::int32_t, Space> narrow_;
  Vector<std::int64_t, Space> wide_;
  bool is_wide_ = false;
};

template <class Space>
struct OwnedPattern {
  /// Uninitialised, in the narrowest pair of index types that holds these sizes.
  OwnedPattern(Space space, std::int64_t row_count, std::int64_t col_count, std::int64_t entries)
      : rows(row_count),
        cols(col_count),
        offsets(space, rows + 1, max(max(rows, cols), entries)),
        columns(space, entries, max(rows, cols)) {}
  OwnedPattern(std::int64_t row_count, std::int64_t col_count, IndexArray<Space> row_offsets,
               IndexArray<Space> column_indices)
      : rows(row_count),
        cols(col_count),
        offsets(std::move(row_offsets)),
        columns(std::move(column_indices)) {}

  std::int64_t rows;
  std::int64_t cols;
  IndexArray<Space> offsets;
  IndexArray<Space> columns;

  [[nodiscard]] AnyPattern<Space> view() const {
    return {offsets.space(), rows, cols, offsets.view(), columns.view()};
  }
};

template <class T, class Space>
struct OwnedCsr {
  OwnedPattern<Space> pattern;
  Vector<T, Space> values;

  [[nodiscard]] AnyCsr<T, Space> view() const { return {pattern.view(), values.data()}; }
};

/// A pattern derived from another matrix. Entry `k` takes that matrix's value number `origins[k]`.
template <class Space>
struct DerivedPattern {
  OwnedPattern<Space> pattern;
  IndexArray<Space> origins;
};

/// out[k] = values[origins[k]], with no check. It neither allocates nor waits.
template <class T, class Space>
void gather_by_origins(const char* op, AnyIndices origins, const T* values,
                       VectorView<T, Space> out) {
  GatherOps<Space>::move(op, out.space(), Indexed::source, origins,
                         footprint(values, highest<std::int64_t>), footprint(out));
}

template <class T, class Space>
OwnedCsr<T, Space> gather_values(const char* op, DerivedPattern<Space> derived, const T* values) {
  Vector<T, Space> gathered(derived.origins.space(), derived.origins.size(), uninitialized);
  gather_by_origins(op, derived.origins.view(), values, gathered.view());
  return {std::move(derived.pattern), std::move(gathered)};
}

/// Moves `built` into a `Result`, which is a `CsrMatrix`. Throws LimitError if Result's index types
/// are too narrow.
template <class Result, class T, class Space>
Result adopt(const char* op, OwnedCsr<T, Space> built) {
  using Index = typename Result::index_type;
  using Offset = typename Result::offset_type;
  auto& pattern = built.pattern;
  check_csr_shape(op, pattern.rows, pattern.cols, built.values.size(), sizeof(Index),
                  sizeof(Offset));
  return {Unchecked{}, pattern.cols, pattern.offsets.template take_as<Offset>(),
          pattern.columns.template take_as<Index>(), std::move(built.values)};
}

/// A matrix with a copy of `pattern`, and uninitialised values.
template <class Result, class Space>
Result matrix_with_pattern(const char* op, const OwnedPattern<Space>& pattern) {
  using Index = typename Result::index_type;
  using Offset = typename Result::offset_type;
  const std::int64_t entries = pattern.columns.size();
  check_csr_shape(op, pattern.rows, pattern.cols, entries, sizeof(Index), sizeof(Offset));
  return {Unchecked{},
          pattern.cols,
          pattern.offsets.template copy_as<Offset>(),
          pattern.columns.template copy_as<Index>(),
          {pattern.offsets.space(), entries, uninitialized}};
}

template <class Matrix>
struct CsrType {
  using type = CsrMatrix<ValueOf<Matrix>, SpaceOf<Matrix>>;
};
template <class Matrix>
  requires requires { typename Matrix::offset_type; }
struct CsrType<Matrix> {
  using type = CsrMatrix<ValueOf<Matrix>, SpaceOf<Matrix>, typename Matrix::index_type,
                         typename Matrix::offset_type>;
};
/// The `CsrMatrix` that an operation on `Matrix` returns. It has Matrix's index types if there are
/// any, and otherwise 32-bit ones.
template <class Matrix>
using CsrFor = typename CsrType<Matrix>::type;

/// The same for two matrices, with the wider types.
template <class A, class B>
using CsrForBoth =
    CsrMatrix<ValueOf<A>, SpaceOf<A>,
              std::common_type_t<typename CsrFor<A>::index_type, typename CsrFor<B>::index_type>,
              std::common_type_t<typename CsrFor<A>::offset_type, typename CsrFor<B>::offset_type>>;

/// Returns `use(AnyCsr)` for a matrix in any format. That CSR is valid, and has its offsets even
/// where `A` is an empty view with null pointers. Waits.
template <class Matrix, class Use>
auto on_csr(const Matrix& A, const Use& use) {
  using T = ValueOf<Matrix>;
  using Space = SpaceOf<Matrix>;
  std::optional<std::invoke_result_t<Use, AnyCsr<T, Space>>> result;
  const auto take = [&](const AnyCsr<T, Space>& csr) {
    if (csr.offsets.size > 0) {
      result.emplace(use(csr));
    } else {
      csr.visit([&]<class View>(View null) {
        const CsrFor<View> empty(null.space(), null.rows(), null.cols());
        result.emplace(use(AnyCsr<T, Space>(empty)));
      });
    }
    csr.space.fence();
  };
  validate_if_view(A);
  if constexpr (CsrLike<const Matrix>) {
    take(A);
  } else {
    lend_csr(A, CsrUser<T, Space>(take));
  }
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): a lender always calls
}

/// `on_csr` for a `use` that returns an `OwnedCsr`, which it turns into a `CsrMatrix`.
template <class Matrix, class Use>
CsrFor<Matrix> derive(const char* op, const Matrix& A, const Use& use) {
  return adopt<CsrFor<Matrix>>(op, on_csr(A, use));
}

/// `on_csr` for two matrices, for work on the space of the first.
template <class MatrixA, class MatrixB, class Use>
auto on_both(const MatrixA& A, const MatrixB& B, const Use& use) {
  return on_csr(A, [&](const AnyCsrOf<MatrixA>& a) {
    return on_csr(B, [&](const AnyCsrOf<MatrixB>& b) {
      // `b` may be a temporary on another stream.
      b.space.fence();
      auto result = use(a, b);
      a.space.fence();
      return result;
    });
  });
}

/// `derive` for two matrices, on the space of the first.
template <class MatrixA, class MatrixB, class Use>
CsrForBoth<MatrixA, MatrixB> derive_from_both(const char* op, const MatrixA& A, const MatrixB& B,
                                              const Use& use) {
  return adopt<CsrForBoth<MatrixA, MatrixB>>(op, on_both(A, B, use));
}

}  // namespace weft::detail
