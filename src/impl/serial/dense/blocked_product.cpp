// gemv and gemm where there is no BLAS to do them.
#include <algorithm>
#include <bit>
#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/serial/dense/product.hpp>

namespace weft::detail::serial {
namespace {

/// A gemv with a row-major matrix: a dot product for each row.
template <class T>
void multiply_by_dots(const DenseProduct<T>& product) {
  constexpr std::int64_t ways = 4;  // sums in flight, to hide the latency of an add
  const auto [alpha, A, x, beta, y] = product;
  for (std::int64_t i = 0; i < A.rows; ++i) {
    T sums[ways]{};
    std::int64_t j = 0;
    for (; j + ways <= A.cols; j += ways) {
      for (int w = 0; w < ways; ++w) sums[w] += A.element(i, j + w) * x.element(j + w, 0);
    }
    for (; j < A.cols; ++j) sums[0] += A.element(i, j) * x.element(j, 0);
    const T sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    *y.at(i, 0) = combine(alpha.value, sum, beta.value, *y.at(i, 0));
  }
}

/// A gemv with a column-major matrix: an axpy for each column, into sums that stay in the L1 cache.
template <class T>
void multiply_by_columns(const DenseProduct<T>& product) {
  constexpr std::int64_t block = 16384 / sizeof(T);
  const auto [alpha, A, x, beta, y] = product;
  for (std::int64_t first = 0; first < A.rows; first += block) {
    const std::int64_t count = std::min(block, A.rows - first);
    T sums[block];
    std::fill_n(sums, count, T{});
    for (std::int64_t j = 0; j < A.cols; ++j) {
      const T factor = x.element(j, 0);
      for (std::int64_t i = 0; i < count; ++i) sums[i] += A.element(first + i, j) * factor;
    }
    for (std::int64_t i = 0; i < count; ++i) {
      T& out = *y.at(first + i, 0);
      out = combine(alpha.value, sums[i], beta.value, out);
    }
  }
}

/// A gemm as tiles of C whose sums stay in registers. The strips of A and B that a tile reads are
/// packed first, real and imaginary parts apart, so that its loop sees no stride or conjugate.
template <class T>
class TiledProduct {
 public:
  static void run(const DenseProduct<T>& product) {
    for (std::int64_t k = 0; k < product.A.cols; k += depth) {
      for (std::int64_t i = 0; i < product.C.rows; i += block_rows) {
        run_block(product.row_range(i, std::min(product.C.rows, i + block_rows)), k);
      }
    }
  }

 private:
  using R = RealOf<T>;
  // The 16 bytes that SSE2 and NEON have, so that it needs no flag.
  using Lanes [[gnu::vector_size(16)]] = R;
  static constexpr int lanes = 16 / sizeof(R);
  static constexpr int parts = ComplexValue<T> ? 2 : 1;
  // Eight registers of sums leave the other eight for the operands.
  static constexpr int tile_vectors = 2;
  static constexpr int tile_rows = tile_vectors * lanes;
  static constexpr int tile_cols = 4 / parts;
  // A packed block of A takes 64 KB of the stack.
  static constexpr std::int64_t depth = 128 / parts;
  static constexpr int block_tiles = 16;
  static constexpr std::int64_t block_rows = std::int64_t{block_tiles} * tile_rows;

  template <int Vectors>
  struct Strip {
    Lanes at[depth][parts][Vectors];
  };

  static R part_of(T value, [[maybe_unused]] int part) {
    if constexpr (ComplexValue<T>) {
      return part == 0 ? value.real() : value.imag();
    } else {
      return value;
    }
  }

  /// Packs the rows of M from `first`, in the columns from `k`, padded with zeros. A's rows fill
  /// the lanes of each vector. With `Spread`, for B, each element is broadcast to a whole vector.
  template <bool Spread, int Vectors>
  static void pack(const StridedMatrix<const T>& M, std::int64_t first, std::int64_t k,
                   std::int64_t steps, Strip<Vectors>& strip) {
    for (int r = 0; r < (Spread ? Vectors : Vectors * lanes); ++r) {
      for (std::int64_t step = 0; step < steps; ++step) {
        const T value = first + r < M.rows ? M.element(first + r, k + step) : T{};
        for (int part = 0; part < parts; ++part) {
          if constexpr (Spread) {
            strip.at[step][part][r] = part_of(value, part) - Lanes{};
          } else {
            strip.at[step][part][r / lanes][r % lanes] = part_of(value, part);
          }
        }
      }
    }
  }

  struct Tile {
    Lanes sums[tile_cols][parts][tile_vectors];

    T operator()(std::int64_t i, std::int64_t j) const {
      const auto part = [&](int which) { return sums[j][which][i / lanes][i % lanes]; };
      if constexpr (ComplexValue<T>) {
        return {part(0), part(1)};
      } else {
        return part(0);
      }
    }
  };

  [[gnu::noinline]] static Tile multiply(const Strip<tile_vectors>& left,
                                         const Strip<tile_cols>& right, std::int64_t steps) {
    Lanes sums[tile_cols][parts][tile_vectors]{};
    for (std::int64_t step = 0; step < steps; ++step) {
      const auto& a = left.at[step];
      const auto& b = right.at[step];
#pragma GCC unroll 4
      for (int j = 0; j < tile_cols; ++j) {
#pragma GCC unroll 2
        for (int v = 0; v < tile_vectors; ++v) {
          if constexpr (ComplexValue<T>) {
            sums[j][0][v] += a[0][v] * b[0][j] - a[1][v] * b[1][j];
            sums[j][1][v] += a[0][v] * b[1][j] + a[1][v] * b[0][j];
          } else {
            sums[j][0][v] += a[0][v] * b[0][j];
          }
        }
      }
    }
    return std::bit_cast<Tile>(sums);
  }

  /// Adds the terms from `k` on, `depth` at most, to a C of at most `block_rows` rows.
  static void run_block(const DenseProduct<T>& product, std::int64_t k) {
    const auto& C = product.C;
    const std::int64_t steps = std::min(depth, product.A.cols - k);
    const T beta = k == 0 ? product.beta.value : T{1};
    Strip<tile_vectors> left[block_tiles];
    for (std::int64_t i = 0; i < C.rows; i += tile_rows) {
      pack<false>(product.A, i, k, steps, left[i / tile_rows]);
    }
    for (std::int64_t j = 0; j < C.cols; j += tile_cols) {
      Strip<tile_cols> right;
      pack<true>(product.B.transposed(), j, k, steps, right);
      for (std::int64_t i = 0; i < C.rows; i += tile_rows) {
        const Tile tile = multiply(left[i / tile_rows], right, steps);
        for (std::int64_t c = 0; c < std::min<std::int64_t>(tile_cols, C.cols - j); ++c) {
          for (std::int64_t r = 0; r < std::min<std::int64_t>(tile_rows, C.rows - i); ++r) {
            T& out = *C.at(i + r, j + c);
            out = combine(product.alpha.value, tile(r, c), beta, out);
          }
        }
      }
    }
  }
};

}  // namespace

template <class T>
void blocked_multiply(const DenseProduct<T>& product) {
  const StridedMatrix<const T>& A = product.A;
  if (product.C.cols > 1) {
    TiledProduct<T>::run(product);
  } else if (A.rows == 1 || A.col_stride < A.row_stride) {
    multiply_by_dots(product);
  } else {
    multiply_by_columns(product);
  }
}

template void blocked_multiply(const DenseProduct<float>&);
template void blocked_multiply(const DenseProduct<double>&);
template void blocked_multiply(const DenseProduct<Complex<float>>&);
template void blocked_multiply(const DenseProduct<Complex<double>>&);

}  // namespace weft::detail::serial
