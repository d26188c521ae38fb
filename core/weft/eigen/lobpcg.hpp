// The smallest or largest eigenpairs of A x = value B x, for a Hermitian A and a Hermitian positive
// definite B, by LOBPCG. A, B and the preconditioner M are matrices in any format, or `Operator`s.
//
// It finds as many pairs as X has columns. X comes in as the first guess, in which a zero column
// stands for none, and leaves with eigenvectors that are orthonormal under B. It runs on X's space,
// allocates and waits, and has the same bits on every space.
//
// If A is a `DistributedMatrix` or a `DistributedOperator`, the call is collective. X and the
// constraints are then this rank's rows, B and M may be distributed too, and the last bits depend
// on the partition.
//
// Sizes that disagree, or more pairs than there are, throw DimensionError, more than 64 pairs
// LimitError, and an option out of range ArgumentError.
#pragma once

#include <weft/eigen/detail/pencil.hpp>
#include <weft/eigen/options.hpp>

namespace weft {

template <class Matrix, DenseMatrixLike Block>
EigenResult lobpcg(Matrix&& A, Block&& X, const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::find_eigenpairs(A, nullptr, nullptr, detail::output(X), options);
}

/// For the smallest eigenvalues, M should approximate A, and be Hermitian definite.
template <class Matrix, DenseMatrixLike Block, detail::OperatorBeside<Block> Precond>
EigenResult lobpcg(Matrix&& A, Block&& X, Precond&& M,
                   const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::find_eigenpairs(A, nullptr, &M, detail::output(X), options);
}

template <class Matrix, class Mass, DenseMatrixLike Block>
  requires detail::OperatorBeside<Mass, Block>
EigenResult lobpcg(Matrix&& A, Mass&& B, Block&& X,
                   const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::find_eigenpairs(A, &B, nullptr, detail::output(X), options);
}

template <class Matrix, class Mass, DenseMatrixLike Block, detail::OperatorBeside<Block> Precond>
EigenResult lobpcg(Matrix&& A, Mass&& B, Block&& X, Precond&& M,
                   const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::find_eigenpairs(A, &B, &M, detail::output(X), options);
}

}  // namespace weft
