#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/precond/detail/relaxation.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

inline constexpr std::int64_t max_jacobi_block = 32;

template <class T, class Space>
struct BlockJacobiOps {
  /// The blocks' inverses. An entry is at `column * rows + row`, where the column counts from the
  /// first of its block.
  static Vector<T, Space> invert(const char* op, const AnyCsr<T, Space>& A, int size);
  /// x = damping * inverses * r + keep * x. With keep == 0, x is not read.
  static void correct(const char* op, RealOf<T> damping, const T* inverses, int size,
                      VectorView<const T, Space> r, RealOf<T> keep, VectorView<T, Space> x);
};

}  // namespace detail

/// M = the blocks on A's diagonal, which are inverted with partial pivoting. It suits several
/// unknowns to a node. The last block may be smaller. It throws as `Jacobi` does, and as a smoother
/// is damped by 2/3.
template <Value T, ExecutionSpace Space>
class BlockJacobi : public detail::Relaxation<BlockJacobi<T, Space>, T, Space> {
 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{};

  /// Throws ArgumentError unless `block_size` is from 1 to 32.
  template <MatrixLike Matrix>
  BlockJacobi(const Matrix& A, std::int64_t block_size)
      : BlockJacobi::Relaxation(A.space()),
        block_size_(checked(block_size)),
        inverses_(invert(A)) {}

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
    write_correction(1, r, z);
  }

 private:
  using Ops = detail::BlockJacobiOps<T, Space>;
  static constexpr const char* op = "BlockJacobi";

  friend detail::Relaxation<BlockJacobi, T, Space>;

  static const char* name() { return op; }
  static double default_damping() { return 2.0 / 3; }

  void write_correction(RealOf<T> damping, VectorView<const T, Space> b,
                        VectorView<T, Space> x) const {
    Ops::correct(op, damping, inverses_.data(), block_size_, b, 0, x);
  }
  void add_correction(RealOf<T> damping, VectorView<const T, Space> r,
                      VectorView<T, Space> x) const {
    Ops::correct(op, damping, inverses_.data(), block_size_, r, 1, x);
  }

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
    return detail::on_csr(
        A, [&](const detail::AnyCsr<T, Space>& csr) { return Ops::invert(op, csr, block_size_); });
  }

  int block_size_;
  Vector<T, Space> inverses_;
};

template <MatrixLike Matrix>
BlockJacobi(const Matrix&, std::int64_t)
    -> BlockJacobi<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
