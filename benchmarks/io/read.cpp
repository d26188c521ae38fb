// Prints the seconds that one read of a matrix takes, and its entries, for read_scipy.py.
//
//   weft_benchmark_read FILE
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include <weft/io/matrix_market.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: weft_benchmark_read FILE");
  const auto start = std::chrono::steady_clock::now();
  const auto entries = static_cast<long long>(weft::read_matrix_market(argv[1]).entries());
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::printf("%f %lld\n", took.count(), entries);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
