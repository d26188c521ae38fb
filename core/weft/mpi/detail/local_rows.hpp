// A rank's rows of a distributed matrix. Each row is summed whole, in its stored order, so a
// product has the bits of the undistributed one whatever the partition.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/elementwise.hpp>
#include <weft/formats/csr_variants.hpp>
#include <weft/mpi/detail/exchange.hpp>
#include <weft/mpi/detail/numbering.hpp>
#include <weft/mpi/detail/split.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/fused.hpp>
#include <weft/sparse/structure.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail::mpi {

template <class T, class Space>
class LocalRows {
  using Indices = Vector<std::int32_t, Space>;
  using Csr = CsrMatrix<T, Space>;

 public:
  template <class Values>
  LocalRows(Space space, std::int64_t cols, const Split& split, const Values& values,
            const TuneOptions& options)
      : whole_(Unchecked{}, cols + 1, send(space, split.offsets), send(space, split.columns),
               copy_to(space, values)),
        boundary_(Unchecked{}, std::ssize(split.needed), send(space, split.boundary_offsets),
                  send(space, split.boundary_columns), {space, std::ssize(split.boundary_columns)}),
        interior_lengths_(send(space, split.interior_lengths)),
        boundary_rows_(send(space, split.boundary_rows)),
        boundary_origins_(send(space, split.boundary_origins)),
        tuned_interior_(tune(interior(), options)),
        tuned_boundary_(tune(refreshed_boundary(), options)),
        sums_(space, boundary_.rows()),
        weights_(space, boundary_.rows()),
        dots_(space, 2) {}

  [[nodiscard]] Space space() const noexcept { return whole_.space(); }
  [[nodiscard]] std::int64_t entries() const noexcept { return whole_.entries(); }
  [[nodiscard]] Csr block() const { return submatrix(whole_, all, Slice{0, whole_.cols() - 1}); }

  /// A copy of all the rows under `numbering`. `needed` has the global columns of the halo.
  [[nodiscard]] Csr renumbered(const Numbering& numbering,
                               const std::vector<std::int64_t>& needed) const {
    Indices of_own(space(), whole_.cols(), uninitialized);
    iota(of_own, static_cast<std::int32_t>(numbering.own().first));
    Split::Indices of_needed;
    for (const std::int64_t column : needed) of_needed.push_back(numbering.local(column));
    Indices columns = looked_up(of_own, whole_.columns());
    const Indices of_boundary = looked_up(send(space(), of_needed), boundary_.columns());
    gather_unchecked("DistributedMatrix", of_boundary.view(), boundary_origins_, columns.view(),
                     Indexed::destination);
    return {Unchecked{}, numbering.size(), copy_to(space(), whole_.offsets()), std::move(columns),
            copy_to(space(), whole_.values())};
  }

  template <class Values>
  void update_values(const Values& values) {
    copy(values, whole_.values());
    tuned_interior_.update_values(interior());
    tuned_boundary_.update_values(refreshed_boundary());
  }

  /// Collective. The product, after `halo` has packed x. The fusion is a dot product with this
  /// rank's y, or none.
  void multiply(Exchange<T, Space>& halo, const Spmv<T, Space>& product,
                const Fusion<T, Space>& fusion) {
    const char* op = "spmv";
    const Space space = product.y.space();
    const auto sums = sums_.view().on(space), weights = weights_.view().on(space);
    const bool has_boundary = !boundary_rows_.empty();
    const bool joins_dots = has_boundary && fusion.kind == Fusion<T, Space>::Kind::dot;
    const auto dot = [&](int part) { return dots_.view().slice(part, 1).on(space); };

    halo.post();
    // The interior's product treats the boundary rows as empty and overwrites them, so their
    // elements of z are saved first.
    if (product.beta.real != nullptr || product.beta.value != T{})
      gather_unchecked(op, product.z, boundary_rows_, sums);
    multiply_fused(tuned_interior_, product,
                   {fusion.kind, fusion.w, joins_dots ? dot(0).data() : fusion.result});
    if (joins_dots) gather_unchecked(op, fusion.w, boundary_rows_, weights);
    const auto needed = halo.finish();
    if (!has_boundary) return;

    multiply_fused(tuned_boundary_, Spmv<T, Space>{product.alpha, needed, product.beta, sums, sums},
                   {fusion.kind, weights, dot(1).data()});
    gather_unchecked(op, sums, boundary_rows_, product.y, Indexed::destination);
    if (joins_dots)
      weft::waxpby(1, dot(0), 1, dot(1), VectorView(space, static_cast<T*>(fusion.result), 1));
  }

 private:
  static Indices send(Space space, const Split::Indices& indices) {
    return copy_to(space, view_of(indices));
  }

  [[nodiscard]] GappedCsrView<const T, Space> interior() const {
    return {space(),
            whole_.rows(),
            whole_.cols() - 1,
            whole_.entries(),
            whole_.offsets().data(),
            interior_lengths_.data(),
            whole_.columns().data(),
            whole_.values().data()};
  }

  const Csr& refreshed_boundary() {
    gather_unchecked("DistributedMatrix", whole_.values(), boundary_origins_, boundary_.values());
    return boundary_;
  }

  Csr whole_;
  Csr boundary_;
  Indices interior_lengths_;
  Indices boundary_rows_;
  Indices boundary_origins_;
  TunedMatrix<T, Space> tuned_interior_;
  TunedMatrix<T, Space> tuned_boundary_;
  Vector<T, Space> sums_;  // of the boundary's rows
  Vector<T, Space> weights_;
  Vector<T, Space> dots_;
};

/// `LocalRows` as a matrix whose product is collective, and takes this rank's parts of vectors.
template <class T, class Space>
struct LocalProduct {
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{.takes_fusion = true, .needs_fusion = true};

  LocalRows<T, Space>& own;
  Exchange<T, Space>& halo;
  std::int64_t local_rows;
  std::int64_t local_cols;

  [[nodiscard]] Space space() const noexcept { return own.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return local_rows; }
  [[nodiscard]] std::int64_t cols() const noexcept { return local_cols; }

  friend void multiply_into(const LocalProduct& A, const Spmv<T, Space>& product,
                            const Fusion<T, Space>& fusion) {
    A.halo.pack(product.x.on(product.y.space()));
    A.own.multiply(A.halo, product, fusion);
  }
  friend void multiply_into(const LocalProduct& A, const Spmv<T, Space>& product) {
    multiply_into(A, product, Fusion<T, Space>{{}, product.x, nullptr});
  }
};

}  // namespace weft::detail::mpi
