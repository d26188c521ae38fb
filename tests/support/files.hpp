// Files made from text, and matrices seen as dense rows.
#pragma once

#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace test {

template <class T = double>
using Dense = std::vector<std::vector<T>>;

template <class Matrix>
auto dense(const Matrix& A) {
  using T = typename Matrix::value_type;
  Dense<T> rows(A.rows(), std::vector<T>(A.cols(), T{0}));
  for (std::int64_t i = 0; i < A.rows(); ++i) {
    for (auto k = A.offsets()[i]; k < A.offsets()[i + 1]; ++k) {
      rows[i][A.columns()[k]] += A.values()[k];
    }
  }
  return rows;
}

/// A file's text from the rest of its banner on, with " /" for each line break.
inline std::string mm(std::string text) {
  for (std::size_t at = 0; (at = text.find(" /", at)) != std::string::npos;) {
    text.replace(at, 2, "\n");
  }
  return "%%MatrixMarket matrix " + text + "\n";
}

inline std::string gzip(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string contents(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

/// Gives each test an empty folder.
class InFolder : public testing::Test {
 protected:
  InFolder() { std::filesystem::create_directories(folder); }
  ~InFolder() override { std::filesystem::remove_all(folder); }

  /// Saves `bytes` as a.mtx.
  [[nodiscard]] std::filesystem::path file(const std::string& bytes) const {
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

  template <class T = double>
  [[nodiscard]] Dense<T> read(const std::string& bytes,
                              const weft::ReadOptions& options = {}) const {
    return dense(weft::read_matrix_market<T>(file(bytes), options));
  }

  template <class T = double>
  [[nodiscard]] std::vector<T> read_vector(const std::string& bytes,
                                           const weft::ReadOptions& options = {}) const {
    return to_host(weft::read_matrix_market_vector<T>(file(bytes), options));
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / weft::detail::message("weft-test-", getpid());
  const std::filesystem::path path = folder / "a.mtx";
};

}  // namespace test
