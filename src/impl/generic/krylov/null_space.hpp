// Builds orthonormal bases of null spaces. They are sparse matrices, so that a constant on each of
// many parts costs no more than one.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/graph/detail/graph_ops.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/krylov/null_space.hpp>
#include <weft/space/atomics.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft::detail {

/// Orthonormal vectors, the columns of Q.
template <class T, class Space>
class Basis {
  using Sparse = CsrMatrix<T, Space, std::int32_t, std::int64_t>;
  using View = VectorView<T, Space>;

 public:
  Basis(const char* op, OwnedCsr<T, Space> columns)
      : Q_(adopt<Sparse>(op, std::move(columns))), adjoint_(adjoint(Q_)) {
    Q_.space().fence();
  }

  [[nodiscard]] Space space() const { return Q_.space(); }
  [[nodiscard]] std::int64_t length() const { return Q_.rows(); }
  [[nodiscard]] std::int64_t dimension() const { return Q_.cols(); }

  /// v = beta v + alpha Q Q' v. `work` has at least `dimension()` elements.
  void add_projection(int alpha, int beta, View v, View work) const {
    spmv(adjoint_, v, work.slice(0, dimension()));
    spmv(alpha, Q_, work.slice(0, dimension()), beta, v);
  }

 private:
  Sparse Q_;
  Sparse adjoint_;
};

template <class T, class Space>
struct NullBases final : AnyNullBases {
  NullBases(Basis<T, Space> of_A, std::optional<Basis<T, Space>> of_adjoint)
      : right(std::move(of_A)), left(std::move(of_adjoint)) {}

  Basis<T, Space> right;
  std::optional<Basis<T, Space>> left;  // if it was given apart
};

/// Modified Gram-Schmidt, twice.
template <class T, class Space>
Basis<T, Space> orthonormalised(const char* op, DenseMatrix<T, Space> vectors) {
  const std::int64_t n = vectors.rows(), count = vectors.cols();
  check_csr_shape(op, n, count, n * count, 4, 8);
  for (std::int64_t j = 0; j < count; ++j) {
    const auto v = vectors.view().slice(all, j);
    const RealOf<T> given = norm2(v);
    for (std::int64_t i = 0; i < 2 * j; ++i) {
      const auto earlier = vectors.view().slice(all, i % j);
      axpy(-dot(earlier, v), earlier, v);
    }
    const RealOf<T> left = norm2(v);
    if (!(left > 64 * epsilon<RealOf<T>> * given)) {
      fail<ArgumentError>(op, ": vector ", j, " (counted from 0) is zero, isn't finite, or ",
                          "depends on those before it");
    }
    scale(1 / left, v);
  }
  OwnedCsr<T, Space> Q{{vectors.space(), n, count, n * count},
                       copy_to(vectors.space(), vectors.flat())};
  const WritableIndices offsets = Q.pattern.offsets.out(), columns = Q.pattern.columns.out();
  Backend<Space>::for_each(
      op, vectors.space(), n + 1, WEFT_LAMBDA(std::int64_t i) {
        offsets.set(i, i * count);
        for (std::int64_t j = 0; i < n && j < count; ++j) columns.set(i * count + j, j);
      });
  return {op, std::move(Q)};
}

template <class T, class Space>
NullSpace NullSpaceOps<T, Space>::of_columns(DenseMatrix<T, Space> right,
                                             DenseMatrix<T, Space> left) {
  const char* op = "null_space";
  const std::int64_t dimension = right.cols();
  std::optional<Basis<T, Space>> of_adjoint;
  if (left.size() > 0) {
    if (left.rows() != right.rows() || left.cols() != dimension) {
      fail<DimensionError>(op, ": the right vectors are ", right.rows(), " x ", dimension,
                           ", but the left ones ", left.rows(), " x ", left.cols());
    }
    of_adjoint = orthonormalised(op, std::move(left));
  }
  if (dimension == 0) return {};
  return {dimension, std::make_shared<NullBases<T, Space>>(orthonormalised(op, std::move(right)),
                                                           std::move(of_adjoint))};
}

/// The size of each part whose rows all sum to zero, and 0 for the others. A sum counts as zero up
/// to rounding. Data with fewer digits leave sums of up to 1e-6 of the row, which count too if
/// their signs are mixed. A weak reaction term, which makes A regular, has one sign.
template <class T, class Space>
Vector<std::int64_t, Space> floating_parts(const char* op, const AnyCsr<T, Space>& A,
                                           const Labels<Space>& parts) {
  using R = RealOf<T>;
  constexpr R rounding = sizeof(R) == 4 ? R{0x1p-19} : R{0x1p-44}, few_digits = R{0x1p-19};
  Vector<T, Space> share_storage(A.space, A.rows, uninitialized),
      noise_storage(A.space, A.rows, uninitialized);
  T *shares = share_storage.data(), *noise = noise_storage.data();
  Backend<Space>::for_each(
      op, A.space, A.rows, WEFT_LAMBDA(std::int64_t i) {
        T sum{};
        R terms = 0;
        for (std::int64_t k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          sum = add(sum, A.values[k]);
          terms = add(terms, modulus(A.values[k]));
        }
        shares[i] = terms == 0 ? T{} : div(sum, terms);
        noise[i] = modulus(shares[i]) <= few_digits ? shares[i] : T{};
      });
  const R most = 2 * modulus(sum(noise_storage)) < norm1(noise_storage) ? few_digits : rounding;

  Vector<std::int64_t, Space> counts(A.space, parts.count);
  std::int64_t* sizes = counts.data();
  const std::int32_t* part_of = parts.labels.data();
  Backend<Space>::for_each(
      op, A.space, A.rows, WEFT_LAMBDA(std::int64_t i) {
        weft::atomic_add(sizes + part_of[i],
                         modulus(shares[i]) <= most ? std::int64_t{1} : -A.rows);
      });
  assign(op, counts.view(), WEFT_LAMBDA(std::int64_t part) { return max(sizes[part], 0); });
  return counts;
}

template <class T, class Space>
NullSpace NullSpaceOps<T, Space>::of_components(const AnyCsr<T, Space>& A) {
  const char* op = "constant_null_space";
  check_csr_shape(op, A.rows, A.cols, A.entries(), 4, 8);
  // Stored zeros join nothing: they remain where Dirichlet conditions have cut a mesh apart.
  const auto parts =
      GraphOps<Space>::components(op, DropOps<T, Space>::above(op, A, 0).pattern.view());
  auto counts = floating_parts(op, A, parts);
  if (sum(counts) == 0) {
    counts = A.visit([&](auto csr) {
      const auto transposed = transpose(csr);
      return floating_parts<T, Space>(op, transposed, parts);
    });
  }
  const std::int64_t* sizes = counts.data();
  const std::int32_t* part_of = parts.labels.data();
  const auto numbers = offsets_from(
      op, A.space, parts.count, WEFT_LAMBDA(std::int64_t part) { return sizes[part] > 0; });
  if (numbers.total == 0) return {};

  auto rows = offsets_from(
      op, A.space, A.rows, WEFT_LAMBDA(std::int64_t i) { return sizes[part_of[i]] > 0; });
  Vector<std::int32_t, Space> column_storage(A.space, rows.total, uninitialized);
  Vector<T, Space> value_storage(A.space, rows.total, uninitialized);
  const std::int64_t *starts = rows.starts.data(), *number_of = numbers.starts.data();
  std::int32_t* columns = column_storage.data();
  T* values = value_storage.data();
  Backend<Space>::for_each(
      op, A.space, A.rows, WEFT_LAMBDA(std::int64_t i) {
        const std::int32_t part = part_of[i];
        if (sizes[part] == 0) return;
        columns[starts[i]] = static_cast<std::int32_t>(number_of[part]);
        values[starts[i]] = div(RealOf<T>{1}, root(static_cast<RealOf<T>>(sizes[part])));
      });
  Basis<T, Space> basis(op,
                        {{A.rows, numbers.total, std::move(rows.starts), std::move(column_storage)},
                         std::move(value_storage)});
  return {numbers.total, std::make_shared<NullBases<T, Space>>(std::move(basis), std::nullopt)};
}

}  // namespace weft::detail
