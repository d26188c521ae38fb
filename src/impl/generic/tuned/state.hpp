// All that a `TunedMatrix` owns: its layout, and its stored transposes.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include <weft/impl/generic/tuned/registry.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail {

template <class T, class Space>
struct TunedState final : Tuned<T, Space> {
  TunedState(const AnyCsr<T, Space>& A, AnyLayout<T, Space> chosen)
      : layout(std::move(chosen)), origins(A.space), offsets(A.space) {
    this->rows = A.rows;
    this->cols = A.cols;
    this->entries = A.entries();
  }

  AnyLayout<T, Space> layout;
  double setup_seconds = 0;
  TuneOptions options;
  Choice choice = Choice::best;

  // Only in a stored transpose, for `update_values`: the index in the source of each of its
  // entries, and its CSR offsets if the layout reads them.
  AnyArray<Space> origins;
  AnyArray<Space> offsets;

  std::array<std::unique_ptr<TunedMatrix<T, Space>>, 2> transposes;  // plain, and conjugated
  mutable std::mutex transposes_mutex;  // `transpose(A)` may store one through a const A

  [[nodiscard]] std::int64_t bytes() const {
    return std::visit([](const auto& held) { return held.bytes(); }, layout) +
           origins.storage.size() + offsets.storage.size();
  }
};

template <class T, class Space>
const TunedState<T, Space>& state_of(const Tuned<T, Space>& tuned) {
  return static_cast<const TunedState<T, Space>&>(tuned);
}

template <class T, class Space>
TunedState<T, Space>& state_of(Tuned<T, Space>& tuned) {
  return static_cast<TunedState<T, Space>&>(tuned);
}

}  // namespace weft::detail
