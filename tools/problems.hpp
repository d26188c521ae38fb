// Matrices that need no file: stencils on a square or cubic grid, with zero on the boundary. All
// are symmetric and positive definite.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <weft/io/limits.hpp>
#include <weft/space/serial.hpp>
#include <weft/sparse/csr_matrix.hpp>

namespace problems {

enum class Stencil : std::uint8_t {
  poisson2d,  ///< 5 points: 4 and -1
  poisson3d,  ///< 7 points: 6 and -1
  hpcg,       ///< 27 points: 26 and -1
};

inline constexpr const char* spellings = "poisson2d:N, poisson3d:N or hpcg:N";

class Problem {
 public:
  /// With `n` points along each side. Throws weft::ArgumentError if that is less than 1, and
  /// weft::LimitError if the entries can't be counted in 64 bits.
  Problem(Stencil stencil, std::int64_t n);

  /// The problem that `text` names, as "poisson3d:128" does, or nothing if it names no stencil.
  /// Throws as the constructor does, and weft::ArgumentError if the size is no number.
  [[nodiscard]] static std::optional<Problem> parse(std::string_view text);

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t entries() const;

  /// The matrix, with sorted rows, for `double` or `weft::Complex<double>`. Throws weft::LimitError
  /// before allocating if it doesn't fit the index types or the memory.
  template <class T = double, class Index = std::int32_t, class Offset = Index>
  [[nodiscard]] weft::CsrMatrix<T, weft::Serial, Index, Offset> generate(
      std::int64_t max_memory_bytes = weft::host_memory_limit()) const;

  /// Some consecutive rows, with global columns.
  template <class T>
  [[nodiscard]] weft::CsrMatrix<T, weft::Serial, std::int64_t> generate_rows(
      std::int64_t first, std::int64_t count, std::int64_t max_memory_bytes) const;

 private:
  [[nodiscard]] int dimensions() const { return stencil_ == Stencil::poisson2d ? 2 : 3; }

  Stencil stencil_;
  std::int64_t n_;
};

}  // namespace problems
