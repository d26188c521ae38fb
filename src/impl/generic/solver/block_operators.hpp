// Applies A or M to the vectors of several solves, and reads it once where it can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/dense/detail/columns.hpp>
#include <weft/formats/dynamic_matrix.hpp>
#include <weft/impl/generic/krylov/company.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/multigrid/multigrid.hpp>
#include <weft/precond/linear_operator.hpp>

namespace weft::detail {

/// Multiplies the columns as one row-major block. `work` holds two of those.
template <class T, class Space>
void multiply_interleaved(const DynamicMatrix<T, Space>& A, const ColumnPairs<T>& columns,
                          T* work) {
  constexpr std::int64_t grain = 1024;
  const Space space = A.space();
  const std::int64_t rows = A.rows(), width = columns.count;
  T *in = work, *out = work + rows * width;
  assign(
      "solve", VectorView<T, Space>(Unchecked{}, space, in, rows * width, 1),
      WEFT_LAMBDA(std::int64_t e) { return columns.in[columns.column_of(e)][columns.row_of(e)]; });
  spmm(A, DenseMatrixView<const T, Space>(space, in, {rows, width}),
       DenseMatrixView<T, Space>(space, out, {rows, width}));
  Backend<Space>::for_each(
      "solve", space, rows,
      WEFT_LAMBDA(std::int64_t i) {
        for (int j = 0; j < width; ++j) columns.out[j][i] = out[i * width + j];
      },
      grain);
}

template <class T, class Space>
class BlockOperators {
 public:
  BlockOperators(const DynamicMatrix<T, Space>& A, const LinearOperator<T, Space>& M)
      : A_(A), M_(M), multigrid_(M.template target<Multigrid<T, Space>>()) {}

  /// Whether sharing gains anything.
  [[nodiscard]] bool pays() const { return multigrid_ != nullptr || is_heavy_; }

  void operator()(std::span<const OperatorCall> calls) {
    ColumnPairs<T> columns{};
    for (const OperatorCall& call : calls) {
      columns.in[columns.count] = static_cast<const T*>(call.in);
      columns.out[columns.count++] = static_cast<T*>(call.out);
    }
    const bool is_M = calls.front().is_M, is_block = columns.count >= least_width;
    if (is_block && is_M && multigrid_ != nullptr) return apply_to_columns(*multigrid_, columns);
    if (is_block && !is_M && is_heavy_) {
      const std::int64_t size = 2 * A_.rows() * columns.count;
      if (work_.size() < size) work_ = {A_.space(), size, uninitialized};
      return multiply_interleaved(A_, columns, work_.data());
    }
    for (int j = 0; j < columns.count; ++j) {
      const VectorView<const T, Space> in(Unchecked{}, A_.space(), columns.in[j], A_.rows(), 1);
      const VectorView<T, Space> out(Unchecked{}, A_.space(), columns.out[j], A_.rows(), 1);
      is_M ? M_(in, out) : spmv(A_, in, out);
    }
  }

 private:
  static constexpr int least_width = 3;

  /// Whether a product reads far more of A than interleaving moves of the vectors. A small A stays
  /// in cache, and on a GPU in a persistent kernel.
  static bool is_heavy(const DynamicMatrix<T, Space>& A) {
    const auto* tuned = A.template get_if<TunedMatrix<T, Space>>();
    const std::int64_t bytes = tuned != nullptr ? tuned->describe().bytes : 0;
    return bytes >= max<std::int64_t>(12 * std::int64_t{sizeof(T)} * A.rows(), 1 << 22);
  }

  const DynamicMatrix<T, Space>& A_;
  const LinearOperator<T, Space>& M_;
  Multigrid<T, Space>* multigrid_;
  bool is_heavy_ = is_heavy(A_);
  Vector<T, Space> work_{A_.space()};
};

}  // namespace weft::detail
