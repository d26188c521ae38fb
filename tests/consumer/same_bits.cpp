// A user's program: every space must give it the bits of Serial, whatever its compiler flags.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <weft/weft.hpp>

namespace {

using Z = weft::Complex<double>;
using Values = std::vector<Z>;

constexpr int n = 20'011;  // enough for several threads and chunks, with a ragged end

Values random_values(unsigned seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> part(-1, 1);
  Values values(n);
  for (Z& value : values) value = {part(engine), part(engine)};
  return values;
}

template <class X>
Values to_host(const X& x) {
  const auto host = weft::copy_to(weft::Serial{}, x);
  return {host.begin(), host.end()};
}

/// Hermitian and cyclic tridiagonal, with a dominant diagonal.
auto definite_matrix(const Values& below) {
  std::vector<int> rows, cols;
  Values values;
  for (int i = 0; i < n; ++i) {
    const int next = (i + 1) % n;
    rows.insert(rows.end(), {i, next, i});
    cols.insert(cols.end(), {i, i, next});
    values.insert(values.end(), {Z(3 + i % 5), below[i], conj(below[i])});
  }
  return weft::csr_from_triplets(n, n, weft::view_of(rows), weft::view_of(cols),
                                 weft::view_of(values));
}

/// a b + a, rounded at each step. Were the host to fuse, Serial and OpenMP would still agree.
Values unfused_products(const Values& a, const Values& b) {
  const auto rounded = [](double x) {
    const volatile double stored = x;
    return stored;
  };
  Values result(n);
  for (int i = 0; i < n; ++i) {
    const double p = a[i].real(), q = a[i].imag(), r = b[i].real(), s = b[i].imag();
    result[i] = {rounded(rounded(p * r) - rounded(q * s)) + p,
                 rounded(rounded(p * s) + rounded(q * r)) + q};
  }
  return result;
}

template <class Space>
Values products(Space space, const Values& a, const Values& b) {
  auto left = weft::copy_to(space, weft::view_of(a));
  const auto right = weft::copy_to(space, weft::view_of(b));
  const auto x = left.view();
  const auto y = right.view();
  weft::for_each(space, n, [=] WEFT_HOST_DEVICE(std::int64_t i) { x[i] = x[i] * y[i] + x[i]; });
  return to_host(left);
}

template <class Space>
Values quotients(Space space, const Values& a, const Values& b) {
  auto left = weft::copy_to(space, weft::view_of(a));
  const auto right = weft::copy_to(space, weft::view_of(b));
  const auto x = left.view();
  const auto y = right.view();
  weft::for_each(space, n,
                 [=] WEFT_HOST_DEVICE(std::int64_t i) { x[i] = x[i] / y[i] - abs(y[i]) * x[i]; });
  return to_host(left);
}

/// The solution of A x = A b, followed by a dot product and the solve's own figures.
template <class Space>
Values built_ins(Space space, const Values& a, const Values& b) {
  const auto A = weft::copy_to(space, definite_matrix(a));
  const auto exact = weft::copy_to(space, weft::view_of(b));
  weft::Vector<Z, Space> rhs(space, n), x(space, n);
  weft::spmv(A, exact, rhs);
  const weft::SolveResult solve = weft::cg(A, rhs, x, weft::Jacobi(A));
  if (!solve.converged()) throw std::runtime_error("cg didn't converge");

  Values result = to_host(x);
  result.push_back(weft::dot(exact, rhs));
  result.emplace_back(static_cast<double>(solve.iterations), solve.residual);
  return result;
}

#ifdef __CUDACC__
constexpr bool nvcc = true;
#else
constexpr bool nvcc = false;
#endif

template <class Space>
bool has_the_same_bits(Space space) {
  bool all = true;
  const auto compare = [&](const char* what, const Values& found, const Values& expected) {
    const bool same = std::memcmp(found.data(), expected.data(), found.size() * sizeof(Z)) == 0;
    std::cout << Space::name << ", " << what << (same ? ": the same bits\n" : ": OTHER BITS\n");
    all = all && same;
  };
  const Values a = random_values(1), b = random_values(2);
  if constexpr (nvcc || weft::HostSpace<Space>) {
    compare("products", products(space, a, b), unfused_products(a, b));
    compare("quotients", quotients(space, a, b), quotients(weft::Serial{}, a, b));
  }
  compare("spmv, cg and dot", built_ins(space, a, b), built_ins(weft::Serial{}, a, b));
  return all;
}

}  // namespace

int main() try {
  bool same = has_the_same_bits(weft::Serial{});
#if WEFT_HAS_OPENMP
  same &= has_the_same_bits(weft::OpenMP{3});
#endif
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) {
    same &= has_the_same_bits(weft::Cuda{});
  } else if (nvcc && same) {
    std::cout << "there is no GPU\n";
    const char* required = std::getenv("WEFT_REQUIRE_GPU");
    constexpr int skipped = 77;
    return required != nullptr && std::string_view(required) == "1" ? 1 : skipped;
  }
#endif
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
