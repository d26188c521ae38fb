// The tall-skinny products, with a row to each SIMD lane. Rows are first packed into a tile, so one
// inner loop serves every layout.
#include <cstddef>
#include <cstdint>

#include <weft/impl/serial/batched/pack_team.hpp>
#include <weft/impl/serial/batched/packed.hpp>
#include <weft/impl/serial/simd/dispatch.hpp>

namespace weft::detail::simd {
namespace {

/// `packs` x `Width` rows from `first` on, as `Width` systems that each have every `Width`th row.
template <int Width, class T>
batched::Batch<T> interleaved(const StridedMatrix<T>& X, std::int64_t first, std::int64_t packs) {
  return {X.at(first, 0), static_cast<int>(packs), static_cast<int>(X.cols),
          X.row_stride,   Width * X.row_stride,    X.col_stride};
}

/// The sum of all lanes.
template <class R, int Width, int Count>
R join_lanes(const Reals<R, Width> (&packs)[Count]) {
  LaneSums<R, Width, Count * Width> sums;
  unrolled<Count>([&](int p) { sums.packs[p] = packs[p].items; });
  return sums.total();
}

template <class R, int Width, int Count>
Complex<R> join_lanes(const Complexes<R, Width> (&packs)[Count]) {
  Reals<R, Width> real[Count], imag[Count];
  unrolled<Count>([&](int p) { real[p] = packs[p].real(), imag[p] = packs[p].imag(); });
  return {join_lanes(real), join_lanes(imag)};
}

/// The `length` rows of X from `first` on, with a row of the tile for each column. Zeros fill it up
/// to a multiple of the leaf's lanes.
template <int Width, class T, class V>
batched::Tile<V> pack_columns(const StridedMatrix<const T>& X, std::int64_t first, int length,
                              V*& scratch) {
  using R = RealOf<T>;
  constexpr int leaf_lanes = batched::LeafProducts<T>::lanes;
  const int whole = length / Width, cols = static_cast<int>(X.cols);
  const auto tile =
      batched::take_tile<V>(scratch, cols, div_up(length, leaf_lanes) * (leaf_lanes / Width));
  PackTeam<T, Width>(0, Width, nullptr)
      .read(interleaved<Width>(X, first, whole).transposed(), tile);
  for (int p = whole; p < tile.cols(); ++p) {
    const int count = length - p * Width;
    const auto is_there =
        Reals<R, Width>(pack_of<Pack<R, Width>>([](int i) { return i; })) < Reals<R, Width>(count);
    for (int j = 0; j < cols; ++j) {
      tile(j, p) = batched::constant<V>(0);
      if (count <= 0) continue;
      Spread<T, R, Width>(X.row_stride, count).reading([&](const auto& read) {
        tile(j, p) = select(is_there, read(X.at(first + std::int64_t{p} * Width, j)), tile(j, p));
      });
    }
  }
  return tile;
}

template <int Width, class T>
void multiply_leaf(const batched::LeafProducts<T>& job, std::int64_t leaf, std::byte* scratch) {
  using V = NumbersFor<T, RealOf<T>, Width>;
  // With 16 registers, half as many sums fit.
  constexpr int rows = batched::product_rows<T>,
                cols = sizeof(V) / sizeof(T) * sizeof(RealOf<T>) == 64 ? 4 : 2;
  constexpr int groups = batched::LeafProducts<T>::lanes / Width;
  V* free = reinterpret_cast<V*>(scratch);
  const auto x = pack_columns<Width>(job.X, leaf * job.rows, job.length(leaf), free);
  const bool is_gram = job.X.data == job.Y.data && job.X.cols == job.Y.cols &&
                       job.X.row_stride == job.Y.row_stride && job.X.col_stride == job.Y.col_stride;
  const auto y = is_gram ? x : pack_columns<Width>(job.Y, leaf * job.rows, job.length(leaf), free);

  for (int i = 0; i < x.rows(); i += rows) {
    for (int j = 0; j < y.rows(); j += cols) {
      V sums[rows][cols][groups];
      for (int g = 0; g < groups; ++g) {
        batched::Accumulators<V, rows, cols> part;
        part.add(
            x.cols() / groups,
            [&](int r, int k) { return conjugated(x(min(i + r, x.rows() - 1), k * groups + g)); },
            [&](int k, int c) { return y(min(j + c, y.rows() - 1), k * groups + g); });
        part.each([&](int r, int c) { sums[r][c][g] = part.at[r][c]; });
      }
      for (int r = 0; r < min(rows, x.rows() - i); ++r) {
        for (int c = 0; c < min(cols, y.rows() - j); ++c)
          job.sum(i + r, j + c, leaf) = join_lanes(sums[r][c]);
      }
    }
  }
}

/// Prefetches some rows of a column-major X, which has more columns than the hardware has streams.
template <class T>
void prefetch_rows(const StridedMatrix<T>& X, std::int64_t first, int count) {
  for (std::int64_t j = 0; X.row_stride == 1 && j < X.cols; ++j) {
    for (int i = 0; i < count; i += cache_line / int{sizeof(T)}) prefetch(X.at(0, j), first + i);
  }
}

/// `count` systems of `packs` rows each.
template <int Width, class T>
void combine_rows(const DenseProduct<T>& product, std::int64_t first, std::int64_t packs, int count,
                  std::byte* scratch) {
  using V = NumbersFor<T, RealOf<T>, Width>;
  PackTeam<T, Width> team(0, count, scratch);
  const T beta = product.beta.get();
  const auto Y = interleaved<Width>(product.C, first, packs);
  const auto x = team.load(interleaved<Width>(product.A, first, packs));
  const auto y = beta == T{} ? team.template tile<T>(Y.rows, Y.cols) : team.load(Y.as_input());
  prefetch_rows(product.A, first + packs * Width, TallKernels<T>::block_rows);
  prefetch_rows(product.C, first, TallKernels<T>::block_rows);
  batched::multiply_tiles<batched::product_rows<T>, 4>(
      team, product.alpha.get(), x, [C = product.B](int k, int j) { return V(*C.at(k, j)); }, beta,
      y);
  team.store(y, Y);
}

}  // namespace

template <Value T>
void TallKernels<T>::leaf_products(const batched::LeafProducts<T>& job, std::int64_t begin,
                                   std::int64_t end, std::byte* scratch) {
  dispatch([=]<int Size>(Register<Size>) {
    for (std::int64_t leaf = begin; leaf < end; ++leaf)
      multiply_leaf<Size / sizeof(RealOf<T>)>(job, leaf, scratch);
  });
}

template <Value T>
void TallKernels<T>::linear_combinations(const DenseProduct<T>& product, std::int64_t begin,
                                         std::int64_t end, std::byte* scratch) {
  dispatch([=]<int Size>(Register<Size>) {
    constexpr int width = Size / sizeof(RealOf<T>);
    for (std::int64_t first = begin; first < end;) {
      const std::int64_t left = min(end - first, block_rows), packs = max(left / width, 1);
      const auto count = static_cast<int>(min(left, width));
      combine_rows<width>(product, first, packs, count, scratch);
      first += packs * count;
    }
  });
}

template struct TallKernels<float>;
template struct TallKernels<double>;
template struct TallKernels<Complex<float>>;
template struct TallKernels<Complex<double>>;

}  // namespace weft::detail::simd
