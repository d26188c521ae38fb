// The dense kernels of a portable space, as plain parallel loops.
#pragma once

#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/dense/farthest_pair.hpp>
#include <weft/dense/vector.hpp>
#include <weft/impl/generic/dense/farther.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/portable/dense/index_primitives.hpp>
#include <weft/impl/portable/primitives/backend.hpp>
#include <weft/impl/serial/dense/lapack.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct DenseKernels<Space> : GenericDenseKernels<Space> {
  /// A thread to each element of C.
  template <class T>
  static void multiply(const char* op, Space space, const DenseProduct<T>& product) {
    Backend<Space>::for_each(
        op, space, product.C.rows * product.C.cols, WEFT_LAMBDA(std::int64_t place) {
          const std::int64_t i = place % product.C.rows, j = place / product.C.rows;
          T sum{};
          for (std::int64_t k = 0; k < product.A.cols; ++k)
            sum = add(sum, mul(product.A.element(i, k), product.B.element(k, j)));
          T& out = *product.C.at(i, j);
          out = combine(product.alpha.get(), sum, product.beta.get(), out);
        });
  }

  /// The host's LAPACK, on copies of the arrays.
  template <class T>
  static std::int64_t lapack(const char* op, Space space, const LapackCall<T>& call) {
    const auto view = [&]<class U>(U* data, std::int64_t size) {
      return VectorView<U, Space>(Unchecked{}, space, data, data != nullptr ? size : 0, 1);
    };
    const auto A = view(call.A, call.n * call.n), B = view(call.B, call.n * call.sides);
    const auto pivots = view(call.pivots, call.n);
    const auto values = view(call.values, call.n);
    auto host_A = copy_to(Serial{}, A), host_B = copy_to(Serial{}, B);
    auto host_pivots = copy_to(Serial{}, pivots);
    auto host_values = copy_to(Serial{}, values);
    const std::int64_t info =
        serial::lapack<T>(op,
                          {call.routine, call.n, host_A.data(), host_pivots.data(), host_B.data(),
                           call.sides, host_values.data()},
                          1);
    copy(host_B, B);
    if (call.B != nullptr) return info;
    copy(host_A, A);
    copy(host_pivots, pivots);
    copy(host_values, values);
    return info;
  }

  /// One candidate for each row: its farthest pair with a later row.
  template <class T>
  static Vector<FarthestPair<DistanceOf<T>>, Space> farthest_candidates(
      DenseMatrixView<const T, Space> points) {
    using Distance = DistanceOf<T>;
    Vector<FarthestPair<Distance>, Space> candidates(points.space(), points.rows(), uninitialized);
    assign(
        "farthest_pair", candidates.view(), WEFT_LAMBDA(std::int64_t i) {
          FarthestPair<Distance> best = Farther<Distance>::identity();
          for (std::int64_t j = i + 1; j < points.rows(); ++j) {
            Distance sum = 0;
            for (std::int64_t k = 0; k < points.cols(); ++k) {
              const Distance difference = add<Distance>(points(i, k), -Distance{points(j, k)});
              sum = add(sum, mul(difference, difference));
            }
            best = Farther<Distance>{}(best, {sum, i, j});
          }
          return best;
        });
    return candidates;
  }
};

}  // namespace weft::detail
