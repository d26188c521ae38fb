// The sums, norms and dot products of distributed vectors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/dense/multi_dot.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/squares.hpp>
#include <weft/impl/generic/dense/dot_terms.hpp>
#include <weft/impl/generic/distributed/add_over_ranks.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail::distributed {

/// Writes terms into one of the `width` columns of a row-major block.
template <class V>
struct WriteColumn {
  V* first;
  std::int64_t width;

  WEFT_HOST_DEVICE void operator()(std::int64_t i, const V& term) const { first[i * width] = term; }
};

template <class T, class Space>
struct ScaledSquare {
  VectorView<const T, Space> x;
  RealOf<T> factor;

  WEFT_HOST_DEVICE RealOf<T> operator()(std::int64_t i) const {
    return squared_modulus(mul(factor, x[i]));
  }
};

template <class T, class Space>
T SumOps<T, Space>::sum(const Ranges& ranges, In x) {
  return sum_of_terms<T, RealOf<T>>("sum", &ranges, x.space(), x.size(), ReadFrom{x});
}

template <class T, class Space>
RealOf<T> SumOps<T, Space>::norm1(const Ranges& ranges, In x) {
  return sum_of_terms<RealOf<T>, RealOf<T>>(
      "norm1", &ranges, x.space(), x.size(), WEFT_LAMBDA(std::int64_t i) { return modulus(x[i]); });
}

template <class T, class Space>
void SumOps<T, Space>::norms(const Ranges& ranges, std::span<const In> vectors, RealOf<T>* norms) {
  using R = RealOf<T>;
  const char* op = "norm2";
  const Space space = vectors.front().space();
  const std::int64_t width = std::ssize(vectors);
  std::vector<R> factors(vectors.size(), R{1});
  const auto squares = [&](std::size_t k, Slice rows) {
    return ScaledSquare<T, Space>{vectors[k].slice(rows.first, rows.count), factors[k]};
  };
  const auto write_terms = [&](Slice rows, R* out) {
    for (std::size_t k = 0; k < vectors.size(); ++k) {
      Backend<Space>::template map<R>(op, space, rows.count, squares(k, rows),
                                      WriteColumn<R>{out + k, width});
    }
  };
  const auto write_sums = [&](Slice rows, R* out) {
    for (std::size_t k = 0; k < vectors.size(); ++k)
      Backend<Space>::reduce(op, space, rows.count, Sum<R>{}, squares(k, rows),
                             StoreTo<R>{out + k});
  };
  add_over_ranks<R>(ranges, space, width, write_terms, write_sums, norms);
  std::transform(norms, norms + width, factors.begin(), SquareRange<R>::factor_for);
  if (std::ranges::count(factors, R{1}) < width)
    add_over_ranks<R>(ranges, space, width, write_terms, write_sums, norms);
  for (std::size_t k = 0; k < vectors.size(); ++k) norms[k] = div(root(norms[k]), factors[k]);
}

/// Writes the terms of a few dot products into some columns of a row-major block.
template <class T, int Width, class Space>
struct WriteDotTerms {
  DotTerms<T, Width, Space> dots;
  std::int64_t first_row;
  T* out;
  std::int64_t width;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    const auto terms = dots(first_row + i);
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j) {
      if (j < dots.count) out[i * width + j] = terms.at[j];
    }
  }
};

template <class T, class Space>
void SumOps<T, Space>::dots(const Ranges& ranges, std::int64_t count,
                            FunctionRef<In(std::int64_t)> x, In y, const T* second, T* dots) {
  using R = RealOf<T>;
  constexpr int at_once = 8;
  const Space space = y.space();
  const std::int64_t each = second != nullptr ? 2 : 1, width = each * count;
  const auto write_terms = [&](Slice rows, R* out) {
    for (std::int64_t first = 0; first < width; first += at_once) {
      const auto some = DotTerms<T, at_once, Space>::from(first, width, x, y, second);
      Backend<Space>::for_each("dot", space, rows.count,
                               WriteDotTerms<T, at_once, Space>{
                                   some, rows.first, reinterpret_cast<T*>(out) + first, width},
                               leaf_size);
    }
  };
  const auto write_sums = [&](Slice rows, R* out) {
    const auto part = [&](std::int64_t k) { return x(k).slice(rows.first, rows.count); };
    const In part_of_y = y.slice(rows.first, rows.count);
    if (width == 1) return NormOps<T, Space>::dot(part(0), part_of_y, reinterpret_cast<T*>(out));
    MultiDotOps<T, Space>::multi_dot(
        count, part, part_of_y, {Unchecked{}, space, reinterpret_cast<T*>(out), width, 1},
        second != nullptr ? second + rows.first * y.stride() : nullptr);
  };
  add_over_ranks<R>(ranges, space, Real<T> ? width : 2 * width, write_terms, write_sums,
                    reinterpret_cast<R*>(dots));
}

}  // namespace weft::detail::distributed
