// The formats' products, which each back end supplies. `FormatKernels<Space>` has:
//
//   multiply_ell(A, product)        for ELL, DIA and SELL
//   multiply_bsr<Size>(A, product)  for blocks of 2 to 5
//   multiply_gapped_csr(A, rows, count, product, errors)
//                                   for the `count` listed rows, or else for rows [0, count)
#pragma once

#include <weft/impl/generic/formats/bsr.hpp>
#include <weft/impl/generic/formats/ell_product.hpp>
#include <weft/impl/generic/formats/gapped_csr.hpp>

namespace weft::detail::formats {

/// The default ELL and BSR products, with a thread to each row or block row. `Store<T, Space>`
/// writes a row's sum to y.
template <class Space, template <class, class> class Store>
struct GenericFormatKernels {
  template <class T, class Stored, EllLike P>
  static void multiply_ell(const WithValues<Stored, P>& A, const Spmv<T, Space>& product) {
    Backend<Space>::template map<T>("spmv", product.y.space(), A.rows,
                                    SumRowSlots<T, Space, Stored, P>{A, product.x},
                                    Store<T, Space>{product});
  }

  template <int Size, class T, class Stored>
  static void multiply_bsr(const WithValues<Stored, Bsr>& A, const Spmv<T, Space>& product) {
    using Body = MultiplyBlockRow<Size, T, Space, Stored, Store<T, Space>>;
    Backend<Space>::for_each("spmv", product.y.space(), A.block_rows(),
                             Body{A, product.x, Store<T, Space>{product}}, 64);
  }
};

}  // namespace weft::detail::formats
