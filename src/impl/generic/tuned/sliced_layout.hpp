// docs/tuning.md describes this layout, and gives the reasons for its thresholds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/impl/generic/tuned/layout.hpp>
#include <weft/impl/generic/tuned/sliced/build_pattern.hpp>
#include <weft/impl/generic/tuned/sliced/build_values.hpp>
#include <weft/impl/generic/tuned/sliced/decode.hpp>
#include <weft/impl/generic/tuned/sliced/summary.hpp>

namespace weft::detail {

/// A launch that is seldom more than 10% from the best: some 2000 entries to a warp, but blocks
/// enough to fill the device.
inline sliced::Launch usual_launch(std::int64_t rows, std::int64_t entries) {
  const bool long_rows = entries >= 20 * rows;
  if (rows < 500 * sliced::window_rows) return {256, 1, false};
  return {128, long_rows ? 1 : 2, long_rows};
}

template <class T, class Space>
class SlicedLayout {
  using Kernels = TunedKernels<Space>;

 public:
  static constexpr const char* name = "sliced";
  static constexpr bool updates_read_offsets = true;

  /// New room for the values, and the headers that point into it.
  struct Room {
    Vector<sliced::Header, Space> headers;
    Bytes<Space> values;
    bool single;
    bool shared;
  };
  /// Nothing if the present room holds the new values too.
  using ValuePlan = std::optional<Room>;

  static std::optional<SlicedLayout> make(const char* op, const AnyCsr<T, Space>& A,
                                          const TuneOptions& options, Choice choice) {
    const bool is_forced = choice == Choice::sliced;
    if (!can_hold(A) || !(is_forced || pays(A, options))) return {};
    SlicedLayout layout(op, A);
    const auto multiply = [&](const Spmv<T, Space>& product) {
      layout.multiply(product, {{}, product.x, nullptr});
    };
    if (!Kernels::template choose_launch<T>(A, options, layout.slices_.launch, multiply) &&
        !is_forced)
      return {};
    layout.fingerprint_ = PatternOps<Space>::fingerprint(op, A);
    return layout;
  }

  template <class V>
  void multiply(const Spmv<V, Space>& product, const Fusion<V, Space>& fusion) const {
    slices_.visit([&](const auto& A) {
      Kernels::multiply("spmv", A, product.x.on(product.y.space()),
                        FinishRows<V, Space, typename Kernels::Norm>{{product}, fusion});
    });
  }

  template <class V>
  void multiply(const Spmm<V, Space>& product) const {
    slices_.visit([&](const auto& A) { Kernels::multiply_block(A, product); });
  }

  void lend_csr(CsrUser<T, Space> use) const {
    slices_.visit([&](const auto& A) {
      use(sliced::decode<T>("TunedMatrix", pattern_.space(), A, cols_, entries_));
    });
  }
  [[nodiscard]] Rows<T> rows() const { return {.entries = entries_, .slices = slices_}; }

  [[nodiscard]] std::uint64_t fingerprint(const char* /*op*/) const { return fingerprint_; }

  [[nodiscard]] ValuePlan plan_values(const char* op, const AnyCsr<T, Space>& A) const {
    const bool holds =
        (!slices_.single || sliced::fit_single(op, A.space, A.values, A.entries())) &&
        (!shares_values_ ||
         sliced::sharing_holds(op, A.space, source_of(A), A.values, slices_.pattern));
    return holds ? ValuePlan() : make_room(op, A);
  }

  bool write_values(const char* op, const AnyCsr<T, Space>& A, ValuePlan room) {
    if (room) {
      pattern_.headers = std::move(room->headers);
      values_ = std::move(room->values);
      shares_values_ = room->shared;
      slices_ = {pattern_.view(), values_.data(), room->single, slices_.launch};
    }
    slices_.visit([&]<class Stored>(const sliced::Matrix<Stored>& to) {
      sliced::fill_values(op, A.space, source_of(A), A.values, to.pattern,
                          const_cast<Stored*>(to.values));
    });
    return room.has_value();
  }

  [[nodiscard]] std::string details() const {
    return sliced::summarise(pattern_.space(), slices_.pattern, entries_) +
           (slices_.single ? ", values in single precision" : "") +
           Kernels::launch_details(slices_.launch);
  }
  [[nodiscard]] std::int64_t bytes() const { return values_.size() + pattern_.bytes(); }

 private:
  SlicedLayout(const char* op, const AnyCsr<T, Space>& A)
      : cols_(A.cols),
        entries_(A.entries()),
        pattern_(sliced::build_pattern(op, A.space, source_of(A))),
        values_(A.space) {
    slices_.launch = usual_launch(A.rows, A.entries());
    write_values(op, A, make_room(op, A));
    Kernels::place_pattern(pattern_);
    slices_.pattern = pattern_.view();
  }

  static sliced::CsrSource source_of(const AnyCsr<T, Space>& A) {
    return {A.rows, A.offsets, A.columns};
  }

  static bool can_hold(const AnyCsr<T, Space>& A) {
    return A.entries() > 0 && std::max(A.rows, A.cols) <= highest<std::int32_t> - lanes;
  }

  static bool pays(const AnyCsr<T, Space>& A, const TuneOptions& options) {
    // What slicing costs in CSR products, over the share of a product that it saves.
    constexpr std::int64_t repaid_by = 40;
    // With mostly empty rows, the layout's own tables would outweigh the matrix.
    return options.expected_products >= repaid_by && A.entries() >= A.rows / 2 &&
           Kernels::slices_suit(A);
  }

  [[nodiscard]] Room make_room(const char* op, const AnyCsr<T, Space>& A) const {
    auto headers = copy_to(A.space, pattern_.headers);
    const bool single = sliced::fit_single(op, A.space, A.values, A.entries());
    sliced::Pattern placed = pattern_.view();
    const std::int64_t count =
        sliced::place_values(op, source_of(A), A.values, placed, headers.view());
    const auto size = static_cast<std::int64_t>(single ? sizeof(Single<T>) : sizeof(T));
    Bytes<Space> values(op, A.space, count * size);
    // Lanes that overrun read the gaps between slices too.
    placed.headers = headers.data();
    Kernels::zero_values(placed, size, values);
    const bool shared = sliced::any_shares_values(op, headers.view());
    return {std::move(headers), std::move(values), single, shared};
  }

  std::int64_t cols_;
  std::int64_t entries_;
  sliced::PatternStorage<Space> pattern_;
  Bytes<Space> values_;
  Slices<T> slices_;            // over those arrays
  bool shares_values_ = false;  // in any slice
  std::uint64_t fingerprint_ = 0;
};

}  // namespace weft::detail
