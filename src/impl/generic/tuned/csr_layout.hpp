#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <weft/impl/generic/tuned/layout.hpp>
#include <weft/sparse/fused.hpp>

namespace weft::detail {

/// The fallback `TunedLayout`: a copy of the CSR arrays, which suits any matrix.
template <class T, class Space>
class CsrLayout {
 public:
  static constexpr const char* name = "csr";
  static constexpr bool updates_read_offsets = false;
  struct ValuePlan {};

  static std::optional<CsrLayout> make(const char* op, const AnyCsr<T, Space>& A,
                                       const TuneOptions& /*options*/, Choice /*choice*/) {
    return CsrLayout(op, A);
  }

  template <class V>
  void multiply(const Spmv<V, Space>& product, const Fusion<V, Space>& fusion) const {
    const void* cuts = sizeof(V) == sizeof(T) ? cuts_.data() : nullptr;
    csr_.visit([&]<class View>(View csr) { CsrProductOpsFor<V, View>::spmv(csr, product, cuts); });
    reduce_after<V>(fusion, input(product.y));
  }

  template <class V>
  void multiply(const Spmm<V, Space>& product) const {
    csr_.visit([&]<class View>(View csr) { CsrProductOpsFor<V, View>::spmm(csr, product); });
  }

  void lend_csr(CsrUser<T, Space> use) const { use(csr_); }
  [[nodiscard]] RawRows<T> rows() const {
    return csr_.visit([](auto csr) { return rows_of<T>(csr); });
  }

  std::uint64_t fingerprint(const char* op) {
    if (!fingerprint_) fingerprint_ = PatternOps<Space>::fingerprint(op, csr_);
    return *fingerprint_;
  }

  static ValuePlan plan_values(const char* /*op*/, const AnyCsr<T, Space>& /*A*/) { return {}; }

  bool write_values(const char* /*op*/, const AnyCsr<T, Space>& A, ValuePlan /*plan*/) {
    RegionOps<Space>::copy(A.space, region(A.values, A.entries()), region(values_.elements));
    return false;
  }

  static std::string details() { return {}; }
  [[nodiscard]] std::int64_t bytes() const {
    return values_.storage.size() + offsets_.storage.size() + columns_.storage.size() +
           cuts_.size();
  }

 private:
  CsrLayout(const char* op, const AnyCsr<T, Space>& A)
      : values_(op, A.space, footprint(A.values, A.entries())),
        offsets_(op, A.space, A.offsets),
        columns_(op, A.space, A.columns),
        cuts_(TunedKernels<Space>::cut_rows(op, A)),
        csr_({A.space, A.rows, A.cols, offsets_.elements, columns_.elements},
             static_cast<const T*>(values_.elements.data)) {}

  AnyArray<Space> values_;
  AnyArray<Space> offsets_;
  AnyArray<Space> columns_;
  Bytes<Space> cuts_;                         // from `TunedKernels::cut_rows`
  AnyCsr<T, Space> csr_;                      // a view of the arrays above
  std::optional<std::uint64_t> fingerprint_;  // computed by the first update
};

}  // namespace weft::detail
