// The sliced `TunedLayout`. docs/tuning.md describes it, and gives the reasons for its thresholds.
#pragma once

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

/// The launch configuration to use without timing, which is seldom more than 10% from the best. It
/// aims at some 2000 entries per warp, but keeps enough blocks to fill the device.
inline sliced::Launch usual_launch(std::int64_t rows, std::int64_t entries) {
  using enum sliced::Walk;
  if (rows < 500 * sliced::window_rows) return {256, 1, cached};
  if (entries < 6 * rows) return {128, 2, light};
  return entries >= 20 * rows ? sliced::Launch{128, 1, streaming} : sliced::Launch{128, 2, cached};
}

template <class T, class Space>
class SlicedLayout : public CompressedProducts<T, Space, sliced::Matrix> {
  using Kernels = TunedKernels<Space>;
  using SlicedLayout::CompressedProducts::matrix_;

 public:
  static constexpr const char* name = "sliced";
  static constexpr bool updates_read_offsets = true;

  /// A new array for the values, and the headers that point into it.
  struct ValueStorage {
    Vector<sliced::Header, Space> headers;
    Bytes<Space> values;
    bool single;  // the values are stored in single precision
    bool shared;  // some slice shares values
  };
  /// Empty if the new values fit the present storage.
  using ValuePlan = std::optional<ValueStorage>;

  static std::optional<SlicedLayout> make(const char* op, const AnyCsr<T, Space>& A,
                                          const TuneOptions& options, Choice choice) {
    const bool is_forced = choice == Choice::sliced;
    if (!fits_32_bits(A) || !(is_forced || compression_pays(A, options))) return {};
    SlicedLayout layout(op, A);
    const auto multiply = [&](const Spmv<T, Space>& product) {
      layout.multiply(product, {{}, product.x, nullptr});
    };
    if (Kernels::timing_pays(A, options) &&
        !Kernels::template choose_launch<T>(A, layout.matrix_.erased.launch, multiply) &&
        !is_forced)
      return {};
    layout.fingerprint_ = PatternOps<Space>::fingerprint(op, A);
    return layout;
  }

  void lend_csr(CsrUser<T, Space> use) const {
    matrix_.visit([&](const auto& A) {
      use(sliced::decode<T>("TunedMatrix", pattern_.space(), A, cols_, entries_));
    });
  }
  [[nodiscard]] RawRows<T> rows() const { return {.entries = entries_, .slices = matrix_}; }

  [[nodiscard]] std::uint64_t fingerprint(const char* /*op*/) const { return fingerprint_; }

  [[nodiscard]] ValuePlan plan_values(const char* op, const AnyCsr<T, Space>& A) const {
    const bool holds = (!matrix_.single || fit_single(op, A.space, A.values, A.entries())) &&
                       (!shares_values_ || sliced::sharing_holds(op, A.space, source_of(A),
                                                                 A.values, matrix_.erased.pattern));
    return holds ? ValuePlan() : allocate_values(op, A);
  }

  bool write_values(const char* op, const AnyCsr<T, Space>& A, ValuePlan storage) {
    if (storage) {
      pattern_.headers = std::move(storage->headers);
      values_ = std::move(storage->values);
      shares_values_ = storage->shared;
      matrix_ = {{pattern_.view(), values_.data(), matrix_.erased.launch}, storage->single};
    }
    matrix_.visit([&]<class Stored>(const sliced::Matrix<Stored>& to) {
      sliced::fill_values(op, A.space, source_of(A), A.values, to.pattern,
                          const_cast<Stored*>(to.values));
    });
    return storage.has_value();
  }

  [[nodiscard]] std::string details() const {
    return sliced::summarise(pattern_.space(), matrix_.erased.pattern, entries_) +
           (matrix_.single ? ", values in single precision" : "") +
           Kernels::launch_details(matrix_.erased.launch);
  }
  [[nodiscard]] std::int64_t bytes() const { return values_.size() + pattern_.bytes(); }

 private:
  SlicedLayout(const char* op, const AnyCsr<T, Space>& A)
      : cols_(A.cols),
        entries_(A.entries()),
        pattern_(sliced::build_pattern(op, A.space, source_of(A))),
        values_(A.space) {
    matrix_.erased.launch = usual_launch(A.rows, A.entries());
    write_values(op, A, allocate_values(op, A));
    Kernels::place_pattern(pattern_);
    matrix_.erased.pattern = pattern_.view();
  }

  static sliced::CsrSource source_of(const AnyCsr<T, Space>& A) {
    return {A.rows, A.offsets, A.columns};
  }

  [[nodiscard]] ValueStorage allocate_values(const char* op, const AnyCsr<T, Space>& A) const {
    auto headers = copy_to(A.space, pattern_.headers);
    const bool single = fit_single(op, A.space, A.values, A.entries());
    sliced::Pattern placed = pattern_.view();
    const std::int64_t count =
        sliced::place_values(op, source_of(A), A.values, placed, headers.view());
    const auto size = static_cast<std::int64_t>(single ? sizeof(Single<T>) : sizeof(T));
    Bytes<Space> values(op, A.space, count * size);
    // Lanes that read past their end (see `overrun`) reach the gaps between slices, so zero those.
    placed.headers = headers.data();
    Kernels::zero_values(placed, size, values);
    const bool shared = sliced::any_shares_values(op, headers.view());
    return {std::move(headers), std::move(values), single, shared};
  }

  std::int64_t cols_;
  std::int64_t entries_;
  sliced::PatternStorage<Space> pattern_;
  Bytes<Space> values_;
  bool shares_values_ = false;  // in any slice
  std::uint64_t fingerprint_ = 0;
};

}  // namespace weft::detail
