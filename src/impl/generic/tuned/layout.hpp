// The interface of a tuned matrix's storage layout. registry.hpp lists the layouts.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <weft/impl/generic/tuned/kernels.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/tuned/detail/tuned.hpp>

namespace weft::detail {

/// A layout's products must be bitwise equal to CSR's, for vectors of `T` and of `Double<T>`.
template <class L, class T, class Space>
concept TunedLayout =
    requires(L& layout, const char* op, const AnyCsr<T, Space>& A, const TuneOptions& options,
             const Spmv<T, Space>& spmv, const Fusion<T, Space>& fusion, const Spmm<T, Space>& spmm,
             CsrUser<T, Space> use) {
      // A copy of A, or nothing if a later layout of the registry suits it better.
      { L::make(op, A, options, Choice::best) } -> std::same_as<std::optional<L>>;
      layout.multiply(spmv, fusion);
      layout.multiply(spmm);
      layout.lend_csr(use);
      { layout.rows() } -> std::same_as<RawRows<T>>;

      // `update_values` compares fingerprints, and then takes two steps. Only `plan_values` may
      // fail, and `write_values` returns whether the values were reallocated.
      { layout.fingerprint(op) } -> std::same_as<std::uint64_t>;
      { layout.write_values(op, A, layout.plan_values(op, A)) } -> std::same_as<bool>;
      // Neither step reads A's columns. If they read its offsets, a stored transpose keeps those.
      { L::updates_read_offsets } -> std::convertible_to<bool>;

      { L::name } -> std::convertible_to<const char*>;
      { layout.details() } -> std::same_as<std::string>;
      { layout.bytes() } -> std::same_as<std::int64_t>;
    };

/// Whether a compressed layout can index A, and has something to store.
template <class Space>
bool fits_32_bits(const AnyPattern<Space>& A) {
  return A.entries() > 0 && max(A.rows, A.cols) <= highest<std::int32_t> - lanes;
}

template <class Space>
bool compression_pays(const AnyPattern<Space>& A, const TuneOptions& options) {
  // The break-even count of products: the cost of the set-up, measured in CSR products, divided by
  // the fraction of a product that it saves.
  constexpr std::int64_t break_even = 40;
  // With mostly empty rows, a layout's own tables would outweigh the matrix.
  return options.expected_products >= break_even && A.entries() >= A.rows / 2 &&
         TunedKernels<Space>::is_worth_compressing(A);
}

/// The products of a layout for whose `Matrix` each back end has `TunedKernels`.
template <class T, class Space, template <class> class Matrix>
class CompressedProducts {
  using Kernels = TunedKernels<Space>;

 public:
  template <class V>
  void multiply(const Spmv<V, Space>& product, const Fusion<V, Space>& fusion) const {
    matrix_.visit([&](const auto& A) {
      Kernels::multiply("spmv", A, product.x.on(product.y.space()),
                        FinishRows<V, Space, typename Kernels::Norm>{{product}, fusion});
    });
  }

  template <class V>
  void multiply(const Spmm<V, Space>& product) const {
    matrix_.visit([&](const auto& A) { Kernels::multiply_block(A, product); });
  }

 protected:
  AnyPrecision<T, Matrix> matrix_;  // a view of the layout's arrays
};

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

}  // namespace weft::detail
