// SpGEMM row by row (Gustavson, 1978), in two phases: count each row's entries, and then find them.
// The back end's `RowProduct` supplies the kernels. What they leave goes by expansion: rows of A
// that are too long for them, factors that outgrow 32-bit indices, and all on a back end with none.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/generic/sparse/expansion.hpp>
#include <weft/impl/generic/sparse/row_product.hpp>
#include <weft/sparse/spgemm.hpp>

namespace weft::detail {

template <class Space>
using RowProductOf = typename SparseKernels<Space>::RowProduct;

template <class Space>
concept HasRowProduct = RowProductKernels<RowProductOf<Space>, Space>;

/// Whether any row has more than `most` entries.
template <class Space>
bool has_row_past(const char* op, Space space, const AnyPattern<Space>& A, std::int64_t most) {
  return A.entries() > most && A.rows > find_first(
                                            op, space, A.rows, WEFT_LAMBDA(std::int64_t i) {
                                              return A.length(i) > most;
                                            });
}

template <HasRowProduct Space>
bool suits_row_kernels(const char* op, const AnyPattern<Space>& A, const AnyPattern<Space>& B) {
  return max(max(A.rows, A.cols), max(B.cols, B.entries())) <= highest<std::int32_t> &&
         !has_row_past(op, A.space, B, RowProductOf<Space>::longest_b_row);
}

/// The entries of A that lie in rows too long for the row kernels, if there are any.
template <HasRowProduct Space>
std::optional<DerivedPattern<Space>> long_rows_of(const char* op, const AnyPattern<Space>& A) {
  constexpr std::int64_t longest = RowProductOf<Space>::longest_row;
  if (!has_row_past(op, A.space, A, longest)) return std::nullopt;
  return select(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t /*k*/) { return A.length(row) > longest; });
}

/// Copies the columns of `part`, which has some of the rows of `C`, into C. Returns their places.
template <class Space>
IndexArray<Space> place_rows(const char* op, const AnyPattern<Space>& part, ProductPattern C) {
  IndexArray<Space> places(part.space, part.entries(), C.entries);
  const WritableIndices out = places.out();
  for_each_entry(
      op, part, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t place = C.offsets[row] + k - part.offsets[row];
        C.columns[place] = static_cast<std::int32_t>(part.columns[k]);
        out.set(k, place);
      });
  return places;
}

/// What a caller knows without a look.
enum class RowsOfB : std::uint8_t { unknown, canonical };

/// Holds `FactorPair`, with copies of the arrays that the kernels can't read as they are.
template <class Space>
class PreparedFactors {
 public:
  PreparedFactors(const char* op, const AnyPattern<Space>& A, AnyPattern<Space> B, RowsOfB known) {
    B.space = A.space;
    bool is_canonical = known == RowsOfB::canonical || PatternOps<Space>::is_canonical(op, B);
    const std::int32_t* origins = nullptr;
    if (RowProductOf<Space>::needs_sorted_rows && !is_canonical) {
      const auto& sorted = sorted_.emplace(PatternOps<Space>::sort_rows(op, B));
      B = sorted.pattern.view();
      origins = narrow(op, A.space, sorted.origins.view());
      is_canonical = PatternOps<Space>::is_canonical(op, B);
    }
    factors_ = {.rows = static_cast<std::int32_t>(A.rows),
                .cols = static_cast<std::int32_t>(B.cols),
                .a_entries = A.entries(),
                .b_entries = B.entries(),
                .b_rows = static_cast<std::int32_t>(B.rows),
                .a_offsets = A.offsets,
                .a_columns = narrow(op, A.space, A.columns),
                .b_offsets = narrow(op, A.space, B.offsets),
                .b_columns = narrow(op, A.space, B.columns),
                .b_origins = origins,
                .b_is_canonical = is_canonical};
  }

  [[nodiscard]] const FactorPair& view() const { return factors_; }

 private:
  const std::int32_t* narrow(const char* op, Space space, AnyIndices indices) {
    if (indices.element_bytes == 4) return static_cast<const std::int32_t*>(indices.data);
    auto& copy = narrowed_.emplace_back(space, indices.size, uninitialized);
    copy_indices(op, space, indices, {footprint(copy.view())});
    return copy.data();
  }

  std::optional<DerivedPattern<Space>> sorted_;
  std::vector<Vector<std::int32_t, Space>> narrowed_;
  FactorPair factors_{};
};

/// Counts the entries of each row of C. `expanded` has the rows that went by expansion, or is null.
template <HasRowProduct Space>
Offsets<Space> count_product(const char* op, Space space, const FactorPair& factors,
                             const OwnedPattern<Space>* expanded) {
  Vector<std::int64_t, Space> lengths(space, std::int64_t{factors.rows} + 1);
  if (expanded != nullptr) {
    const AnyPattern<Space> part = expanded->view();
    assign(
        op, lengths.view().slice(0, part.rows),
        WEFT_LAMBDA(std::int64_t row) { return part.length(row); });
  }
  RowProductOf<Space>::count(op, space, factors, lengths.data());
  return offsets_in_place(std::move(lengths));
}

template <class Space>
OwnedPattern<Space> allocate_product(const char* op, const FactorPair& factors,
                                     Offsets<Space> counted, EntryLimit limit) {
  const Space space = counted.starts.space();
  limit.check(op, counted.total);
  OwnedPattern<Space> C(space, factors.rows, factors.cols, counted.total);
  copy_indices(op, space, footprint(counted.starts.view()), C.offsets.out());
  return C;
}

template <class Space>
ProductPattern for_kernels(const AnyPattern<Space>& C) {
  void* columns = const_cast<void*>(C.columns.data);
  return {C.offsets, static_cast<std::int32_t*>(columns), C.entries()};
}

/// The row kernels' part of a numeric phase. On a back end with none, it is empty.
template <class Space>
struct ScheduledRows {};
template <HasRowProduct Space>
struct ScheduledRows<Space> {
  PreparedFactors<Space> factors;
  typename RowProductOf<Space>::Schedule schedule;
};

template <class Space>
struct NumericPhase {
  std::optional<ScheduledRows<Space>> rows;
  std::vector<ProductTerms<Space>> batches;  // of the rows that go by expansion
  std::optional<IndexArray<Space>> places;   // of their entries in C, unless they are all of C
};

template <HasRowProduct Space>
OwnedPattern<Space> analyse_by_rows(const char* op, const AnyPattern<Space>& A,
                                    const AnyPattern<Space>& B, EntryLimit limit,
                                    NumericPhase<Space>& numeric) {
  using Rows = RowProductOf<Space>;
  std::optional<OwnedPattern<Space>> expanded;
  if (const auto part = long_rows_of(op, A)) {
    expanded = expand<Space>(op, part->pattern.view(), B, limit, [&](ProductTerms<Space>& terms) {
      terms.in_a = gathered(op, A.space, part->origins.view(), terms.in_a.view(), A.entries());
      numeric.batches.push_back(std::move(terms));
    });
  }
  PreparedFactors<Space> factors(op, A, B, RowsOfB::unknown);
  auto pattern = allocate_product(
      op, factors.view(),
      count_product(op, A.space, factors.view(), expanded ? &*expanded : nullptr), limit);
  const ProductPattern C = for_kernels(pattern.view());
  auto schedule = Rows::schedule(op, A.space, factors.view(), C);
  Rows::find_columns(op, A.space, factors.view(), schedule, C);
  if (expanded) numeric.places = place_rows(op, expanded->view(), C);
  numeric.rows = {{std::move(factors), std::move(schedule)}};
  return pattern;
}

/// Gives nothing if the product has more than `most` entries.
template <class T, HasRowProduct Space>
std::optional<OwnedCsr<T, Space>> multiply_by_rows(const char* op, const AnyCsr<T, Space>& A,
                                                   const AnyCsr<T, Space>& B, EntryLimit limit,
                                                   RowsOfB known, std::int64_t most) {
  using Rows = RowProductOf<Space>;
  std::optional<OwnedCsr<T, Space>> expanded;
  if (auto part = long_rows_of<Space>(op, A)) {
    expanded =
        multiply_by_expansion(op, gather_values(op, std::move(*part), A.values).view(), B, limit);
  }
  const PreparedFactors<Space> factors(op, A, B, known);
  auto counted =
      count_product(op, A.space, factors.view(), expanded ? &expanded->pattern : nullptr);
  if (counted.total > most) return std::nullopt;
  auto pattern = allocate_product(op, factors.view(), std::move(counted), limit);
  const ProductPattern C = for_kernels(pattern.view());
  Vector<T, Space> values(A.space, C.entries, uninitialized);
  Rows::find_entries(op, A.space, factors.view(), Rows::schedule(op, A.space, factors.view(), C), C,
                     ProductValues<T>{A.values, B.values, values.data()});
  if (expanded) {
    const auto places = place_rows(op, expanded->pattern.view(), C);
    GatherOps<Space>::move(op, A.space, Indexed::destination, places.view(),
                           footprint(expanded->values.view()), footprint(values.view()));
  }
  return OwnedCsr<T, Space>{std::move(pattern), std::move(values)};
}

template <class Space>
SymbolicProduct<Space> SpgemmPatternOps<Space>::analyse(const char* op, const AnyPattern<Space>& A,
                                                        const AnyPattern<Space>& B,
                                                        EntryLimit limit) {
  limit = limit.beside(A, B);
  const auto numeric = std::make_shared<NumericPhase<Space>>();
  if constexpr (HasRowProduct<Space>) {
    if (suits_row_kernels(op, A, B))
      return {{op, analyse_by_rows(op, A, B, limit, *numeric)}, numeric};
  }
  const auto keep = [&](ProductTerms<Space>& terms) {
    numeric->batches.push_back(std::move(terms));
  };
  return {{op, expand<Space>(op, A, B, limit, keep)}, numeric};
}

template <class T, class Space>
std::optional<OwnedCsr<T, Space>> multiply_up_to(const char* op, const AnyCsr<T, Space>& A,
                                                 const AnyCsr<T, Space>& B, EntryLimit limit,
                                                 [[maybe_unused]] RowsOfB known,
                                                 std::int64_t most) {
  limit = limit.beside(A, B);
  if constexpr (HasRowProduct<Space>) {
    if (suits_row_kernels<Space>(op, A, B)) return multiply_by_rows(op, A, B, limit, known, most);
  }
  auto C = multiply_by_expansion(op, A, B, limit);
  return C.values.size() <= most ? std::optional(std::move(C)) : std::nullopt;
}

template <class T, class Space>
OwnedCsr<T, Space> multiply_two(const char* op, const AnyCsr<T, Space>& A,
                                const AnyCsr<T, Space>& B, EntryLimit limit, RowsOfB known) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): no count is that high
  return *multiply_up_to(op, A, B, limit, known, highest<std::int64_t>);
}

template <class T, class Space>
std::optional<OwnedCsr<T, Space>> SpgemmOps<T, Space>::multiply_within(const char* op,
                                                                       const AnyCsr<T, Space>& A,
                                                                       const AnyCsr<T, Space>& B,
                                                                       EntryLimit limit,
                                                                       std::int64_t most) {
  return multiply_up_to(op, A, B, limit, RowsOfB::canonical, most);
}

template <class T, class Space>
Vector<T, Space> SpgemmOps<T, Space>::refill(const char* op, const AnyCsr<T, Space>& A,
                                             const AnyCsr<T, Space>& B,
                                             [[maybe_unused]] const AnyPattern<Space>& C,
                                             EntryLimit limit) {
  if constexpr (HasRowProduct<Space>) {
    using Rows = RowProductOf<Space>;
    if (suits_row_kernels<Space>(op, A, B) &&
        !has_row_past<Space>(op, A.space, A, Rows::longest_row)) {
      const PreparedFactors<Space> factors(op, A, B, RowsOfB::canonical);
      const ProductPattern known = for_kernels(C);
      Vector<T, Space> values(A.space, C.entries(), uninitialized);
      Rows::find_values(op, A.space, factors.view(),
                        Rows::schedule(op, A.space, factors.view(), known), known,
                        ProductValues<T>{A.values, B.values, values.data()});
      return values;
    }
  }
  return multiply_two(op, A, B, limit, RowsOfB::canonical).values;
}

template <class T, class Space>
OwnedCsr<T, Space> SpgemmOps<T, Space>::multiply(const char* op, const AnyCsr<T, Space>& A,
                                                 const AnyCsr<T, Space>& B, EntryLimit limit) {
  return multiply_two(op, A, B, limit, RowsOfB::unknown);
}

template <class T, class Space>
OwnedCsr<T, Space> SpgemmOps<T, Space>::multiply_three(const char* op, const AnyCsr<T, Space>& R,
                                                       const AnyCsr<T, Space>& A,
                                                       const AnyCsr<T, Space>& P,
                                                       EntryLimit limit) {
  const auto AP = multiply(op, A, P, limit.intermediate("A P").beside(R.entries()));
  A.space.fence();
  auto C = multiply_two(op, R, AP.view(), limit.beside(A, P), RowsOfB::canonical);
  R.space.fence();  // A P is freed on A's space
  return C;
}

template <class T, class Space>
void SpgemmOps<T, Space>::repeat(const char* op, const SymbolicProduct<Space>& product, const T* a,
                                 const T* b, VectorView<T, Space> c) {
  if (c.empty()) return;
  const NumericPhase<Space>& numeric = *product.numeric;
  if constexpr (HasRowProduct<Space>) {
    if (const auto& rows = numeric.rows) {
      RowProductOf<Space>::find_values(op, c.space(), rows->factors.view(), rows->schedule,
                                       for_kernels(product.pattern.view()),
                                       ProductValues<T>{a, b, c.data()});
    }
  }
  const AnyIndices places = numeric.places ? numeric.places->view() : AnyIndices{};
  std::int64_t first = 0;
  for (const auto& terms : numeric.batches) {
    sum_terms(op, terms, a, b, c, first, places);
    first += terms.entries();
  }
}

}  // namespace weft::detail
