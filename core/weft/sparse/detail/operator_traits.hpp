#pragma once

#include <concepts>

namespace weft::detail {

/// What a matrix or a preconditioner can do. Each declares its own as a static member `traits`.
/// Callers trust it, so a function that it promises and that is missing doesn't compile.
struct OperatorTraits {
  /// A CUDA graph can replay its work, since that neither waits, allocates nor calls a vendor.
  bool is_replayable = true;
  /// Has `multiply_into(A, Spmm)`. Otherwise a block is multiplied column by column.
  bool multiplies_blocks = false;
  /// Has `multiply_into(A, Spmv, Fusion)`. Otherwise the reduction follows the product.
  bool takes_fusion = false;
  /// Has `stored_rows(A)`, for kernels that read its arrays themselves.
  bool exposes_rows = false;
  /// Has `stored_transpose(A, conjugate)`, which is null if there is none.
  bool stores_transpose = false;
  /// Has `validate_operand(A)`, which validates a view that it wraps.
  bool wraps_operand = false;
  /// Has `stores_fill(A)`: whether a stored zero may only fill a diagonal or a block.
  bool may_store_fill = false;
  /// Has `diagonal_factors(M)`, and does nothing but multiply by them.
  bool is_diagonal = false;
  /// With this preconditioner, a residual that passes may hide an error, so a solve refines x.
  bool hides_errors = false;
};

/// One of weft's own operators. Unlike a user's callable, it has `space`, `rows` and `cols`.
template <class F>
concept HasTraits = std::same_as<decltype(F::traits), const OperatorTraits>;

template <HasTraits Matrix>
bool zeros_are_fill([[maybe_unused]] const Matrix& A) {
  if constexpr (Matrix::traits.may_store_fill) {
    return stores_fill(A);
  } else {
    return false;
  }
}

}  // namespace weft::detail
