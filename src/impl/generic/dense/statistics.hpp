#pragma once

#include <cstdint>

#include <weft/dense/moments.hpp>
#include <weft/dense/statistics.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/dense/detail/fold_templates.hpp>
#include <weft/space/atomics.hpp>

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
void count_atomically(const char* op, Space space, AnyIndices x, std::int64_t bins,
                      std::int64_t copies, std::int64_t* tables) {
  Backend<Space>::for_each(
      op, space, x.size, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t copy = static_cast<unsigned>(i) % static_cast<unsigned>(copies);
        if (const std::int64_t key = x[i]; key >= 0 && key < bins) {
          atomic_add(tables + key + copy * bins, std::int64_t{1});
        }
      });
}

template <class Space>
void HistogramOps<Space>::count(const char* op, AnyIndices x,
                                VectorView<std::int64_t, Space> counts) {
  const Space space = counts.space();
  const std::int64_t bins = counts.size();
  // Threads count into copies of the table: on a CPU one each, and on a GPU as many as thin out the
  // atomics and still fit the cache. No more are made than there are elements to fill them.
  auto copies = max<std::int64_t>(x.size / max<std::int64_t>(bins, 1024), 1);
  if constexpr (HostSpace<Space>) {
    copies = min(copies, Backend<Space>::threads(space));
  } else {
    copies = min(copies, ceil_power_of_two((1 << 18) / max<std::int64_t>(bins, 64)));
  }
  Vector<std::int64_t, Space> storage(space, copies * bins);
  std::int64_t* tables = storage.data();

  if constexpr (HostSpace<Space>) {
    const std::int64_t share = div_up(x.size, copies);
    Backend<Space>::for_each(op, space, copies, [=](std::int64_t copy) {
      for (std::int64_t i = copy * share; i < min(x.size, (copy + 1) * share); ++i) {
        if (const std::int64_t key = x[i]; key >= 0 && key < bins) ++tables[key + copy * bins];
      }
    });
  } else {
    count_atomically(op, space, x, bins, copies, tables);
  }
  Backend<Space>::reduce_segments(
      op, space, AnySegments{bins, bins * copies, copies}, Sum<std::int64_t>{},
      WEFT_LAMBDA(std::int64_t i) { return tables[i / copies + i % copies * bins]; },
      WriteTo{counts});
}

}  // namespace weft::detail
