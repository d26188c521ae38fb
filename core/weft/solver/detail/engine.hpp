// The compiled side of `Solver`.
#pragma once

#include <memory>
#include <vector>

#include <weft/dense/array.hpp>
#include <weft/distributed/detail/rank_matrix.hpp>
#include <weft/precond/linear_operator.hpp>
#include <weft/solver/options.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

/// A valid matrix. With `may_borrow`, its arrays outlive the engine's use of them.
template <class T, class Space>
struct GivenMatrix {
  const AnyCsr<T, Space>& csr;
  bool may_borrow;
  const distributed::RankMatrix<T, Space>* spread = nullptr;  // of which `csr` is this rank's rows
  bool is_studied = true;  // which a named preconditioner that serves no solve can do without
};

/// For a distributed matrix, its calls are collective, within a scope that shares errors.
template <class T, class Space>
struct Engine {
  virtual ~Engine() = default;
  virtual SolveResult solve(VectorView<const T, Space> b, VectorView<T, Space> x) = 0;
  virtual std::vector<SolveResult> solve(DenseMatrixView<const T, Space> B,
                                         DenseMatrixView<T, Space> X) = 0;
  virtual void update_values(GivenMatrix<T, Space> A) = 0;
  [[nodiscard]] virtual const LinearOperator<T, Space>& preconditioner() const = 0;
};

template <class T, class Space>
struct EngineOps {
  /// `modes` is the near null space, or has no columns.
  static std::unique_ptr<Engine<T, Space>> make(GivenMatrix<T, Space> A,
                                                DenseMatrix<Double<T>, Space> modes,
                                                const SolverOptions& options);
};

}  // namespace weft::detail
