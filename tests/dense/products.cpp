#include <array>
#include <complex>

#include "support/arrays.hpp"

namespace test {
namespace {

using ExactComplex = std::complex<double>;

enum class Storage : std::uint8_t {
  rows,
  columns,
  padded_rows,
  padded_columns,
  scattered,
  shifted
};
constexpr Storage storages[] = {Storage::rows,           Storage::columns,   Storage::padded_rows,
                                Storage::padded_columns, Storage::scattered, Storage::shifted};

/// A matrix of small integers, so that every order of summation is exact, with NaN in its gaps.
template <class T>
class Operand {
 public:
  Operand(std::int64_t rows, std::int64_t cols, Storage storage, unsigned seed)
      : shape_{rows, cols},
        strides_(strides_for(rows + (rows == 0), cols + (cols == 0), storage)),
        // A complex matrix that is shifted by one real has only the alignment of a real.
        first_(storage == Storage::shifted ? 1 : 0),
        host_(parts * (rows * strides_[0] + cols * strides_[1] + 1), static_cast<R>(nan)) {
    std::minstd_rand engine(seed);
    for (std::int64_t i = 0; i < rows * cols * parts; ++i) {
      host_[place(i / parts / cols, i / parts % cols) + i % parts] = R(int(engine() % 9) - 4);
    }
    device_ = on_space(host_);
  }

  ExactComplex operator()(std::int64_t i, std::int64_t j) const {
    return {host_[place(i, j)], parts == 2 ? host_[place(i, j) + 1] : 0};
  }
  void expect(std::int64_t i, std::int64_t j, ExactComplex value) {
    host_[place(i, j)] = static_cast<R>(value.real());
    if (parts == 2) host_[place(i, j) + 1] = static_cast<R>(value.imag());
  }
  void poison() { weft::fill(device_, static_cast<R>(nan)); }

  [[nodiscard]] weft::DenseMatrixView<T, Space> view() {
    return {space(), reinterpret_cast<T*>(device_.data() + first_), shape_, strides_};
  }
  [[nodiscard]] auto column() { return view().slice(weft::all, 0); }

  [[nodiscard]] testing::AssertionResult is_as_expected() const {
    const auto found = to_host(device_);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] != host_[i] && !(std::isnan(found[i]) && std::isnan(host_[i]))) {
        return testing::AssertionFailure() << found[i] << " for " << host_[i] << " at " << i;
      }
    }
    return testing::AssertionSuccess();
  }

 private:
  using R = weft::RealOf<T>;
  static constexpr std::int64_t parts = std::is_same_v<T, R> ? 1 : 2;

  static weft::Indices<2> strides_for(std::int64_t rows, std::int64_t cols, Storage storage) {
    switch (storage) {
      case Storage::columns: return {1, rows};
      case Storage::padded_rows: return {cols + 3, 1};
      case Storage::padded_columns: return {1, rows + 2};
      case Storage::scattered: return {2, 2 * rows + 1};
      default: return {cols, 1};
    }
  }
  [[nodiscard]] std::int64_t place(std::int64_t i, std::int64_t j) const {
    return first_ + parts * (i * strides_[0] + j * strides_[1]);
  }

  weft::Indices<2> shape_;
  weft::Indices<2> strides_;
  std::int64_t first_;
  std::vector<R> host_;
  Vector<R> device_;
};

/// Sets what `C` should hold, by the definition.
template <class T, class Left, class Right>
void expect_product(ExactComplex alpha, const Left& A, const Right& B, std::int64_t k,
                    ExactComplex beta, Operand<T>& C) {
  for (std::int64_t i = 0; i < C.view().rows(); ++i) {
    for (std::int64_t j = 0; j < C.view().cols(); ++j) {
      ExactComplex sum = 0;
      for (std::int64_t l = 0; l < k; ++l) sum += A(i, l) * B(l, j);
      C.expect(i, j, alpha * sum + beta * C(i, j));
    }
  }
}

template <class T>
auto adjoint_of(const Operand<T>& A) {
  return [&A](std::int64_t i, std::int64_t j) { return std::conj(A(j, i)); };
}

template <class T>
class DenseProduct : public testing::Test {};
TYPED_TEST_SUITE(DenseProduct, ValueTypes);

using Shape = std::array<int, 3>;
constexpr Shape small_shapes[] = {{5, 3, 4}, {1, 3, 4}, {5, 1, 4}, {5, 3, 1}, {1, 1, 4},
                                  {1, 1, 1}, {0, 3, 4}, {5, 0, 4}, {5, 3, 0}};

TYPED_TEST(DenseProduct, GemmTakesAnyStorageAndTouchesNoGap) {
  for (const auto& [m, n, k] : small_shapes) {
    for (int mix = 0; mix < 6 * 6 * 6; ++mix) {
      Operand<TypeParam> A(m, k, storages[mix % 6], 1), B(k, n, storages[mix / 6 % 6], 2),
          C(m, n, storages[mix / 36], 3);
      weft::gemm(2, A.view(), B.view(), -3, C.view());
      expect_product(2, A, B, k, -3, C);
      ASSERT_TRUE(C.is_as_expected()) << m << " x " << n << " x " << k << ", mix " << mix;
    }
  }
}

TYPED_TEST(DenseProduct, GemmTakesAdjointsInAnyStorage) {
  for (const auto& [m, n, k] : small_shapes) {
    for (int mix = 0; mix < 6 * 6; ++mix) {
      Operand<TypeParam> A(m, k, storages[mix % 6], 1), H(k, m, storages[mix % 6], 2),
          B(k, n, storages[mix / 6], 3), G(n, k, storages[mix / 6], 4),
          C(m, n, storages[(mix + mix / 6) % 6], 5);
      weft::gemm(1, H.view().adjoint(), B.view(), 1, C.view());
      weft::gemm(1, A.view(), G.view().adjoint(), 1, C.view());
      weft::gemm(1, H.view().adjoint(), G.view().adjoint(), 1, C.view());
      expect_product(1, adjoint_of(H), B, k, 1, C);
      expect_product(1, A, adjoint_of(G), k, 1, C);
      expect_product(1, adjoint_of(H), adjoint_of(G), k, 1, C);
      ASSERT_TRUE(C.is_as_expected()) << m << " x " << n << " x " << k << ", mix " << mix;
    }
  }
}

TYPED_TEST(DenseProduct, GemvTakesAnyStorageAndAdjoints) {
  for (const auto& [m, k] : {std::pair{5, 7}, {1, 4}, {4, 1}, {1, 1}, {0, 3}, {3, 0}}) {
    for (int mix = 0; mix < 6 * 6 * 6; ++mix) {
      Operand<TypeParam> A(m, k, storages[mix % 6], 1), x(k, 1, storages[mix / 6 % 6], 2),
          y(m, 1, storages[mix / 36], 3);
      weft::gemv(2, A.view(), x.column(), -3, y.column());
      expect_product(2, A, x, k, -3, y);
      ASSERT_TRUE(y.is_as_expected()) << m << " x " << k << ", mix " << mix;
      weft::gemv(-1, A.view().adjoint(), y.column(), 2, x.column());
      expect_product(-1, adjoint_of(A), y, m, 2, x);
      ASSERT_TRUE(x.is_as_expected()) << "adjoint of " << m << " x " << k << ", mix " << mix;
    }
  }
}

TYPED_TEST(DenseProduct, CrossesBlocksAndThreads) {
  for (const auto& [m, n, k] :
       {Shape{133, 11, 261}, {9, 135, 131}, {4201, 1, 37}, {3, 1, 40'001}}) {
    for (const Storage storage : {Storage::rows, Storage::padded_columns}) {
      Operand<TypeParam> A(m, k, storage, 1), B(k, n, storage, 2), C(m, n, storage, 3);
      weft::gemm(2, A.view(), B.view(), -3, C.view());
      expect_product(2, A, B, k, -3, C);
      ASSERT_TRUE(C.is_as_expected()) << m << " x " << n << " x " << k;
    }
  }
}

TYPED_TEST(DenseProduct, ZeroBetaOverwritesNaN) {
  const weft::Scalar<TypeParam, Space> zero(space());
  for (const auto& [m, n, k] : {Shape{5, 3, 4}, {5, 1, 4}, {1, 1, 4}, {5, 3, 0}, {40, 33, 140}}) {
    for (const Storage storage : storages) {
      Operand<TypeParam> A(m, k, storage, 1), B(k, n, storage, 2), C(m, n, storage, 3);
      expect_product(1, A, B, k, 0, C);
      C.poison();
      weft::gemm(A.view(), B.view(), C.view());
      ASSERT_TRUE(C.is_as_expected()) << m << " x " << n << " x " << k;
      C.poison();
      weft::gemm(1, A.view(), B.view(), zero, C.view());
      ASSERT_TRUE(C.is_as_expected()) << m << " x " << n << " x " << k << ", by a Scalar";
    }
  }
}

TEST(DenseProducts, TakeOwnersTransposesAndEveryKindOfFactor) {
  const auto A = array_of<2, Z>({2, 2}, {{1, 1}, 2, 0, {0, 3}});
  const weft::Scalar<Z, Space> i(space(), {0, 1});
  const weft::Scalar<double, Space> two(space(), 2);
  Vector<Z> y(space(), 2);
  weft::gemv(A.view().transposed(), vector_of<Z>({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(1, 1), Z(2, 30)));
  weft::gemv(i, A, vector_of<Z>({0, 1}), two, y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(2, 4), Z(1, 60)));

  auto C = array_of<2, Z>({2, 2}, {1, 0, 0, 1});
  weft::gemm(two, A, A, Z(0, 5), C);
  EXPECT_THAT(by_rows(C), ElementsAre(Z(0, 9), Z(4, 16), Z(0), Z(-18, 5)));
}

TEST(DenseProducts, ReadAMatrixWhoseRowsShareElements) {
  const auto series = vector_of({1, 2, 3, 4});
  const weft::DenseMatrixView<const double, Space> hankel(space(), series.data(), {2, 3}, {1, 1});
  Array<2> C(space(), {2, 2});
  weft::gemm(hankel, hankel.transposed(), C);
  EXPECT_THAT(by_rows(C), ElementsAre(14, 20, 20, 29));
}

TEST(DenseProducts, WriteOneBlockOfAMatrixFromOthers) {
  auto M = counting<2>({2, 4});
  const auto left = M.view().slice(weft::all, weft::Slice{0, 2});
  weft::gemm(left, left, M.view().slice(weft::all, weft::Slice{2, 2}));
  EXPECT_THAT(by_rows(M), ElementsAre(0, 1, 4, 5, 4, 5, 20, 29));
}

TEST(DenseProducts, RefuseOtherShapesAndOverlap) {
  auto A = counting<2>({2, 3}), S = counting<2>({2, 2});
  auto x = vector_of({1, 2, 3}), y = vector_of({1, 2});
  EXPECT_ERROR(weft::gemv(A, y, x), DimensionError, "gemv: A is 2 x 3, but x has 2 elements");
  EXPECT_ERROR(weft::gemv(A.view().adjoint(), vector_of({1, 2}), y), DimensionError,
               "gemv: A is 3 x 2, but y has 2 elements");
  EXPECT_ERROR(weft::gemm(A, A, S), DimensionError, "gemm: A is 2 x 3, but B is 2 x 3");
  EXPECT_ERROR(weft::gemm(S, A, counting<2>({3, 2})), DimensionError,
               "gemm: A * B is 2 x 3, but C is 3 x 2");
  EXPECT_ERROR(weft::gemv(S, y, y), ArgumentError, "y overlaps x");
  EXPECT_ERROR(weft::gemv(A, x, A.view().slice(weft::all, 1)), ArgumentError, "y overlaps A");
  EXPECT_ERROR(weft::gemm(S, counting<2>({2, 2}), S), ArgumentError, "C overlaps A");
  EXPECT_ERROR(weft::gemm(S, A, A), ArgumentError, "C overlaps B");
  const weft::ScalarView<double, Space> inside(space(), y.data());
  EXPECT_ERROR(weft::gemv(inside, A, x, 0, y), ArgumentError, "overlaps alpha");
}

}  // namespace
}  // namespace test
