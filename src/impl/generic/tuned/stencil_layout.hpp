// The stencil `TunedLayout`. docs/tuning.md describes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <weft/impl/generic/tuned/layout.hpp>
#include <weft/impl/generic/tuned/stencil/build_values.hpp>
#include <weft/impl/generic/tuned/stencil/decode.hpp>

namespace weft::detail {

template <class T, class Space>
class StencilLayout : public CompressedProducts<T, Space, stencil::Matrix> {
 public:
  static constexpr const char* name = "stencil";
  static constexpr bool updates_read_offsets = true;

  /// An array for the values, and how they are compressed in it.
  struct ValueStorage {
    stencil::Pattern pattern;
    stencil::Placement place;
    std::optional<stencil::Kinds<Space>> kinds;
    bool single;  // the values are stored in single precision
    Bytes<Space> values;
  };
  /// Empty if the new values fit the present storage.
  using ValuePlan = std::optional<ValueStorage>;

  static std::optional<StencilLayout> make(const char* op, const AnyCsr<T, Space>& A,
                                           const TuneOptions& options, Choice choice) {
    const bool is_forced = choice == Choice::stencil;
    if (choice == Choice::sliced || !fits_32_bits(A) ||
        A.entries() > A.rows * stencil::max_diagonals)
      return {};
    if (!is_forced && !compression_pays(A, options)) return {};
    const auto pattern = stencil::find_diagonals(op, A);
    // With more holes than this, 16-bit columns take fewer bytes.
    if (!pattern || (!is_forced && 4 * A.rows * pattern->diagonals > 5 * A.entries())) return {};
    return StencilLayout(op, A, *pattern);
  }

  void lend_csr(CsrUser<T, Space> use) const {
    this->matrix_.visit([&](const auto& A) {
      use(stencil::decode<T>("TunedMatrix", masks_.space(), A, masks_.data()));
    });
  }
  [[nodiscard]] RawRows<T> rows() const { return {.entries = entries_, .stencil = this->matrix_}; }

  [[nodiscard]] std::uint64_t fingerprint(const char* /*op*/) const { return fingerprint_; }

  [[nodiscard]] ValuePlan plan_values(const char* op, const AnyCsr<T, Space>& A) const {
    const auto& [pattern, place, kinds, single, values] = storage_;
    const bool holds =
        (!single || fit_single(op, A.space, A.values, A.entries())) &&
        (!kinds || stencil::still_hold(op, *kinds, source_of(A))) &&
        (place.first == 0 || stencil::is_symmetric(op, A.space, pattern, source_of(A)));
    return holds ? ValuePlan() : allocate_values(op, A, pattern);
  }

  bool write_values(const char* op, const AnyCsr<T, Space>& A, ValuePlan plan) {
    if (plan) storage_ = std::move(*plan);
    this->matrix_ = {{storage_.pattern, storage_.values.data()}, storage_.single};
    this->matrix_.visit([&]<class Stored>(const stencil::Matrix<Stored>& to) {
      stencil::fill_values(op, A.space, to.pattern, storage_.place, source_of(A),
                           storage_.kinds ? storage_.kinds->first_rows.data() : nullptr,
                           const_cast<Stored*>(to.values));
    });
    return plan.has_value();
  }

  [[nodiscard]] std::string details() const {
    std::string text = message(storage_.pattern.diagonals, " diagonals");
    if (storage_.kinds) text += message(", ", storage_.place.length, " kinds of rows");
    if (storage_.place.first > 0) text += ", symmetric";
    return storage_.single ? text + ", values in single precision" : text;
  }
  [[nodiscard]] std::int64_t bytes() const {
    const std::int64_t kinds = storage_.kinds ? masks_.size() + storage_.place.length : 0;
    return storage_.values.size() + 4 * (masks_.size() + kinds);
  }

 private:
  StencilLayout(const char* op, const AnyCsr<T, Space>& A, const stencil::Pattern& pattern)
      : entries_(A.entries()),
        fingerprint_(PatternOps<Space>::fingerprint(op, A)),
        masks_(stencil::find_masks(op, A, pattern)),
        storage_(allocate_values(op, A, pattern)) {
    write_values(op, A, {});
  }

  [[nodiscard]] stencil::Source<T> source_of(const AnyCsr<T, Space>& A) const {
    return {A.offsets, masks_.data(), A.values};
  }

  [[nodiscard]] ValueStorage allocate_values(const char* op, const AnyCsr<T, Space>& A,
                                             stencil::Pattern pattern) const {
    auto kinds = stencil::find_kinds(op, A.space, A.rows, source_of(A));
    pattern.kinds = kinds ? kinds->of_rows.data() : nullptr;
    const stencil::Placement place(
        pattern, kinds ? kinds->first_rows.size() : A.rows,
        !kinds && stencil::is_symmetric(op, A.space, pattern, source_of(A)));
    const bool single = fit_single(op, A.space, A.values, A.entries());
    const auto size = static_cast<std::int64_t>(single ? sizeof(Single<T>) : sizeof(T));
    return {pattern, place, std::move(kinds), single, {op, A.space, place.size(pattern) * size}};
  }

  std::int64_t entries_;
  std::uint64_t fingerprint_;
  Vector<stencil::Mask, Space> masks_;  // for `update_values`; no product reads them
  ValueStorage storage_;
};

}  // namespace weft::detail
