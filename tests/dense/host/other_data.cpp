#include <array>
#include <complex>
#include <span>

#include "support/support.hpp"

#if __has_include(<Eigen/SparseCore>)
#include <Eigen/SparseCore>
#endif

namespace test {
namespace {

TEST(OtherData, VectorsAndSpansAreViewedInPlace) {
  std::vector<double> x{1, 2, 3, 4};
  weft::scale(10, weft::view_of(weft::Serial{}, std::span(x).subspan(1, 2)));
  EXPECT_THAT(x, ElementsAre(1, 20, 30, 4));
  EXPECT_EQ(weft::view_of(x).data(), x.data());
  static_assert(std::same_as<decltype(weft::view_of(std::span<const double>(x))),
                             weft::VectorView<const double, weft::Serial>>);

  const std::array<std::complex<double>, 2> z{{{1, 2}, {3, 4}}};
  EXPECT_EQ(weft::sum(weft::view_of(z)), Z(4, 6));
}

#if __has_include(<Eigen/SparseCore>)
TEST(OtherData, EigensVectorsKeepTheirStrides) {
  Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(4, 1, 4);
  weft::scale(10, weft::view_of(x.tail(2)));
  EXPECT_THAT(to_host(weft::view_of(x)), ElementsAre(1, 2, 30, 40));
  const Eigen::Map<const Eigen::VectorXd, 0, Eigen::InnerStride<2>> odd(x.data(), 2);
  EXPECT_THAT(to_host(weft::view_of(odd)), ElementsAre(1, 30));

  Eigen::MatrixXd A(2, 3);
  A << 1, 2, 3, 4, 5, 6;
  EXPECT_THAT(to_host(weft::view_of(A.row(1))), ElementsAre(4, 5, 6));
  weft::gemv(weft::view_of(A.rightCols(2)), weft::view_of(x.head(2)), weft::view_of(x.tail(2)));
  EXPECT_THAT(to_host(weft::view_of(x)), ElementsAre(1, 2, 8, 17));
  const Eigen::MatrixXd none;
  EXPECT_EQ(weft::view_of(none).size(), 0);
}

TEST(OtherData, EigensRowMajorMatrixIsViewedInPlace) {
  Eigen::SparseMatrix<double, Eigen::RowMajor> A(3, 2);
  EXPECT_EQ(weft::view_of(A).entries(), 0);
  A.insert(0, 0) = 2;
  A.insert(2, 0) = 1;
  A.insert(2, 1) = 3;
  EXPECT_ERROR(weft::view_of(A), ArgumentError, "call makeCompressed()");
  A.makeCompressed();
  EXPECT_ERROR(weft::view_of(A.bottomRows(1)), ArgumentError, "the rows start at entry 1");

  const Eigen::Vector2d x(1, 2);
  Eigen::Vector3d y = Eigen::Vector3d::Zero();
  weft::spmv(weft::view_of(std::as_const(A)), weft::view_of(x), weft::view_of(y));
  EXPECT_EQ(y, Eigen::Vector3d(2, 0, 7));
  weft::scale(2, weft::view_of(A).values());
  EXPECT_EQ(A.coeff(2, 1), 6);

  const Eigen::SparseMatrix<double> by_column = A;
  Eigen::Vector2d z = Eigen::Vector2d::Zero();
  weft::spmv(weft::view_of(by_column.transpose()), weft::view_of(y), weft::view_of(z));
  EXPECT_EQ(z, Eigen::Vector2d(22, 42));
}
#else
TEST(OtherData, Eigen) { GTEST_SKIP() << "Eigen isn't installed"; }
#endif

}  // namespace
}  // namespace test
