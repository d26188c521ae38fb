// Preconditioners that invert the diagonal, or its blocks. Making one and `update_values` allocate
// and wait. They throw DimensionError unless A is square and keeps its size, and PivotError for the
// first row whose pivot is missing, zero, or has no finite inverse. `update_values` then changes
// nothing. Neither keeps a reference to its matrix.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/precond/detail/checks.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

inline constexpr std::int64_t max_jacobi_block = 32;

template <class T, class Space>
struct JacobiOps {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  static void invert(const char* op, Out diagonal);
  static void apply_in_double(const T* inverse, VectorView<const Double<T>, Space> r,
                              VectorView<Double<T>, Space> z);
  /// Element `column * rows + row`, where a column counts from its block's first.
  static Vector<T, Space> invert_blocks(const char* op, const AnyCsr<T, Space>& A, int size);
  static void apply_blocks(const char* op, const T* inverses, int size, In r, Out z);
};

template <class Matrix>
Vector<ValueOf<Matrix>, SpaceOf<Matrix>> inverse_diagonal(const char* op, const Matrix& A) {
  check_square(op, A);
  validate_if_view(A);
  auto inverse = weft::diagonal(A);
  JacobiOps<ValueOf<Matrix>, SpaceOf<Matrix>>::invert(op, inverse.view());
  A.space().fence();
  return inverse;
}

/// Writes `from` over `to`, which thus stays where a captured graph expects it. Waits.
template <class T, class Space>
void overwrite(const Vector<T, Space>& from, Vector<T, Space>& to) {
  weft::copy(from, to);
  to.space().fence();
}

}  // namespace detail

/// M = diag(A). A solver applies it inside its own passes, at almost no cost.
template <Value T, ExecutionSpace Space>
class Jacobi : public detail::BuiltIn {
 public:
  using value_type = T;
  using space_type = Space;

  template <MatrixLike Matrix>
  explicit Jacobi(const Matrix& A) : inverse_(detail::inverse_diagonal(op, A)) {}

  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    detail::check_update(op, *this, A);
    detail::overwrite(detail::inverse_diagonal(op, A), inverse_);
  }

  [[nodiscard]] Space space() const noexcept { return inverse_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return inverse_.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }

  /// z = M^-1 r, queued on z's space. z may be r.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    detail::check_applied(op, *this, r, z);
    multiply(inverse_, r, z);
  }

  /// One in single precision also takes vectors in double, as its matrix does.
  void operator()(VectorView<const detail::Double<T>, Space> r,
                  VectorView<detail::Double<T>, Space> z) const
    requires(!std::same_as<T, detail::Double<T>>)
  {
    detail::check_applied(op, *this, r, z);
    detail::JacobiOps<T, Space>::apply_in_double(inverse_.data(), r, z);
  }

 private:
  static constexpr const char* op = "Jacobi";
  friend const T* factors_of(const Jacobi& M) { return M.inverse_.data(); }

  Vector<T, Space> inverse_;
};

template <MatrixLike Matrix>
Jacobi(const Matrix&) -> Jacobi<typename Matrix::value_type, typename Matrix::space_type>;

/// M = the blocks on A's diagonal, which are inverted with partial pivoting. It suits several
/// unknowns to a node. The last block may be smaller.
template <Value T, ExecutionSpace Space>
class BlockJacobi : public detail::BuiltIn {
 public:
  using value_type = T;
  using space_type = Space;

  /// Throws ArgumentError unless `block_size` is from 1 to 32.
  template <MatrixLike Matrix>
  BlockJacobi(const Matrix& A, std::int64_t block_size)
      : block_size_(checked(block_size)), inverses_(invert(A)) {}

  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    detail::check_update(op, *this, A);
    detail::overwrite(invert(A), inverses_);
  }

  [[nodiscard]] Space space() const noexcept { return inverses_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return inverses_.size() / block_size_; }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }
  [[nodiscard]] std::int64_t block_size() const noexcept { return block_size_; }

  /// z = M^-1 r, queued on z's space. They must not overlap.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    detail::check_applied(op, *this, r, z);
    detail::check_disjoint(op, "r", detail::footprint(r), "z", detail::footprint(z));
    Ops::apply_blocks(op, inverses_.data(), block_size_, r, z);
  }

 private:
  using Ops = detail::JacobiOps<T, Space>;
  static constexpr const char* op = "BlockJacobi";

  static int checked(std::int64_t block_size) {
    if (block_size < 1 || block_size > detail::max_jacobi_block) {
      detail::fail<ArgumentError>(op, ": block_size is ", block_size, ", but must be from 1 to ",
                                  detail::max_jacobi_block);
    }
    return static_cast<int>(block_size);
  }

  template <class Matrix>
  [[nodiscard]] Vector<T, Space> invert(const Matrix& A) const {
    detail::check_square(op, A);
    return detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      return Ops::invert_blocks(op, csr, block_size_);
    });
  }

  int block_size_;
  Vector<T, Space> inverses_;
};

template <MatrixLike Matrix>
BlockJacobi(const Matrix&, std::int64_t)
    -> BlockJacobi<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
