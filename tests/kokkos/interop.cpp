#include "support/matrices.hpp"

#if __has_include(<KokkosSparse_CrsMatrix.hpp>)
#include <KokkosSparse_CrsMatrix.hpp>
#endif

// nvcc takes no extended lambda in a test's body, so each has a function of its own.
namespace test::interop {

using Exec = Space::execution_space;
using Fastest = decltype(weft::space_of(Exec{}));
template <class Data, class Layout = Kokkos::LayoutRight>
using View = Kokkos::View<Data, Layout, Exec>;

template <class V>
void number_elements(const Exec& exec, const V& x) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, x.extent(0)), KOKKOS_LAMBDA(int i) { x(i) = i + 1; });
}

template <class V>
void number_cells(const V& A) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, A.extent(0)), KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < static_cast<int>(A.extent(1)); ++j) A(i, j) = 10 * i + j;
      });
}

template <class V>
double total(const Exec& exec, const V& x) {
  double sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Exec>(exec, 0, x.extent(0)),
      KOKKOS_LAMBDA(int i, double& own) { own += x(i); }, sum);
  return sum;
}

TEST(KokkosInterop, HostInstancesMapToTheTunedSpaces) {
#ifdef KOKKOS_ENABLE_SERIAL
  EXPECT_EQ(weft::space_of(Kokkos::Serial{}), weft::Serial{});
#endif
#if defined(KOKKOS_ENABLE_OPENMP) && WEFT_HAS_OPENMP
  EXPECT_EQ(weft::space_of(Kokkos::OpenMP{}), weft::OpenMP{Kokkos::OpenMP{}.concurrency()});
#endif
  EXPECT_EQ(weft::KokkosSpace(Exec{}), Space{});
}

TEST(KokkosInterop, AViewIsWrappedWithNoCopy) {
  const View<double*> x("x", 4);
  number_elements(Exec{}, x);
  const auto own = weft::view_of(x);
  static_assert(std::same_as<decltype(own), const weft::VectorView<double, Fastest>>);
  EXPECT_EQ(own.data(), x.data());
  weft::scale(2, own);
  weft::scale(3, weft::view_of(space(), x));
  EXPECT_EQ(total(Exec{}, x), 60);

  const View<const double*> read_only = x;
  static_assert(
      std::same_as<decltype(weft::view_of(read_only)), weft::VectorView<const double, Fastest>>);
  EXPECT_EQ(weft::sum(weft::view_of(read_only).on(space())), 60);
}

TEST(KokkosInterop, StridesAndLayoutsAreKept) {
  const View<double**> right("right", 2, 3);
  const View<double**, Kokkos::LayoutLeft> left("left", 2, 3);
  number_cells(right);
  number_cells(left);
  EXPECT_THAT(to_host(weft::view_of(Kokkos::subview(right, Kokkos::ALL, 1))), ElementsAre(1, 11));
  EXPECT_THAT(to_host(weft::view_of(Kokkos::subview(left, 1, Kokkos::ALL))),
              ElementsAre(10, 11, 12));

  const auto ones = vector_of({1, 1});
  Vector<> y(space(), 2);
  weft::gemv(weft::view_of(space(), Kokkos::subview(right, Kokkos::ALL, std::pair(1, 3))), ones, y);
  EXPECT_THAT(to_host(y), ElementsAre(3, 23));
  weft::gemv(weft::view_of(space(), Kokkos::subview(left, Kokkos::ALL, std::pair(0, 2))), ones, y);
  EXPECT_THAT(to_host(y), ElementsAre(1, 21));
}

TEST(KokkosInterop, OtherRanksAndEmptyViews) {
  const View<double> one("one");
  weft::sum(vector_of({3, 4}), weft::view_of(space(), one));
  EXPECT_EQ(weft::view_of(one).get(), 7);
  const View<int***> box("box", 2, 3, 4), none("none", 2, 0, 4);
  EXPECT_EQ(weft::view_of(box).stride(0), 12);
  EXPECT_EQ(weft::view_of(none).size(), 0);
  EXPECT_EQ(weft::sum(weft::view_of(View<double*>{})), 0);
}

TEST(KokkosInterop, ComplexNumbersPassBothWays) {
  auto z = vector_of<Z>({{1, 2}, {3, -4}});
  const View<Kokkos::complex<double>*> theirs = weft::kokkos_view(z);
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, theirs)(1).imag(), -4);
  EXPECT_EQ(weft::sum(weft::view_of(theirs)), Z(4, -2));
}

TEST(KokkosInterop, TheLastViewOfItsMemoryIsRefused) {
  EXPECT_ERROR(weft::view_of(View<double*>("x", 3)), ArgumentError, "give it a name");
}

TEST(KokkosInterop, OurContainersGiveUnmanagedViews) {
  const Fastest fastest = weft::space_of(Exec{});
  weft::Vector<double, Fastest> x(fastest, 6);
  number_elements(Exec{}, weft::kokkos_view(x.view().slice(1, 3, 2)));
  EXPECT_THAT(to_host(x), ElementsAre(0, 1, 0, 2, 0, 3));
  EXPECT_EQ(total(Exec{}, weft::kokkos_view(std::as_const(x))), 6);
  EXPECT_EQ(weft::kokkos_view(x).use_count(), 0);

  weft::DenseMatrix<double, Space> A(space(), {2, 3}, weft::Layout::column_major);
  const View<double**, Kokkos::LayoutLeft> left = weft::kokkos_view(A);
  number_cells(left);
  EXPECT_THAT(to_host(A.flat()), ElementsAre(0, 10, 1, 11, 2, 12));

  weft::Scalar<double, Space> s(space());
  Kokkos::deep_copy(weft::kokkos_view(s), 5.0);
  EXPECT_EQ(s.get(), 5);
}

template <class Layout>
void check_round_trips() {
  for (const auto& [rows, cols] : {std::pair{5, 1}, {1, 5}, {0, 3}, {3, 0}, {5, 2}}) {
    const View<double**, Layout> A("A", rows, cols);
    const View<double**, Layout> back = weft::kokkos_view<Layout>(weft::view_of(A));
    EXPECT_EQ(back.data(), A.data());
    EXPECT_EQ(back.extent(1), A.extent(1));
  }
}

TEST(KokkosInterop, AViewComesBackInTheLayoutThatIsAskedFor) {
  check_round_trips<Kokkos::LayoutLeft>();
  check_round_trips<Kokkos::LayoutRight>();
  const View<double**> right("right", 2, 3);
  EXPECT_ERROR(weft::kokkos_view<Kokkos::LayoutLeft>(weft::view_of(right)), ArgumentError,
               "axis 0 has the stride 3, but that layout needs 1");
}

#if __has_include(<KokkosSparse_CrsMatrix.hpp>)
template <class Ordinal, class Size>
void check_crs_matrix() {
  const View<Size*> offsets("offsets", 4);
  const View<Ordinal*> columns("columns", 3);
  const View<double*> values("values", 3);
  Kokkos::deep_copy(Kokkos::subview(offsets, std::pair(1, 3)), 1);
  Kokkos::deep_copy(Kokkos::subview(offsets, 3), 3);
  Kokkos::deep_copy(Kokkos::subview(columns, 2), 1);
  number_elements(Exec{}, values);
  const KokkosSparse::CrsMatrix<double, Ordinal, Exec, void, Size> A("A", 3, 2, 3, values, offsets,
                                                                     columns);

  const auto own = weft::view_of(space(), A);
  EXPECT_EQ(own.values().data(), A.values.data());
  EXPECT_EQ(weft::view_of(A).rows(), 3);
  Vector<> y(space(), 3);
  weft::spmv(own, vector_of({1, 10}), y);
  EXPECT_THAT(to_host(y), ElementsAre(1, 0, 32));
}

TEST(KokkosInterop, ACrsMatrixIsWrappedWithNoCopy) {
  check_crs_matrix<int, int>();
  check_crs_matrix<int, std::size_t>();
  check_crs_matrix<long long, std::size_t>();
  const KokkosSparse::CrsMatrix<double, int, Exec> none;
  EXPECT_EQ(weft::view_of(none).rows(), 0);
}
#endif

TEST(KokkosInterop, DataCrossesToEveryOtherSpace) {
  auto x = vector_of({1, 2, 3, 4});
  const auto odd = weft::copy_to<float>(weft::space_of(Exec{}), x.view().slice(0, 2, 2));
  weft::copy(odd, x.view().slice(1, 2, 2));
  EXPECT_THAT(to_host(x), ElementsAre(1, 1, 3, 3));
}

#if defined(KOKKOS_ENABLE_CUDA) && WEFT_HAS_CUDA
void number_slowly(const Kokkos::Cuda& exec, Kokkos::View<double*, Kokkos::Cuda> x) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Cuda>(exec, 0, 2), [=] __device__(int i) {
    for (const auto start = clock64(); clock64() - start < 100'000'000;) {
    }
    x(i) = i + 1;
  });
}

TEST(KokkosInterop, WorkOnACudaInstanceNeedsNoFence) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  {
    const Kokkos::Cuda exec(stream);
    EXPECT_EQ(weft::space_of(exec), weft::Cuda{stream});
    EXPECT_ERROR(weft::KokkosSpace(Kokkos::Cuda(exec)), ArgumentError, "would dangle");
    const Kokkos::View<double*, Kokkos::Cuda> x("x", 2);
    Kokkos::fence();
    number_slowly(exec, x);
    weft::scale(3, weft::view_of(exec, x));
    weft::scale(5, weft::view_of(weft::KokkosSpace(exec), x));
    EXPECT_EQ(weft::sum(weft::view_of(weft::KokkosSpace(exec), x)), 45);
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST(KokkosInterop, TheHostsSpaceAlsoRunsUnderNvcc) {
  const weft::KokkosSpace<Kokkos::DefaultHostExecutionSpace> host;
  auto x = weft::copy_to(host, vector_of({3, 4}));
  weft::axpy(1, x, x);
  EXPECT_EQ(weft::dot(x, x), 100);
}
#endif

}  // namespace test::interop
