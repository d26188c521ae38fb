// Dispatches the operations of `DynamicMatrix` on its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <variant>

#include <weft/formats/dynamic_matrix.hpp>

namespace weft::detail {

/// `use(std::type_identity<Matrix>)` for the type that holds `A` in `format`.
template <std::size_t I = 0, class T, class Space, class Use>
auto with_type_of(Format format, const AnyCsr<T, Space>& A, const Use& use) {
  if constexpr (I == 0) {
    if (format == Format::csr)
      return A.visit(
          [&]<class View>(View /*csr*/) { return use(std::type_identity<CsrFor<View>>{}); });
  } else if (format == all_formats[I]) {
    return use(std::type_identity<std::variant_alternative_t<I, AnyFormat<T, Space>>>{});
  }
  if constexpr (I + 1 < all_formats.size()) {
    return with_type_of<I + 1>(format, A, use);
  } else {
    fail<ArgumentError>("convert: no format has the number ", static_cast<int>(format));
  }
}

template <class T, class Space>
AnyFormat<T, Space> DynamicOps<T, Space>::build(const AnyCsr<T, Space>& A, Format format,
                                                const ConvertOptions& options) {
  const char* op = "convert";
  formats::check_options(op, options);
  return with_type_of(format, A, [&]<class Matrix>(std::type_identity<Matrix>) {
    return AnyFormat<T, Space>(from_csr<Matrix>(op, A, options));
  });
}

template <class T, class Space>
std::int64_t DynamicOps<T, Space>::bytes(const AnyCsr<T, Space>& A, Format format,
                                         const ConvertOptions& options) {
  const char* op = "storage_bytes";
  formats::check_options(op, options);
  return with_type_of(format, A, [&]<class Matrix>(std::type_identity<Matrix>) -> std::int64_t {
    if constexpr (CsrLike<Matrix>) {
      return (A.rows + 1) * A.offsets.element_bytes +
             A.entries() * (A.columns.element_bytes + std::int64_t{sizeof(T)});
    } else if constexpr (FormatLike<Matrix>) {
      return formats::bytes_of(formats::BuildOpsFor<Matrix>::from_csr(op, A, options, nullptr));
    } else {
      return from_csr<Matrix>(op, A, options).describe().bytes;
    }
  });
}

template <class T, class Space>
void DynamicOps<T, Space>::lend_csr(const AnyFormat<T, Space>& A, CsrUser<T, Space> use) {
  std::visit([&](const auto& held) { with_csr(held, use); }, A);
}

template <class T, class Space, class Stored>
void DynamicProductOps<T, Space, Stored>::spmv(const AnyFormat<Stored, Space>& A,
                                               const Spmv<T, Space>& product,
                                               const Fusion<T, Space>& fusion) {
  std::visit([&](const auto& held) { multiply_fused(held, product, fusion); }, A);
}

template <class T, class Space, class Stored>
void DynamicProductOps<T, Space, Stored>::spmm(const AnyFormat<Stored, Space>& A,
                                               const Spmm<T, Space>& product) {
  std::visit([&](const auto& held) { multiply_block(held, product); }, A);
}

}  // namespace weft::detail
