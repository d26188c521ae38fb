// The time and the peak memory of each step from a file to a product, for each entry, as a matrix
// grows from 2 to 20 million entries. It leaves the largest in FOLDER, for read_scipy.py.
//
//   weft_benchmark_scaling FOLDER
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <random>
#include <string>

#include <weft/weft.hpp>

namespace {

#if WEFT_HAS_OPENMP
using Threads = weft::OpenMP;
#else
using Threads = weft::Serial;
#endif

/// Ten entries to a row, within 5000 columns of the diagonal.
weft::CsrMatrix<double, Threads> banded(int entries) {
  const int rows = entries / 10;
  weft::Vector<int, Threads> i({}, entries), j({}, entries);
  weft::Vector<double, Threads> values({}, entries);
  std::mt19937_64 engine(1);
  for (int k = 0; k < entries; ++k) {
    i[k] = k / 10;
    j[k] = (i[k] + k % 10 * 500 + static_cast<int>(engine() % 500)) % rows;
    values[k] = std::uniform_real_distribution(-1.0, 1.0)(engine);
  }
  return weft::csr_from_triplets(rows, rows, i, j, values);
}

/// Lists A's transpose column by column, as the SuiteSparse collection's files do.
void write_by_column(const std::string& path, const weft::CsrMatrix<double, Threads>& A) {
  std::ofstream out(path);
  out.exceptions(std::ios::badbit | std::ios::failbit);
  out << "%%MatrixMarket matrix coordinate real general\n"
      << A.cols() << ' ' << A.rows() << ' ' << A.entries() << '\n';
  for (int row = 0; row < A.rows(); ++row) {
    for (int k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      std::array<char, 32> value{};
      std::to_chars(value.data(), &value.back(), A.values()[k]);
      out << A.columns()[k] + 1 << ' ' << row + 1 << ' ' << value.data() << '\n';
    }
  }
  out.close();
}

double resident_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == key && status >> kilobytes) return 1024 * kilobytes;
  }
  throw std::runtime_error("/proc/self/status has no " + key);
}

/// The least of eleven runs, since other load only adds to one, and how far the process's memory
/// rose above where it stood.
template <class Step>
void measure(const char* name, int entries, const Step& step) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // forgets the peak
  const double before = resident_bytes("VmRSS:");
  std::array<double, 11> seconds{};
  for (double& took : seconds) {
    const auto start = std::chrono::steady_clock::now();
    step();
    took = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    malloc_trim(0);
  }
  const double least = std::ranges::min(seconds);
  std::printf("%-14s %9d entries %8.3f s %7.2f ns and %5.1f bytes an entry\n", name, entries, least,
              1e9 * least / entries, (resident_bytes("VmHWM:") - before) / entries);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: weft_benchmark_scaling FOLDER");
  const std::string by_row = std::string(argv[1]) + "/by_row.mtx";
  const std::string by_column = std::string(argv[1]) + "/by_column.mtx";
  for (const int entries : {2'000'000, 6'000'000, 20'000'000}) {
    const auto A = banded(entries);
    weft::write_matrix_market(by_row, A);
    write_by_column(by_column, A);
    sync();  // or the disk's work would overlap the reads
    measure("read by row", entries, [&] { (void)weft::read_matrix_market(by_row); });
    measure("read by column", entries, [&] { (void)weft::read_matrix_market(by_column); });
    measure("convert", entries, [&] { (void)weft::convert<weft::SellMatrix>(A); });
    measure("tune", entries, [&] { (void)weft::tune(A); });
    const auto T = weft::tune(A);
    weft::Vector<double, Threads> x({}, A.cols()), y({}, A.rows());
    measure("spmv", entries, [&] { weft::spmv(T, x, y); });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
