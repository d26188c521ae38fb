// Evaluates the pieces of a sum over ranks on a space.
#pragma once

#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/vector.hpp>
#include <weft/distributed/detail/sums.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail::distributed {

/// Collective. `width` sums at once. `write_terms(rows, out)` queues the writing of each row's
/// terms, and `write_sums(rows, out)` that of their sums. Waits.
template <Real R, class Space>
void add_over_ranks(const Ranges& ranges, Space space, std::int64_t width,
                    FunctionRef<void(Slice, R*)> write_terms,
                    FunctionRef<void(Slice, R*)> write_sums, R* totals) {
  const SumPieces pieces(ranges);
  Vector<R, Space> values(space, pieces.size() * width);
  if (pieces.head.count > 0) write_terms(pieces.head, values.data());
  R* next = values.data() + pieces.head.count * width;
  for (const Slice& subtree : pieces.subtrees) write_sums(subtree, (next += width) - width);
  if (pieces.tail.count > 0) write_terms(pieces.tail, next);
  add_pieces(ranges, pieces, width, copy_to(Serial{}, values).data(), totals);
}

/// `term(first + i)`
template <class Term>
struct TermFrom {
  Term term;
  std::int64_t first;

  WEFT_HOST_DEVICE auto operator()(std::int64_t i) const { return term(first + i); }
};

/// The sum of `term(i)` over this rank's `n` rows and all the others', as a `V` that is made of
/// numbers of type `R`. `ranks` is null for one process. Waits.
template <class V, Real R, class Space, class Term>
V sum_of_terms(const char* op, const Ranges* ranks, Space space, std::int64_t n, const Term& term) {
  const auto write_sum = [&](Slice rows, R* out) {
    Backend<Space>::reduce(op, space, rows.count, Sum<V>{}, TermFrom<Term>{term, rows.first},
                           StoreTo<V>{reinterpret_cast<V*>(out)});
  };
  if (ranks == nullptr)
    return await<V>(space, [&](V* sum) { write_sum({0, n}, reinterpret_cast<R*>(sum)); });
  const auto write_terms = [&](Slice rows, R* out) {
    Backend<Space>::template map<V>(op, space, rows.count, TermFrom<Term>{term, rows.first},
                                    WriteTo{reinterpret_cast<V*>(out)});
  };
  V total{};
  constexpr std::int64_t bytes = sizeof(V);
  add_over_ranks<R>(*ranks, space, bytes / sizeof(R), write_terms, write_sum,
                    reinterpret_cast<R*>(&total));
  return total;
}

}  // namespace weft::detail::distributed
