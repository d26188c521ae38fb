// The product of a rank's rows. Each row is summed whole, in its stored order, so it has the bits
// of the undistributed product whatever the partition.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/distributed/detail/exchange.hpp>
#include <weft/distributed/detail/numbering.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/tuned/detail/tuned.hpp>

namespace weft::detail::distributed {

/// The interior has the entries in the rank's own columns, and is multiplied while the halo
/// travels. The boundary has the whole rows that need the halo, and overwrites their results. As a
/// matrix, it takes this rank's parts of vectors, and its product is collective.
template <class T, class Space>
struct SplitMatrix {
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{.is_replayable = false};

  /// Collective. `A` has this rank's rows, with their columns under that numbering.
  SplitMatrix(const AnyCsr<T, Space>& A, const Numbering& columns, const TuneOptions& options);
  /// Takes new values on the same pattern. It doesn't communicate.
  void write_values(const AnyCsr<T, Space>& A);

  [[nodiscard]] Space space() const noexcept { return sums_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return interior_->rows; }
  [[nodiscard]] std::int64_t cols() const noexcept { return interior_->cols; }
  [[nodiscard]] std::int64_t bytes() const;
  [[nodiscard]] Exchange<T, Space>& halo() const noexcept { return *halo_; }

  /// The product, once `halo` has been posted.
  void multiply(const Spmv<T, Space>& product) const;

  friend void multiply_into(const SplitMatrix& A, const Spmv<T, Space>& product) {
    A.halo_->pack(product.x.on(product.y.space()));
    A.halo_->post();
    A.multiply(product);
  }

 private:
  Slice own_;  // columns
  std::unique_ptr<Tuned<T, Space>> interior_;
  std::unique_ptr<Tuned<T, Space>> boundary_;
  Vector<std::int32_t, Space> boundary_rows_;
  mutable Vector<T, Space> sums_;  // of those
  std::unique_ptr<Exchange<T, Space>> halo_;
};

}  // namespace weft::detail::distributed
