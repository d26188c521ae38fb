#pragma once

#include <cstdint>

#include <weft/dense/detail/fold_templates.hpp>
#include <weft/dense/moments.hpp>
#include <weft/dense/statistics.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

template <class T, class Space>
void StatisticsOps<T, Space>::mean(const char* op, In x, MeanOf<T>* result) {
  using M = MeanOf<T>;
  const auto count = static_cast<RealOf<M>>(x.size());
  Backend<Space>::reduce(
      op, x.space(), x.size(), Sum<M>{}, Lifted<Sum<M>, In>{{}, x},
      WEFT_LAMBDA(M sum) { *result = div(sum, count); });
}

template <class T, class Space>
void StatisticsOps<T, Space>::variance(const char* op, In x, RealOf<MeanOf<T>>* result) {
  using R = MeanVariance<MeanOf<T>>;
  Backend<Space>::reduce(
      op, x.space(), x.size(), R{}, Lifted<R, In>{{}, x},
      WEFT_LAMBDA(const typename R::value_type& moments) { *result = moments.variance(); });
}

template <class T, class Space>
void StatisticsOps<T, Space>::count(In x, T value, std::int64_t* result) {
  Backend<Space>::reduce(
      "count", x.space(), x.size(), Sum<std::int64_t>{},
      WEFT_LAMBDA(std::int64_t i) { return std::int64_t{x[i] == value}; },
      StoreTo<std::int64_t>{result});
}

template <class Space>
void HistogramOps<Space>::count(const char* op, AnyIndices x,
                                VectorView<std::int64_t, Space> counts) {
  const Space space = counts.space();
  const std::int64_t bins = counts.size();
  // Threads count into copies of the table. No more are made than there are elements to fill them.
  const std::int64_t copies = min(max<std::int64_t>(x.size / max<std::int64_t>(bins, 1024), 1),
                                  DenseKernels<Space>::histogram_copies(space, bins));
  Vector<std::int64_t, Space> storage(space, copies * bins);
  std::int64_t* tables = storage.data();
  DenseKernels<Space>::count_keys(op, space, x, bins, copies, tables);
  Backend<Space>::reduce_segments(
      op, space, AnySegments{bins, bins * copies, copies}, Sum<std::int64_t>{},
      WEFT_LAMBDA(std::int64_t i) { return tables[i / copies + i % copies * bins]; },
      WriteTo{counts});
}

}  // namespace weft::detail
