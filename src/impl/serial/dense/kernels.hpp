// The dense kernels of both host spaces.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/serial/dense/farthest_pair.hpp>
#include <weft/impl/serial/dense/lapack.hpp>
#include <weft/impl/serial/dense/simd_vectors.hpp>
#include <weft/impl/serial/dense/threaded_product.hpp>
#include <weft/impl/serial/primitives/loops.hpp>

namespace weft::detail {

/// `DotTerms` for contiguous vectors. It runs the SIMD dot kernel on a piece of y at a time, which
/// stays in the cache for all the vectors.
template <class T, int Width, class Space>
struct ContiguousDots : DotTerms<T, Width, Space> {
  explicit ContiguousDots(const DotTerms<T, Width, Space>& dots)
      : DotTerms<T, Width, Space>(dots) {}

  [[nodiscard]] SmallArray<T, Width> leaves(std::int64_t begin, std::int64_t end) const {
    constexpr std::int64_t piece = 32 * leaf_size;
    return serial::tree(0, div_up(end - begin, piece), Sum<SmallArray<T, Width>>{},
                        [&](std::int64_t p) {
                          const std::int64_t first = begin + p * piece;
                          SmallArray<T, Width> sums{};
                          for (int j = 0; j < this->count; ++j) {
                            sums.at[j] = simd::VectorKernels<T>::dot(
                                min(end - first, piece), this->x[j] + first, this->y_of(j) + first);
                          }
                          return sums;
                        });
  }
};

template <HostSpace Space>
struct DenseKernels<Space> : GenericDenseKernels<Space> {
  using Generic = GenericDenseKernels<Space>;

  template <class T>
  static void waxpby(const char* op, Coefficient<T> alpha, VectorView<const T, Space> x,
                     Coefficient<T> beta, VectorView<const T, Space> y, VectorView<T, Space> w) {
    if constexpr (Real<T>) {
      if (beta.get() != 0 && x.stride() == 1 && y.stride() == 1 && w.stride() == 1) {
        return Backend<Space>::for_ranges(
            w.space(), w.size(), simd::grain, [&](std::int64_t begin, std::int64_t end) {
              simd::VectorKernels<T>::waxpby(end - begin, alpha.get(), x.data() + begin, beta.get(),
                                             y.data() + begin, w.data() + begin);
            });
      }
    }
    Generic::waxpby(op, alpha, x, beta, y, w);
  }

  template <class T>
  static void dot(VectorView<const T, Space> x, VectorView<const T, Space> y, T* result) {
    if constexpr (Real<T>) {
      if (x.stride() == 1 && y.stride() == 1) {
        return Backend<Space>::reduce("dot", x.space(), x.size(), Sum<T>{},
                                      simd::Products<T>{x.data(), y.data()}, StoreTo<T>{result});
      }
    }
    Generic::dot(x, y, result);
  }

  /// Takes the plain sum of squares, and makes a second pass only if that is out of range.
  template <class T>
  static void norm2(VectorView<const T, Space> x, RealOf<T>* result) {
    using R = RealOf<T>;
    const R plain = sum_of_squares(x, R{1});
    const R factor = SquareRange<R>::factor_for(plain);
    *result = factor == 1 ? root(plain) : div(root(sum_of_squares(x, factor)), factor);
  }

  template <class T, int Width>
  static void multi_dot(const DotTerms<T, Width, Space>& dots, VectorView<T, Space> out) {
    if constexpr (Real<T>) {
      if (dots.y.size() > short_length && dots.is_contiguous()) {
        return Backend<Space>::reduce("multi_dot", out.space(), dots.y.size(),
                                      Sum<SmallArray<T, Width>>{},
                                      ContiguousDots<T, Width, Space>{dots}, StoreDots{out});
      }
    }
    Generic::multi_dot(dots, out);
  }

  /// With a table for each thread, counting needs no atomics.
  static std::int64_t histogram_copies(Space space, std::int64_t /*bins*/) {
    return Backend<Space>::threads(space);
  }

  static void count_keys(const char* op, Space space, AnyIndices keys, std::int64_t bins,
                         std::int64_t copies, std::int64_t* tables) {
    const std::int64_t share = div_up(keys.size, copies);
    Backend<Space>::for_each(op, space, copies, [=](std::int64_t copy) {
      for (std::int64_t i = copy * share; i < min(keys.size, (copy + 1) * share); ++i) {
        if (const std::int64_t key = keys[i]; key >= 0 && key < bins) ++tables[key + copy * bins];
      }
    });
  }

  template <class T>
  static void multiply(const char* op, Space space, const DenseProduct<T>& product) {
    serial::threaded_multiply(op, space, product);
  }

  template <class T>
  static std::int64_t lapack(const char* op, Space space, const LapackCall<T>& call) {
    return serial::lapack(op, call, Backend<Space>::available_threads(space));
  }

  template <class T>
  static Vector<FarthestPair<DistanceOf<T>>, Space> farthest_candidates(
      DenseMatrixView<const T, Space> points) {
    const Space space = points.space();
    const auto tasks = static_cast<int>(std::min<std::int64_t>(
        Backend<Space>::threads(space), serial::pair_tile_count(points.rows())));
    Vector<FarthestPair<DistanceOf<T>>, Space> candidates(space, tasks, uninitialized);
    Backend<Space>::for_each("farthest_pair", space, tasks, [&](std::int64_t task) {
      candidates[task] =
          serial::farthest_in_share(points.on(Serial{}), task, tasks, serial::widest_simd());
    });
    return candidates;
  }

 private:
  template <class T>
  static RealOf<T> sum_of_squares(VectorView<const T, Space> x, RealOf<T> factor) {
    using R = RealOf<T>;
    R sum = 0;
    if constexpr (Real<T>) {
      if (factor == 1 && x.stride() == 1) {
        dot(x, x, &sum);
        return sum;
      }
    }
    Backend<Space>::reduce(
        "norm2", x.space(), x.size(), Sum<R>{},
        [=](std::int64_t i) { return squared_modulus(mul(factor, x[i])); }, StoreTo<R>{&sum});
    return sum;
  }
};

}  // namespace weft::detail
