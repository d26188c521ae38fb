// The dense kernels that a back end may override, and their generic forms.
#pragma once

#include <cstdint>

#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/dot_terms.hpp>
#include <weft/impl/generic/dense/norm.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail {

/// Each back end specialises this. It has the members of `GenericDenseKernels`, and:
///
///   multiply(op, space, product)  a `DenseProduct` with no empty operand
///   lapack(op, space, call)       runs a `LapackCall`, and returns its `info`
///   farthest_candidates(points)   a vector of pairs, among which is the farthest
template <class Space>
struct DenseKernels;

template <class Space>
struct GenericDenseKernels {
  /// w = alpha * x + beta * y
  template <class T>
  static void waxpby(const char* op, Coefficient<T> alpha, VectorView<const T, Space> x,
                     Coefficient<T> beta, VectorView<const T, Space> y, VectorView<T, Space> w) {
    // Known factors get loops without a branch, which a CPU vectorises and a GPU unrolls.
    if (alpha.real != nullptr || beta.real != nullptr) {
      assign(
          op, w,
          WEFT_LAMBDA(std::int64_t i) { return combine(alpha.get(), x[i], beta.get(), y[i]); });
    } else if (const T a = alpha.value, b = beta.value; b == T{}) {
      assign(op, w, WEFT_LAMBDA(std::int64_t i) { return scaled(a, x[i]); });
    } else {
      assign(op, w, WEFT_LAMBDA(std::int64_t i) { return add(scaled(a, x[i]), scaled(b, y[i])); });
    }
  }

  template <class T>
  static void dot(VectorView<const T, Space> x, VectorView<const T, Space> y, T* result) {
    Backend<Space>::reduce(
        "dot", x.space(), x.size(), Sum<T>{},
        WEFT_LAMBDA(std::int64_t i) { return conj_mul(x[i], y[i]); }, StoreTo<T>{result});
  }

  /// A GPU has arithmetic to spare, and takes the plain and both rescaled sums in one launch.
  template <class T>
  static void norm2(VectorView<const T, Space> x, RealOf<T>* result) {
    Backend<Space>::reduce("norm2", x.space(), x.size(), SumSquares<T>{}, ReadFrom{x},
                           StoreNorm<RealOf<T>>{result});
  }

  /// The most dot products that one `multi_dot` takes.
  template <class T>
  static constexpr int dots_width = min(8, 64 / static_cast<int>(sizeof(T)));

  template <class T, int Width>
  static void multi_dot(const DotTerms<T, Width, Space>& dots, VectorView<T, Space> out) {
    Backend<Space>::reduce("multi_dot", out.space(), dots.y.size(), Sum<SmallArray<T, Width>>{},
                           dots, StoreDots{out});
  }

  /// The most private copies of a histogram: enough to cut contention on the atomics, and few
  /// enough to fit the cache.
  static std::int64_t histogram_copies(Space /*space*/, std::int64_t bins) {
    return ceil_power_of_two((1 << 18) / max<std::int64_t>(bins, 64));
  }

  /// Counts each key below `bins` in one of `copies` tables, which lie end to end.
  static void count_keys(const char* op, Space space, AnyIndices keys, std::int64_t bins,
                         std::int64_t copies, std::int64_t* tables) {
    Backend<Space>::for_each(
        op, space, keys.size, WEFT_LAMBDA(std::int64_t i) {
          const std::int64_t copy = static_cast<unsigned>(i) % static_cast<unsigned>(copies);
          if (const std::int64_t key = keys[i]; key >= 0 && key < bins) {
            atomic_add(tables + key + copy * bins, std::int64_t{1});
          }
        });
  }
};

}  // namespace weft::detail
