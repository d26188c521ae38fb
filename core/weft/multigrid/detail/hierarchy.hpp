// Declares the operations of `Multigrid` that the library compiles.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/dense/array.hpp>
#include <weft/dense/detail/columns.hpp>
#include <weft/distributed/detail/block.hpp>
#include <weft/multigrid/options.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

/// The most unknowns of a node, and so the most modes, which are those of a coarse node.
inline constexpr int most_block_size = 64;

template <class T, class Space>
struct Hierarchy {
  virtual ~Hierarchy() = default;
  virtual void apply(VectorView<const T, Space> r, VectorView<T, Space> z) = 0;
  /// Reads each level once for all the columns. It runs on its own space, and may allocate.
  virtual void apply(const ColumnPairs<T>& columns) = 0;
  /// `columns` is null for one process.
  virtual void update_values(const AnyCsr<T, Space>& A, const distributed::Numbering* columns) = 0;
  [[nodiscard]] virtual MultigridDescription describe() const = 0;
};

template <class T, class Space>
struct MultigridOps {
  /// `modes` is the near null space, row-major. With no columns it is the constant of each unknown.
  static std::unique_ptr<Hierarchy<T, Space>> build(const AnyCsr<T, Space>& A,
                                                    DenseMatrix<Double<T>, Space> modes,
                                                    const MultigridOptions& options);
  /// Collective, within a scope that shares errors. Both have this rank's rows.
  static std::unique_ptr<Hierarchy<T, Space>> build(const distributed::Block<T, Space>& A,
                                                    DenseMatrix<Double<T>, Space> modes,
                                                    const MultigridOptions& options);
};

/// Also checks that the block size divides A's rows.
void check_options(const char* op, const MultigridOptions& options, std::int64_t rows);

}  // namespace weft::detail
