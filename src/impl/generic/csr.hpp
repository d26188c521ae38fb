#pragma once

#include <cstdint>

#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/folds.hpp>
#include <weft/impl/generic/row_updates.hpp>
#include <weft/impl/generic/segments.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

/// An entry times its element of x. `X` is a pointer where x is contiguous, which saves a multiply.
template <class T, class Stored, class Index, class X>
struct EntryProduct {
  const Index* columns;
  const Stored* values;
  X x;

  struct Entry {
    Index column;
    Stored value;
  };

  [[nodiscard]] WEFT_HOST_DEVICE Entry fetch(std::int64_t k) const {
    return {read_once(columns + k), read_once(values + k)};
  }
  [[nodiscard]] WEFT_HOST_DEVICE auto follow(Entry entry) const {
    return mul(T(entry.value), x[entry.column]);
  }
  WEFT_HOST_DEVICE auto operator()(std::int64_t k) const { return follow(fetch(k)); }
};

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmv(View A, const Spmv<T, Space>& product,
                                                          const void* cuts) {
  if (A.entries() == 0) return multiply_by_nothing(product);
  const auto run = [&]<class X>(X x) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data(), cuts}, Sum<T>{},
        EntryProduct<T, Stored, Index, X>{A.columns().data(), A.values().data(), x},
        UpdateRow<T, Space>{product});
  };
  // Each kernel is slow to compile, so only the usual types get one of their own for a pointer.
  if constexpr (sizeof(Index) == 4 && Real<T>) {
    if (product.x.stride() == 1) return run(product.x.data());
  }
  run(product.x);
}

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmm(View A, const Spmm<T, Space>& product) {
  // A pass takes a sector of a row-major X from each gather. More would overflow shared memory.
  constexpr int width = 32 / static_cast<int>(sizeof(T));
  using Part = Columns<T, width, Space>;
  const std::int64_t count = product.Y.cols();
  for (std::int64_t first = 0; first < count; first += width) {
    if (A.entries() == 0 || first + 1 == count) {
      for (std::int64_t j = first; j < count; ++j) spmv(A, product.column(j));
      return;
    }
    const Part part{product, first};
    Backend<Space>::reduce_segments(
        "spmm", product.Y.space(), AnySegments{A.rows(), A.entries(), 0, footprint(A.offsets())},
        Sum<typename Part::Sums>{},
        EntryProduct<T, Stored, Index, Part>{A.columns().data(), A.values().data(), part}, part);
  }
}

}  // namespace weft::detail
