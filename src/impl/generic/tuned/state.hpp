#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include <weft/sparse/detail/any_csr.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/impl/generic/tuned/sliced/storage.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail {

template <class Space>
using Bytes = Buffer<std::byte, Space>;

/// Owns an array whose type is known at run time.
template <class Space>
struct AnyArray {
  Bytes<Space> storage;
  Footprint elements{};

  explicit AnyArray(Space space) : storage(space) {}
  /// A copy of contiguous elements.
  AnyArray(const char* op, Space space, const Footprint& source)
      : storage(op, space, source.size * source.element_bytes), elements(source) {
    elements.data = storage.data();
    RegionOps<Space>::copy(space, region(source), region(elements));
  }
};

/// One of the two layouts is in use: slices if there is a `pattern`, and otherwise CSR.
template <class T, class Space>
struct TunedState final : Tuned<T, Space> {
  explicit TunedState(const AnyCsr<T, Space>& A)
      : csr(A),
        values(A.space),
        offsets(A.space),
        columns(A.space),
        cuts(A.space),
        origins(A.space) {
    this->rows = A.rows;
    this->cols = A.cols;
    this->entries = A.entries();
  }

  AnyCsr<T, Space> csr;  // over the arrays here. With slices, only its sizes are valid.
  Bytes<Space> values;
  std::optional<sliced::PatternStorage<Space>> pattern;
  bool shares_values = false;  // in any slice
  AnyArray<Space> offsets;
  AnyArray<Space> columns;
  Bytes<Space> cuts;
  AnyArray<Space> origins;  // for a stored transpose: where its entries are in the source
  std::optional<std::uint64_t> fingerprint;
  double setup_seconds = 0;
  TuneOptions options;
  Choice choice = Choice::best;
  std::array<std::unique_ptr<TunedMatrix<T, Space>>, 2> transposes;  // plain, and conjugated
  mutable std::mutex transposes_mutex;  // since a thread that only reads A may store one

  [[nodiscard]] Space space() const { return csr.space; }
  [[nodiscard]] std::int64_t bytes() const {
    return values.size() + (pattern ? pattern->bytes() : 0) + offsets.storage.size() +
           columns.storage.size() + cuts.size() + origins.storage.size();
  }
};

template <class T, class Space>
const TunedState<T, Space>& state_of(const Tuned<T, Space>& tuned) {
  return static_cast<const TunedState<T, Space>&>(tuned);
}

}  // namespace weft::detail
