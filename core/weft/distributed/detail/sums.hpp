// Sums over ranks in the order of primitives/order.hpp, and so with the bits of one process.
//
// A rank's whole leaves fall into a few subtrees of that order, which it adds up itself. It passes
// those sums on, with the terms of the leaves that it shares with its neighbours. So a sum is one
// all-reduce, of at most 287 + 2 log2(n) values.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/dense/array_view.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/distributed/detail/ranges.hpp>

namespace weft::detail::distributed {

/// How a rank's terms divide, by their local indices.
struct SumPieces {
  explicit SumPieces(const Ranges& ranges);

  /// How many values they give.
  [[nodiscard]] std::int64_t size() const { return head.count + std::ssize(subtrees) + tail.count; }

  Slice head{};  // the terms before its whole leaves
  std::vector<Slice> subtrees;
  Slice tail{};  // those after them
};

/// Collective. `values` has the head's terms, the subtrees' sums and the tail's terms, each of
/// `width` numbers.
template <Real R>
void add_pieces(const Ranges& ranges, const SumPieces& pieces, std::int64_t width, const R* values,
                R* totals);

/// Each is collective, takes this rank's parts, and waits.
template <class T, class Space>
struct SumOps {
  using In = VectorView<const T, Space>;

  static T sum(const Ranges& ranges, In x);
  static RealOf<T> norm1(const Ranges& ranges, In x);
  /// It takes a second all-reduce if a sum of squares is tiny or overflows.
  static void norms(const Ranges& ranges, std::span<const In> vectors, RealOf<T>* norms);
  /// As `MultiDotOps::multi_dot`, but `dots` is on the host.
  static void dots(const Ranges& ranges, std::int64_t count, FunctionRef<In(std::int64_t)> x, In y,
                   const T* second, T* dots);
};

// In these three, `ranks` is null for one process.

template <class T, class Space>
[[nodiscard]] T sum(const Ranges* ranks, VectorView<const T, Space> x) {
  return ranks != nullptr ? SumOps<T, Space>::sum(*ranks, x) : weft::sum(x);
}

template <class T, class Space>
[[nodiscard]] T dot(const Ranges* ranks, VectorView<const T, Space> x,
                    VectorView<const T, Space> y) {
  if (ranks == nullptr) return weft::dot(x, y);
  T product{};
  SumOps<T, Space>::dots(*ranks, 1, [&](std::int64_t /*k*/) { return x; }, y, nullptr, &product);
  return product;
}

template <class T, class Space>
[[nodiscard]] RealOf<T> norm2(const Ranges* ranks, VectorView<const T, Space> x) {
  if (ranks == nullptr) return weft::norm2(x);
  RealOf<T> norm{};
  SumOps<T, Space>::norms(*ranks, {&x, 1}, &norm);
  return norm;
}

}  // namespace weft::detail::distributed
