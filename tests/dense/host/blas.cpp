// How dense products treat the host's BLAS.
#include <dlfcn.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "support/arrays.hpp"
#include "support/child.hpp"

namespace test {
namespace {

std::vector<double> square() {
  const auto A = counting<2>({2, 2});
  auto C = weft::zeros_like(A);
  weft::gemm(A, A, C);
  return by_rows(C);
}

void* loaded_openblas() { return dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD); }

/// The library is chosen once, so this runs in a process of its own.
void multiply_with(const char* blas) {
  setenv("WEFT_BLAS", blas, 1);
  std::fputs(message_of<weft::ArgumentError>(square).c_str(), stderr);
  std::exit(loaded_openblas() == nullptr ? 0 : 1);
}

TEST(BlasDeathTest, IsLoadedOnlyAsWeftBlasSays) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto without_it = testing::ExitedWithCode(0);
  EXPECT_EXIT(multiply_with("0"), without_it, "nothing was thrown");
  EXPECT_EXIT(multiply_with("libabsent.so"), without_it, "WEFT_BLAS: can't load libabsent.so");
  EXPECT_EXIT(multiply_with("libm.so.6"), without_it, "has no dgemv_");
}

/// Whether `space` squares the 64 x 64 matrix of i + j. The sum over l of (i + l) (l + j) is
/// 64 i j + 2016 (i + j) + 85344.
template <class S>
bool squares_right(S space) {
  constexpr int n = 64;
  std::vector<double> a, expected;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      a.push_back(i + j);
      expected.push_back(n * i * j + 2016 * (i + j) + 85344);
    }
  }
  std::vector<double> c(a.size());
  const weft::DenseMatrixView<double, S> A(space, a.data(), {n, n}, {1, n});
  weft::gemm(A, A, weft::DenseMatrixView<double, S>(space, c.data(), {n, n}, {1, n}));
  return c == expected;
}

/// Multiplies on three threads at once, and meanwhile in forked children.
void multiply_at_once_with(const char* blas) {
#if WEFT_HAS_OPENMP
  const weft::OpenMP team(4);
#else
  const weft::Serial team;
#endif
  setenv("WEFT_BLAS", blas, 1);
  std::atomic<bool> is_right = squares_right(team), is_over = false;
  const auto repeat = [&] {
    while (!is_over) {
      if (!squares_right(team)) is_right = false;
    }
  };
  std::thread first(repeat), second(repeat);
  for (int turn = 0; turn < 5; ++turn) {
    if (!squares_right(team)) is_right = false;
#ifndef __SANITIZE_ADDRESS__  // a child may inherit ASan's allocator locked by another thread
    if (!holds_in_child([&] { return squares_right(team); })) is_right = false;
#endif
  }
  is_over = true;
  first.join();
  second.join();
  std::exit(is_right ? 0 : 1);
}

TEST(BlasDeathTest, ServesThreadsAndForkedChildrenWhateverItIs) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(multiply_at_once_with(""), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(multiply_at_once_with(WEFT_TEST_FAKE_BLAS ":libm.so.6"), testing::ExitedWithCode(0),
              "");
}

TEST(Blas, KeepsTheApplicationsThreadCount) {
  EXPECT_THAT(square(), ElementsAre(2, 3, 6, 11));
  void* library = loaded_openblas();
  if (library == nullptr) GTEST_SKIP() << "there is no OpenBLAS";
  const auto get = reinterpret_cast<int (*)()>(dlsym(library, "openblas_get_num_threads"));
  reinterpret_cast<void (*)(int)>(dlsym(library, "openblas_set_num_threads"))(2);
  const int before = get();
  square();
  EXPECT_EQ(get(), before);
}

TEST(Blas, IsPassedOverForStridesPast32Bits) {
  constexpr std::int64_t far = (std::int64_t{1} << 32) + 2;
  constexpr std::size_t bytes = (far + 8) * sizeof(float);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "16 GB of address space were refused";
  const weft::DenseMatrixView<float, Space> M(space(), static_cast<float*>(memory), {2, 5},
                                              {far, 1});
  const auto A = M.slice(weft::all, weft::Slice{0, 2});
  weft::copy(array_of<2, float>({2, 2}, {1, 2, 3, 4}), A);
  weft::gemm(A, A, M.slice(weft::all, weft::Slice{2, 2}));
  weft::gemv(A, M.slice(weft::all, 2), M.slice(weft::all, 4));
  EXPECT_THAT(by_rows(M), ElementsAre(1, 2, 7, 10, 37, 3, 4, 15, 22, 81));
  munmap(memory, bytes);
}

}  // namespace
}  // namespace test
