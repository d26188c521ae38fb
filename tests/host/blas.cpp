// How dense products treat the host's BLAS.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

#include "support/arrays.hpp"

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
  EXPECT_EXIT(multiply_with("libm.so.6"), without_it, "has no cblas_dgemv");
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
